import Exactspe.Choices

/-! # Best plans: a table above every plan, and a table below one of them -/

namespace Exactspe.Model
variable {M : Model} {φ : Discount} {high low : Table}

theorem available_policy (p : PurePolicy) (h : M.IsPolicy p) : M.Available p :=
  follows_among (A := M.choices) (mem_policies.2 h)

theorem Available.andThen (h : M.Available σ) (p : PurePolicy) (hp : M.IsPolicy p) :
    M.Available (andThen p 1 σ)
  | 0 => available_policy p hp 0
  | t + 1 => h t

theorem bestPlan_within (hσ : M.Available σ) (below : const a ≤ M.V φ σ origin)
    (above : M.CapsAll (scaled 1 φ) 0 (among M.choices) high)
    (c : M.IsStart high origin ∧ mean origin high.get ≤ a) : (M.bestPlan φ origin).Within a a :=
  have best := Classical.epsilon_spec
    (p := fun σ => M.Available σ ∧ ∀ τ, M.Available τ → M.V φ τ origin ≤ M.V φ σ origin)
    ⟨σ, hσ, fun _ hτ => Limit.le_trans ((above _ hτ).upper c) below⟩
  ⟨Limit.le_trans below (best.2 σ hσ), (above _ best.1).upper c⟩

def Foresees (M : Model) (φ : Discount) (high low : Table) (σ : Plan) : Prop :=
  M.Available σ ∧ M.CapsAll (scaled 1 φ) 1 (among M.choices) high ∧ M.Caps (scaled (-1) φ) 1 σ low

abbrev Unbeaten (M : Model) (φ : Discount) (high low : Table) (s a : Label) : Prop :=
  ∀ b ∈ M.actions s, M.NoWorse φ high low s a b

/-- The tables leave no doubt about the action. -/
abbrev Known (M : Model) (φ : Discount) (high low : Table) (s a : Label) : Prop :=
  M.Unbeaten φ high low s a ∨ ∃ b ∈ M.actions s, M.Better φ high low s b a

theorem Foresees.bounds (h : M.Foresees φ high low σ) (hτ : M.Available τ) (ha : M.Sees low s a)
    (hb : M.Sees high s b) :
    M.Q φ τ s b ≤ const (M.cap 1 φ high s b) ∧ const (-M.cap (-1) φ low s a) ≤ M.Q φ σ s a :=
  ⟨(h.2.1 _ hτ).q_upper ⟨hb, Rat.le_refl⟩, h.2.2.q_lower ⟨ha, by simp⟩⟩

theorem Foresees.begins (h : M.Foresees φ high low σ) (c : M.Known φ high low s a) :
    M.Begins φ s a ↔ M.Unbeaten φ high low s a := by
  refine ⟨fun begins => c.resolve_right fun ⟨b, hb, lo, hi, gap⟩ => ?_, fun top b hb τ hτ => ?_⟩
  · obtain ⟨τ, hτ, matched⟩ := begins b hb σ h.1
    have ⟨above, below⟩ := h.bounds hτ lo hi
    exact Limit.not_le_of_lt
      (Limit.lt_of_le_of_lt above (Limit.lt_of_lt_of_le (Limit.const_lt gap) below)) matched
  · rcases top b hb with same | ⟨lo, hi, gap⟩
    · exact ⟨τ, hτ, q_le_of_same same⟩
    · have ⟨above, below⟩ := h.bounds hτ lo hi
      exact ⟨σ, h.1, Limit.le_trans above (Limit.le_trans (Limit.const_le.2 gap) below)⟩

theorem Foresees.naive (h : M.Foresees φ high low σ) (π : Policy)
    (c : ∀ s ∈ M.states, ∀ a ∈ support (π.mix s), M.Known φ high low s a) :
    M.Naive φ π ↔ ∀ s ∈ M.states, ∀ a ∈ support (π.mix s), M.Unbeaten φ high low s a :=
  forall₂_congr fun s hs => forall₂_congr fun a ha => h.begins (c s hs a ha)

theorem Foresees.naivePolicies (h : M.Foresees φ high low σ)
    (c : ∀ s ∈ M.states, ∀ a ∈ M.choices s, M.Known φ high low s a)
    (e : M.keeping (fun s => (M.choices s).filter (M.Unbeaten φ high low s ·)) = found) :
    M.naivePolicies φ = found :=
  e ▸ those_policies (fun s a => M.Unbeaten φ high low s a) fun p hp =>
    forall₂_congr fun s hs => by
      have := h.begins (c s hs _ ((mem_policies.1 hp).2 s hs))
      simpa only [PurePolicy.policy, Policy.choosing, sure, support, List.map,
        List.forall_mem_singleton, decide_eq_true_eq] using this

end Exactspe.Model
