import Exactspe.Blackwell

/-! # The distracting chain: going right is Blackwell optimal, and only staying at 0 can beat it -/

namespace Exactspe.Chain
open Model
variable {D : Nat} {r R γ : Rat} {s : Nat}

def onward (D s : Nat) : Label := if s < D then 2 else 0
def backward (s : Nat) : Label := if s = 0 then 0 else 1

def value (D : Nat) (R γ : Rat) (s : Label) : Rat := γ ^ (D - s) * (R / (1 - γ))

theorem mem_states : s ∈ (distractingChain D r R).states ↔ s ≤ D := by
  simp [distractingChain, Nat.lt_succ_iff]

theorem row (h : s ≤ D) : (distractingChain D r R).table.getD s [] =
    [if s = 0 then ⟨0, r, sure s⟩ else ⟨1, 0, sure (s - 1)⟩,
     if s < D then ⟨2, 0, sure (s + 1)⟩ else ⟨0, R, sure s⟩] := by
  simp [distractingChain, Nat.lt_succ_of_le h]

theorem choices (h : s ≤ D) : (distractingChain D r R).choices s = [backward s, onward D s] := by
  simp [Model.choices, actions, ↓row h, backward, onward, apply_ite Action.name]

theorem onward_idle (hD : 0 < D) (h : s ≤ D) :
    (distractingChain D r R).Idle (value D R) s (onward D s) := fun γ hγ => by
  simp only [advantage, backup_sure, action, row h, onward]
  by_cases last : s < D
  · have : ((if s = 0 then ⟨0, r, sure s⟩ else ⟨1, 0, sure (s - 1)⟩ : Action).name == 2) = false := by
      split <;> rfl
    simp [this, last, value, show D - s = D - (s + 1) + 1 by omega, Rat.pow_succ]; grind
  · have : 1 - γ ≠ 0 := by grind
    simp [last, show s ≠ 0 by omega, value, show D - s = 0 by omega]; grind

theorem stay_advantage (hγ : γ < 1) :
    (distractingChain D r R).advantage γ (value D R γ) (sure (backward 0)) 0 = r - γ ^ D * R := by
  have : 1 - γ ≠ 0 := by grind
  simp [advantage, backup_sure, action, ↓row (Nat.zero_le D), backward, value]
  generalize γ ^ D = z; grind

theorem left_loses (h : s + 1 ≤ D) (hR : 0 < R) (hγ : 0 < γ ∧ γ < 1) :
    (distractingChain D r R).advantage γ (value D R γ) (sure (backward (s + 1))) (s + 1) < 0 := by
  simp [advantage, backup_sure, action, ↓row h, backward, value,
    show D - s = D - (s + 1) + 1 by omega, Rat.pow_succ]
  have := Rat.mul_pos (Rat.mul_pos (Rat.mul_pos (Rat.pow_pos (n := D - (s + 1)) hγ.1)
    ((Rat.lt_div_iff (c := 1 - γ) (a := 0) (b := R) (by grind)).2 (by grind)))
    (by grind : 0 < 1 - γ)) (by grind : 0 < 1 + γ)
  generalize γ ^ (D - (s + 1)) = z, R / (1 - γ) = w at *
  grind

theorem bernoulli (hγ : 0 ≤ γ) : ∀ n : Nat, 1 - n * (1 - γ) ≤ γ ^ n
  | 0 => by simp; grind
  | n + 1 => by
    have := scale_le hγ (bernoulli hγ n)
    have square : 0 ≤ (1 - γ) * (1 - γ) := by
      rcases @Rat.le_total γ 1 with h | h
      · exact Rat.mul_nonneg (by grind) (by grind)
      · have := @Rat.mul_nonneg (γ - 1) (γ - 1) (by grind) (by grind); grind
    have := scale_le (cast_nonneg n) square
    rw [Rat.pow_succ, Rat.natCast_add]
    generalize γ ^ n = z at *
    grind

theorem dominant (hD : 0 < D) (hr : 0 < r ∧ r < R) : ∃ c,
    (distractingChain D r R).Dominant (value D R) ((distractingChain D r R).states.map (onward D)) c := by
  have hR : 0 < R := by grind
  have length : (0 : Rat) < D := Rat.natCast_pos.2 hD
  have scale := Rat.mul_pos length hR
  obtain ⟨ε, hε, e⟩ : ∃ ε, 0 < ε ∧ ε * (D * R) = R - r :=
    ⟨(R - r) / (D * R), (Rat.lt_div_iff scale).2 (by grind), Rat.div_mul_cancel (by grind)⟩
  refine ⟨max 0 (1 - ε), map_mem_policies fun s hs => by simp [choices (mem_states.1 hs)],
    fun s hs => (get_map _ hs).symm ▸ onward_idle hD (mem_states.1 hs), by clear e; grind, ?_⟩
  intro γ hc h1 s hs a ha
  have ⟨h0, near⟩ : 0 < γ ∧ 1 - γ < ε := by clear e ha hs; grind
  have hs := mem_states.1 hs
  simp only [choices hs, List.mem_cons, List.not_mem_nil, or_false] at ha
  rcases ha with rfl | rfl
  · right
    cases s with
    | succ s => exact left_loses hs hR ⟨h0, h1⟩
    | zero =>
      have a := scale_le (Rat.le_of_lt hR) (bernoulli (Rat.le_of_lt h0) D)
      have b := Rat.mul_lt_mul_of_pos_left near scale
      rw [stay_advantage h1]
      generalize γ ^ D = z at *
      have : R - r = D * R * ε := by rw [← e, Rat.mul_comm]
      clear e hc; grind
  · exact .inl (onward_idle hD hs)

theorem realizes_iff (hD : 0 < D) (hr : 0 < r ∧ r < R) (hγ : 0 ≤ γ ∧ γ < 1) :
    (distractingChain D r R).Realizes γ ↔ r / R ≤ γ ^ D := by
  have hR : 0 < R := by grind
  obtain ⟨c, h⟩ := dominant hD hr
  rw [h.realizes_iff hγ.1, ← Rat.not_lt (a := γ ^ D), Rat.lt_div_iff hR]
  clear h
  refine ⟨fun top => ?_, fun enough δ hδ h1 s hs a ha => ?_⟩
  · have := top γ Rat.le_refl hγ.2 0 (mem_states.2 (Nat.zero_le D)) (backward 0)
      (by simp [choices (Nat.zero_le D)])
    rw [stay_advantage hγ.2] at this
    clear top; grind
  have hs := mem_states.1 hs
  have more := scale_le (Rat.le_of_lt hR) (pow_le_pow hγ.1 hδ D)
  have h0 : 0 < δ := Rat.not_le.1 fun zero => by
    obtain rfl : γ = 0 := by clear more enough ha; grind
    obtain ⟨n, rfl⟩ : ∃ n, D = n + 1 := ⟨D - 1, by omega⟩
    simp [Rat.pow_succ, hr.1] at enough
  simp only [choices hs, List.mem_cons, List.not_mem_nil, or_false] at ha
  rcases ha with rfl | rfl
  · cases s with
    | succ s => exact Rat.le_of_lt (left_loses hs hR ⟨h0, h1⟩)
    | zero => rw [stay_advantage h1]; generalize γ ^ D = y, δ ^ D = z at *; grind
  · rw [onward_idle hD hs δ ⟨Rat.le_of_lt h0, h1⟩]; exact Rat.le_refl

end Exactspe.Chain
