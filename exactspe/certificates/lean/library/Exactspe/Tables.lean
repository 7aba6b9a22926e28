import Exactspe.Lists

/-!
# Checks of tables of numbers

A table caps a value from above. With every weight negated, it caps it from below. A chain of
tables starts from a bound on all that comes after some delay, and steps back to the delay 0.
-/

namespace Exactspe

/-- A number for each state, but for those that are `unknown`. -/
structure Table where
  numerators : List Int
  denominator : Nat
  unknown : List Label

def Table.get (u : Table) (s : Label) : Rat := mkRat (u.numerators.getD s 0) u.denominator

abbrev Table.Covers (u : Table) (xs : List Label) : Prop := ∀ x ∈ u.unknown, x ∉ xs

namespace Model
variable (M : Model)

def Knows (u : Table) (s : Label) : Prop := s ∈ M.states ∧ s ∉ u.unknown

def Caps (φ : Discount) (k : Nat) (σ : Plan) (u : Table) : Prop :=
  ∀ ε, 0 < ε → Eventually fun n => ∀ s, M.Knows u s → M.worth φ k σ n s ≤ u.get s + ε

def CapsAll (φ : Discount) (k : Nat) (O : Options) (u : Table) : Prop :=
  ∀ σ, M.Follows O σ → M.Caps φ k σ u

/-- Wherever `u` is known, each option leads to where `next` is known, and meets the condition. -/
abbrev Checked (O : Options) (u next : Table) (P : Label → Chances → Prop) : Prop :=
  ∀ s ∈ M.states, s ∉ u.unknown → ∀ d ∈ O s, next.Covers (M.targets d s) ∧ P s d

abbrev BacksUp (w : Rat) (O : Options) (u next : Table) : Prop :=
  M.Checked O u next fun s d => M.backup w d next.get s ≤ u.get s

variable {M} {u v next : Table}

theorem knows_targets (h : u.Covers (M.targets d s)) : ∀ x ∈ M.targets d s, M.Knows u x :=
  fun x hx => ⟨targets_valid hx, fun k => h x k hx⟩

theorem throughout (h : M.Checked O u u P) : M.Throughout O (M.Knows u) P :=
  fun s hs => ⟨hs.1, fun d hd => ⟨knows_targets (h s hs.1 hs.2 d hd).1, (h s hs.1 hs.2 d hd).2⟩⟩

theorem caps_geometric (hφ : FallsBy φ δ j) (w : Table) (ρ : Rat)
    (c : j ≤ k ∧ 0 ≤ δ ∧ 0 ≤ ρ ∧ ρ < 1)
    (h : M.Checked O u u fun s d => 0 ≤ u.get s + w.get s ∧
      M.backup (κ * φ k) d (fun x => δ * u.get x) s ≤ u.get s ∧
      M.backup (κ * φ k) d (fun x => δ * (u.get x + w.get x)) s ≤ u.get s + ρ * w.get s) :
    M.CapsAll (scaled κ φ) k O u := fun σ hσ ε hε =>
  (Eventually.all fun s (_ : s ∈ M.states) => pow_fades c.2.2.1 c.2.2.2 (w.get s) hε).mono
    fun n small s hs => by
      have := worth_le_of_falls (hφ.scaled κ c.1) c.2.1 c.2.2.1 (Rat.le_of_lt c.2.2.2)
        (throughout h) n σ hσ s hs
      have := small s hs.1
      grind

/-- With `δ < 1`, a constant fades by itself. -/
theorem worth_le_of_contraction {u : Label → Rat} (hφ : FallsBy φ δ k) (h0 : 0 ≤ δ) (h1 : δ < 1)
    (h : M.Throughout O S fun s d => M.backup (φ k) d (fun x => δ * u x) s ≤ u s)
    (hσ : M.Follows O σ) (hε : 0 < ε) :
    Eventually fun n => ∀ s, S s → M.worth φ k σ n s ≤ u s + ε := by
  obtain ⟨C, hC, bound⟩ := bounded_on M.states u
  refine (pow_fades h0 h1 C hε).mono fun n small s hs => ?_
  have := worth_le_of_falls (M := M) (O := fun s => (O s).filter (AreChances ·)) (S := S) (u := u)
    (w := fun _ => C) hφ h0 h0 (Rat.le_of_lt h1) (fun s hs => ⟨(h s hs).1, fun d hd => by
      obtain ⟨hd, valid⟩ := List.mem_filter.1 hd
      obtain ⟨closed, above⟩ := (h s hs).2 d hd
      have := bound s (h s hs).1
      have := backup_le (M := M) (w := φ k) (s := s) (f := fun x => δ * (u x + C))
        (g := fun x => δ * u x) (of_decide_eq_true valid) (Rat.mul_nonneg h0 hC) (by grind)
      exact ⟨closed, by grind, above, by grind⟩⟩) n σ
    (fun t s hs => List.mem_filter.2 ⟨hσ t s hs, decide_eq_true ((σ t).valid s)⟩) s hs
  grind

theorem caps_contraction (hφ : FallsBy φ δ j) (c : j ≤ k ∧ 0 ≤ δ ∧ δ < 1)
    (h : M.Checked O u u fun s d => M.backup (κ * φ k) d (fun x => δ * u.get x) s ≤ u.get s) :
    M.CapsAll (scaled κ φ) k O u := fun _ hσ _ hε =>
  worth_le_of_contraction (hφ.scaled κ c.1) c.2.1 c.2.2 (throughout h) hσ hε

theorem caps_neverRises (hφ : NeverRises φ j) (w : Table) (c : j ≤ k)
    (h : M.Checked O u u fun s d =>
      φ k * w.get s ≤ u.get s ∧ 0 ≤ w.get s ∧ M.backup κ d w.get s ≤ w.get s) :
    M.CapsAll (scaled κ φ) k O u := fun σ hσ ε hε => .always fun n s hs => by
  have := worth_le_of_neverRises (M := M) (S := M.Knows u) (u := w.get) (κ := κ) hφ
    (fun s hs => ⟨hs.1, fun d hd => ((throughout h s hs).2 d hd).imp_right (·.2)⟩) n k σ c hσ s hs
  have := (h s hs.1 hs.2 _ (hσ 0 s hs.1)).2.1
  grind

theorem caps_ended
    (h : M.Checked O u u fun s d => u.get s = 0 ∧ M.backup 1 d (fun _ => 0) s = 0) :
    M.CapsAll φ k O u := fun σ hσ ε hε => .always fun n s hs => by
  have := worth_of_ended (M := M) (φ := φ) (S := M.Knows u)
    (fun s hs => ⟨hs.1, fun d hd => ((throughout h s hs).2 d hd).imp_right (·.2)⟩) n k σ hσ s hs
  have := (h s hs.1 hs.2 _ (hσ 0 s hs.1)).2.1
  grind

theorem Caps.back (h : M.Caps φ (k + 1) (later σ) next) (hσ : ∀ s ∈ M.states, (σ 0).mix s ∈ O s)
    (c : M.BacksUp (φ k) O u next) : M.Caps φ k σ u := fun ε hε =>
  .of_succ <| (h ε hε).mono fun n hn s hs => by
    obtain ⟨covered, above⟩ := c s hs.1 hs.2 _ (hσ s hs.1)
    have := backup_le (w := φ k) ((σ 0).valid s) (Rat.le_of_lt hε) fun x hx =>
      hn x (knows_targets covered x hx)
    rw [worth_succ]
    grind

theorem CapsAll.back (h : M.CapsAll φ (k + 1) O next) (c : M.BacksUp (φ k) O u next) :
    M.CapsAll φ k O u := fun _ hσ => (h _ hσ.later).back (hσ 0) c

theorem CapsAll.policy (h : M.CapsAll φ k (only π) u) : M.Caps φ k π u := h _ (follows_only π)

theorem Caps.andThen (π : Policy) (n : Nat) (σ : Plan) (h : M.Caps φ (k + 1) (andThen π n σ) next)
    (c : M.BacksUp (φ k) (only π) u next) : M.Caps φ k (andThen π (n + 1) σ) u :=
  Caps.back (O := only π) h (fun _ _ => List.mem_singleton.2 rfl) c

abbrev IsStart (M : Model) (u : Table) (origin : Chances) : Prop :=
  AreChances origin ∧ ∀ s ∈ support origin, s < M.table.length ∧ s ∉ u.unknown

theorem Caps.mean (h : M.Caps (scaled κ φ) k σ u) (c : M.IsStart u origin) (ε : Rat) (hε : 0 < ε) :
    Eventually fun n => κ * mean origin (M.worth φ k σ n) ≤ mean origin u.get + ε :=
  (h ε hε).mono fun n hn => by
    rw [← mean_mul, ← worth_scaled]
    exact mean_le_add c.1 (Rat.le_of_lt hε) fun s hs => hn s ⟨mem_states.2 (c.2 s hs).1, (c.2 s hs).2⟩

theorem Caps.upper (h : M.Caps (scaled 1 φ) 0 σ u)
    (c : M.IsStart u origin ∧ Exactspe.mean origin u.get ≤ b) : M.V φ σ origin ≤ const b :=
  fun ε hε => (h.mean c.1 ε hε).mono (by have := c.2; simp only [V_seq, Limit.const_seq]; grind)

theorem Caps.lower (h : M.Caps (scaled (-1) φ) 0 σ u)
    (c : M.IsStart u origin ∧ Exactspe.mean origin u.get ≤ -a) : const a ≤ M.V φ σ origin :=
  fun ε hε => (h.mean c.1 ε hε).mono (by have := c.2; simp only [V_seq, Limit.const_seq]; grind)

/-- The most that `κ` times an action's Q can be, if `u` caps what follows it. -/
def cap (M : Model) (κ : Rat) (φ : Discount) (u : Table) (s a : Label) : Rat :=
  κ * φ 0 * (M.action s a).reward + mean (M.action s a).to u.get

abbrev Sees (M : Model) (u : Table) (s a : Label) : Prop := u.Covers (support (M.action s a).to)

theorem Caps.action (h : M.Caps (scaled κ φ) 1 σ u) (c : M.Sees u s a) (ε : Rat) (hε : 0 < ε) :
    Eventually fun n => κ * (M.Q φ σ s a).seq n ≤ M.cap κ φ u s a + ε := by
  have valid := action_valid (M := M) s a
  have origin : M.IsStart u (M.action s a).to :=
    ⟨valid.1, fun x hx => ⟨mem_states.1 (valid.2 x hx), fun k => c x k hx⟩⟩
  exact .of_succ ((h.mean origin ε hε).mono (by simp only [Q_seq, backup_sure, cap]; grind))

theorem Caps.q_upper (h : M.Caps (scaled 1 φ) 1 σ u) (c : M.Sees u s a ∧ M.cap 1 φ u s a ≤ b) :
    M.Q φ σ s a ≤ const b :=
  fun ε hε => (h.action c.1 ε hε).mono (by have := c.2; simp only [Limit.const_seq]; grind)

theorem Caps.q_lower (h : M.Caps (scaled (-1) φ) 1 σ u)
    (c : M.Sees u s a ∧ M.cap (-1) φ u s a ≤ -b) : const b ≤ M.Q φ σ s a :=
  fun ε hε => (h.action c.1 ε hε).mono (by have := c.2; simp only [Limit.const_seq]; grind)

abbrev IsPolicy (M : Model) (p : PurePolicy) : Prop :=
  p.length = M.table.length ∧ ∀ s ∈ M.states, p.get s ∈ M.choices s

theorem optimum_within (p : PurePolicy) (hp : M.IsPolicy p) (low : const a ≤ M.V φ p origin)
    (high : M.CapsAll (scaled 1 φ) 0 (among M.choices) u)
    (c : M.IsStart u origin ∧ mean origin u.get ≤ b) : (M.optimum φ origin).Within a b :=
  greatest_within (mem_policies.2 hp) low fun _ hq => (high _ (follows_among hq)).upper c

theorem leastValue_within (p : PurePolicy) (hp : M.IsPolicy p) (high : M.V φ p origin ≤ const b)
    (low : M.CapsAll (scaled (-1) φ) 0 (among M.choices) u)
    (c : M.IsStart u origin ∧ mean origin u.get ≤ -a) : (M.leastValue φ origin).Within a b := by
  have := (greatest_within (a := -b) (b := -a) (f := fun p : PurePolicy => -M.V φ p origin)
    (mem_policies.2 hp) (Limit.neg_const_le high)
    fun _ hq => Limit.neg_le_const ((low _ (follows_among hq)).lower c)).neg
  simpa [leastValue, least] using this

theorem optimal_of_caps {π : Policy} (high : M.CapsAll (scaled 1 φ) 0 (among M.choices) u)
    (low : M.Caps (scaled (-1) φ) 0 π v) (hp : M.IsPolicy p)
    (c : u.unknown = [] ∧ v.unknown = [] ∧ ∀ s ∈ M.states, v.get s ≤ -u.get s) : M.Optimal φ π :=
  fun s hs => Limit.le_trans
    (greatest_le (List.ne_nil_of_mem (mem_policies.2 hp)) fun _ hq =>
      (high _ (follows_among hq)).upper (b := u.get s)
        ⟨⟨areChances_sure, by simpa [c.1] using hs⟩, by simp⟩)
    (low.lower ⟨⟨areChances_sure, by simpa [c.2.1] using hs⟩, by simpa using c.2.2 s hs⟩)

end Model
end Exactspe
