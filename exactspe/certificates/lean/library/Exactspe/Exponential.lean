import Exactspe.Tables

/-! # Under an exponential discount, what nearly solves Bellman's equation is nearly the value -/

namespace Exactspe.Model

/-- What the actions `d` gain at `s`, if `v` is what follows. -/
def advantage (M : Model) (γ : Rat) (v : Label → Rat) (d : Chances) (s : Label) : Rat :=
  M.backup 1 d (fun x => γ * v x) s - v s

def Nearly (M : Model) (γ : Rat) (v : Label → Rat) (π : Policy) (η : Rat) : Prop :=
  0 ≤ η ∧ ∀ s ∈ M.states, -(η * (1 - γ)) ≤ M.advantage γ v (π.mix s) s ∧
    M.advantage γ v (π.mix s) s ≤ η * (1 - γ)

variable {M : Model} {γ η : Rat} {v : Label → Rat} {π : Policy} {p : PurePolicy}

theorem worth_near (hγ : 0 ≤ γ ∧ γ < 1) (hη : 0 ≤ η) (κ : Rat) (A : Label → Rat)
    (h : ∀ s ∈ M.states, 0 ≤ A s ∧ κ * M.advantage γ v (π.mix s) s + A s ≤ η * (1 - γ))
    (ε : Rat) (hε : 0 < ε) : Eventually fun n => ∀ s ∈ M.states,
      κ * M.worth (exponential γ) 0 π n s ≤ κ * v s - A s + η + ε := by
  have := worth_le_of_contraction (M := M) (S := (· ∈ M.states)) (u := fun s => κ * v s - A s + η)
    ((exponential_falls γ).scaled κ (Nat.le_refl 0)) hγ.1 hγ.2 ?_ (follows_only π) hε
  · simpa only [worth_scaled] using this
  refine fun s hs => ⟨hs, fun d hd => ⟨fun _ => targets_valid, ?_⟩⟩
  obtain rfl := List.mem_singleton.1 hd
  refine Rat.le_trans (backup_le (g := fun x => κ * (γ * v x)) (π.valid s) (Rat.mul_nonneg hγ.1 hη)
    fun x hx => ?_) ?_
  · have := Rat.mul_nonneg hγ.1 (h x (targets_valid hx)).1; grind
  · have := (h s hs).2
    simp only [scaled, exponential, Rat.pow_zero, backup_mul, advantage] at *
    grind

theorem V_le (hγ : 0 ≤ γ ∧ γ < 1) (hη : 0 ≤ η) (A : Label → Rat)
    (h : ∀ s ∈ M.states, 0 ≤ A s ∧ M.advantage γ v (π.mix s) s + A s ≤ η * (1 - γ))
    (hs : s ∈ M.states) : M.V (exponential γ) π (sure s) ≤ const (v s - A s + η) := fun ε hε =>
  (worth_near (M := M) (v := v) (π := π) hγ hη 1 A (by simpa using h) ε hε).mono fun n hn => by
    simpa [V_seq] using hn s hs

theorem le_V (hγ : 0 ≤ γ ∧ γ < 1) (hη : 0 ≤ η) (A : Label → Rat)
    (h : ∀ s ∈ M.states, 0 ≤ A s ∧ A s ≤ M.advantage γ v (π.mix s) s + η * (1 - γ))
    (hs : s ∈ M.states) : const (v s + A s - η) ≤ M.V (exponential γ) π (sure s) := fun ε hε =>
  (worth_near (M := M) (v := v) (π := π) hγ hη (-1) A (fun s hs => by have := h s hs; grind) ε hε).mono
    fun n hn => by have := hn s hs; simp only [V_seq, mean_sure, Limit.const_seq]; grind

theorem Nearly.worth (h : M.Nearly γ v π η) (hγ : 0 ≤ γ ∧ γ < 1) (ε : Rat) (hε : 0 < ε) :
    Eventually fun n => ∀ s ∈ M.states, v s ≤ M.worth (exponential γ) 0 π n s + (η + ε) ∧
      M.worth (exponential γ) 0 π n s ≤ v s + (η + ε) := by
  have side (κ : Rat) (hκ : κ = 1 ∨ κ = -1) :=
    worth_near (M := M) (v := v) (π := π) hγ h.1 κ (fun _ => 0)
      (fun s hs => by have := h.2 s hs; rcases hκ with rfl | rfl <;> grind) ε hε
  exact ((side 1 (.inl rfl)).and (side (-1) (.inr rfl))).mono fun n hn s hs => by
    have := hn.1 s hs; have := hn.2 s hs; clear side hn; grind

theorem Nearly.V (h : M.Nearly γ v π η) (hγ : 0 ≤ γ ∧ γ < 1) (hs : s ∈ M.states) :
    (M.V (exponential γ) π (sure s)).Within (v s - η) (v s + η) :=
  Limit.within_of_near fun ε hε => (h.worth hγ ε hε).mono fun n hn => by
    have := hn s hs; simp only [V_seq, mean_sure]; clear hn; grind

theorem Nearly.Q (h : M.Nearly γ v π η) (hγ : 0 ≤ γ ∧ γ < 1) (s a : Label) :
    (M.Q (exponential γ) π s a).Within (v s + M.advantage γ v (sure a) s - η)
      (v s + M.advantage γ v (sure a) s + η) :=
  Limit.within_of_near fun ε hε => .of_succ <| (h.worth hγ ε hε).mono fun n hn => by
    have room : 0 ≤ η + ε := by have := h.1; grind
    have valid := action_valid (M := M) s a
    have := scale_le hγ.1 (mean_le_add valid.1 room fun x hx => (hn x (valid.2 x hx)).1)
    have := scale_le hγ.1 (mean_le_add valid.1 room fun x hx => (hn x (valid.2 x hx)).2)
    have := scale_le room (Rat.le_of_lt hγ.2)
    have falls := worth_falls (M := M) (σ := π) (n := n) (exponential_falls γ)
    rw [Q_seq, falls]
    simp only [advantage, backup_sure, mean_mul, show exponential γ 0 = 1 from Rat.pow_zero γ]
    clear hn valid falls
    grind

theorem next_bounded {f : Label → Rat} (hC : 0 ≤ C) (h : ∀ s ∈ M.states, f s ≤ C ∧ -f s ≤ C) :
    M.next π f s ≤ C ∧ -M.next π f s ≤ C := by
  have side (g : Label → Rat) (h : ∀ s ∈ M.states, g s ≤ C) : M.next π g s ≤ C :=
    mean_le_const (π.valid s) hC fun a _ =>
      mean_le_const (action_valid s a).1 hC fun x hx => h x ((action_valid s a).2 x hx)
  have := side (fun x => -1 * f x) (by grind)
  simp only [next, mean_mul] at this
  exact ⟨side f fun s hs => (h s hs).1, by simp only [next]; grind⟩

theorem expected_bounded (M : Model) (π : Policy) :
    ∃ C, ∀ t, ∀ s ∈ M.states, M.expected π t s ≤ C ∧ -M.expected π t s ≤ C := by
  obtain ⟨C, hC, bound⟩ := bounded_on M.states (M.reward π)
  refine ⟨C, fun t => ?_⟩
  induction t with
  | zero => exact bound
  | succ t ih => exact fun s _ => next_bounded hC ih

/-- A late partial sum nearly solves the policy's equation. -/
theorem exists_nearly (M : Model) (π : Policy) (hγ : 0 ≤ γ ∧ γ < 1) (hη : 0 < η) :
    ∃ v, M.Nearly γ v π η := by
  obtain ⟨C, bound⟩ := expected_bounded M π
  obtain ⟨n, small⟩ := (pow_fades hγ.1 hγ.2 C (Rat.mul_pos (b := 1 - γ) hη (by grind))).exists
  refine ⟨M.worth (exponential γ) 0 π n, Rat.le_of_lt hη, fun s hs => ?_⟩
  have step := worth_succ (M := M) (φ := exponential γ) (k := 0) (σ := π) (n := n) (s := s)
  rw [worth_falls (exponential_falls γ), show exponential γ 0 = 1 from Rat.pow_zero γ] at step
  have : M.advantage γ (M.worth (exponential γ) 0 π n) (π.mix s) s = γ ^ n * M.expected π n s := by
    have : M.advantage γ (M.worth (exponential γ) 0 π n) (π.mix s) s =
      M.worth (exponential γ) 0 π (n + 1) s - M.worth (exponential γ) 0 π n s := by rw [step]; rfl
    rw [this]; simp only [worth, sum, exponential, Nat.add_zero]; grind
  have a := scale_le (Rat.pow_nonneg (n := n) hγ.1) (bound n s hs).1
  have b := scale_le (Rat.pow_nonneg (n := n) hγ.1) (bound n s hs).2
  rw [this]
  generalize γ ^ n = z at a b small ⊢
  clear this step bound
  grind

theorem optimum_le (hγ : 0 ≤ γ ∧ γ < 1) (hη : 0 ≤ η) (hs : s ∈ M.states)
    (h : ∀ s ∈ M.states, ∀ a ∈ M.choices s, M.advantage γ v (sure a) s ≤ η * (1 - γ)) :
    M.optimum (exponential γ) (sure s) ≤ const (v s + η) :=
  greatest_le (List.ne_nil_of_mem (map_mem_policies fun _ _ => List.head_mem choices_ne_nil))
    fun q hq => Limit.le_trans
      (V_le (v := v) hγ hη (fun _ => 0) (fun x hx => ⟨Rat.le_refl, by
        rw [Rat.add_zero]; exact h x hx _ ((mem_policies.1 hq).2 x hx)⟩) hs)
      (Limit.const_le.2 (by grind))

/-- Policy improvement: an action with an advantage would give a better policy. -/
theorem Optimal.advantage (opt : M.Optimal (exponential γ) p) (hp : p ∈ M.policies)
    (h : M.Nearly γ v p η) (hγ : 0 ≤ γ ∧ γ < 1) (hs : s ∈ M.states) (ha : a ∈ M.choices s) :
    M.advantage γ v (sure a) s ≤ 2 * η := by
  have hη := h.1
  by_cases gains : 0 ≤ M.advantage γ v (sure a) s
  case neg => grind
  let f x := if x = s then a else p.get x
  have hq : M.states.map f ∈ M.policies :=
    map_mem_policies fun x hx => by have := (mem_policies.1 hp).2 x hx; grind
  have low := le_V (M := M) (v := v) (π := PurePolicy.policy (M.states.map f)) hγ hη
    (fun x => if x = s then M.advantage γ v (sure a) s else 0) (fun x hx => by
      have := (h.2 x hx).1
      have := Rat.mul_nonneg (b := 1 - γ) hη (by grind)
      simp only [PurePolicy.policy, Policy.choosing, get_map f hx, f] at *
      clear opt hq
      split <;> grind) hs
  have := Limit.const_le.1 <| Limit.le_trans low <|
    Limit.le_trans (le_greatest (fun q : PurePolicy => M.V (exponential γ) q (sure s)) hq) <|
    Limit.le_trans (opt s hs) (h.V hγ hs).2
  simp only [if_pos] at this
  clear low opt
  grind

theorem optimal_of_spe (hγ : 0 ≤ γ ∧ γ < 1) (hp : p ∈ M.policies) (spe : M.Spe (exponential γ) p) :
    M.Optimal (exponential γ) p := fun s hs => Limit.le_of_near fun ε hε => by
  have gap : 0 < 1 - γ := by grind
  have hη : 0 < ε / 4 * (1 - γ) := Rat.mul_pos (by grind) gap
  have less := scale_le (c := ε / 4) (a := 1 - γ) (b := 1) (by grind) (by grind)
  obtain ⟨η, e⟩ : ∃ η, η = ε / 4 * (1 - γ) := ⟨_, rfl⟩
  rw [← e] at hη less
  obtain ⟨v, h⟩ := exists_nearly M p hγ hη
  refine ⟨v s - η, Limit.le_trans (optimum_le (v := v) (η := 3 * (ε / 4)) hγ (by grind) hs ?_)
    (Limit.const_le.2 (by grind)), (h.V hγ hs).1⟩
  intro x hx a ha
  have own : M.advantage γ v (sure (p.get x)) x ≤ η * (1 - γ) := (h.2 x hx).2
  have := Rat.mul_nonneg (Rat.le_of_lt hη) hγ.1
  suffices M.advantage γ v (sure a) x ≤ M.advantage γ v (sure (p.get x)) x + 2 * η by
    clear spe h; grind
  by_cases none : M.actions x = []
  · have := (mem_policies.1 hp).2 x hx
    simp only [choices, none, if_pos, List.mem_singleton] at this ha
    rw [this, ha]; grind
  · have := Limit.const_le.1 <| Limit.le_trans (h.Q hγ x a).1 <| Limit.le_trans
      (spe x hx _ (List.mem_singleton.2 rfl) a (by simpa [choices, none] using ha))
      (h.Q hγ x (p.get x)).2
    clear spe h e; grind

theorem spe_of_optimal (hγ : 0 ≤ γ ∧ γ < 1) (hp : p ∈ M.policies)
    (opt : M.Optimal (exponential γ) p) : M.Spe (exponential γ) p := by
  refine fun s hs a ha b hb => Limit.le_of_near fun ε hε => ?_
  obtain rfl : a = p.get s := List.mem_singleton.1 ha
  obtain ⟨v, h⟩ := exists_nearly (η := ε / 5) M p hγ (by grind)
  refine ⟨_, Limit.le_trans (h.Q hγ s b).2 (Limit.const_le.2 ?_), (h.Q hγ s (p.get s)).1⟩
  have := opt.advantage hp h hγ hs (choices_of_actions hb ▸ hb)
  have own : -(ε / 5 * (1 - γ)) ≤ M.advantage γ v (sure (p.get s)) s := (h.2 s hs).1
  have := Rat.mul_nonneg h.1 hγ.1
  clear opt h
  grind

def Solves (M : Model) (γ : Rat) (v : Label → Rat) (p : PurePolicy) : Prop :=
  ∀ s ∈ M.states, M.advantage γ v (sure (p.get s)) s = 0

def Unimproved (M : Model) (γ : Rat) (v : Label → Rat) : Prop :=
  ∀ s ∈ M.states, ∀ a ∈ M.choices s, M.advantage γ v (sure a) s ≤ 0

theorem Solves.nearly (h : M.Solves γ v p) : M.Nearly γ v p 0 := ⟨Rat.le_refl, fun s hs => by
  have : M.advantage γ v (p.policy.mix s) s = 0 := h s hs
  grind⟩

theorem Solves.optimal_iff (h : M.Solves γ v p) (hp : p ∈ M.policies) (hγ : 0 ≤ γ ∧ γ < 1) :
    M.Optimal (exponential γ) p ↔ M.Unimproved γ v :=
  ⟨fun opt s hs a ha => by simpa using opt.advantage hp h.nearly hγ hs ha,
    fun top s hs => Limit.le_trans (optimum_le (v := v) hγ Rat.le_refl hs (by simpa [Unimproved] using top))
      (Limit.le_trans (Limit.const_le.2 (by grind)) (h.nearly.V hγ hs).1)⟩

/-- An optimal policy takes no action that loses against the optimal values. -/
theorem Solves.of_optimal {q : PurePolicy} (h : M.Solves γ v p) (hp : p ∈ M.policies)
    (hγ : 0 ≤ γ ∧ γ < 1) (top : M.Unimproved γ v) (hq : q ∈ M.policies)
    (opt : M.Optimal (exponential γ) q) : M.Solves γ v q := fun s hs => by
  have loses x hx := top x hx _ ((mem_policies.1 hq).2 x hx)
  have high := V_le (M := M) (v := v) (π := q) hγ Rat.le_refl
    (fun x => -M.advantage γ v (q.policy.mix x) x) (fun x hx => by
      have : M.advantage γ v (q.policy.mix x) x ≤ 0 := loses x hx
      clear loses; grind) hs
  have : v s - 0 ≤ v s - -M.advantage γ v (sure (q.get s)) s + 0 :=
    Limit.const_le.1 <| Limit.le_trans (h.nearly.V hγ hs).1 <|
    Limit.le_trans (le_greatest (fun q : PurePolicy => M.V (exponential γ) q (sure s)) hp) <|
    Limit.le_trans (opt s hs) high
  have := loses s hs
  clear loses high
  grind

/-- The equilibria take the actions that lose nothing against the optimal values. -/
theorem equilibria_exponential (u : Table) (p : PurePolicy)
    (c : (0 ≤ γ ∧ γ < 1) ∧ M.IsPolicy p ∧ ∀ s ∈ M.states,
      M.advantage γ u.get (sure (p.get s)) s = 0 ∧ ∀ a ∈ M.choices s, M.advantage γ u.get (sure a) s ≤ 0)
    (e : M.keeping (fun s => (M.choices s).filter fun a => M.advantage γ u.get (sure a) s = 0) = all) :
    M.equilibria (exponential γ) = all := by
  have top : M.Unimproved γ u.get := fun s hs => (c.2.2 s hs).2
  refine e ▸ those_policies _ fun q hq => ⟨fun spe s hs => decide_eq_true ?_, fun tight => ?_⟩
  · exact Solves.of_optimal (fun s hs => (c.2.2 s hs).1) (mem_policies.2 c.2.1) c.1 top hq
      (optimal_of_spe c.1 hq spe) s hs
  · exact spe_of_optimal c.1 hq
      ((Solves.optimal_iff (fun s hs => of_decide_eq_true (tight s hs)) hq c.1).2 top)

end Exactspe.Model
