import Exactspe.Exponential
import Exactspe.Infinity

/-! # Gain and bias, from sums that telescope -/

namespace Exactspe

/-- Each term is `c` and a difference of bounded terms. -/
def Telescopes (f : Nat → Rat) (c : Rat) (b : Nat → Rat) : Prop :=
  (∀ t, f t = c + b t - b (t + 1)) ∧ ∃ C, ∀ t, b t ≤ C ∧ -b t ≤ C

theorem Telescopes.sum (h : Telescopes f c b) (n : Nat) : sum n f = n * c + b 0 - b n := by
  induction n with
  | zero => simp only [Exactspe.sum]; grind
  | succ n ih => simp only [Exactspe.sum, ih, h.1 n, Rat.natCast_add]; clear ih h; grind

theorem Telescopes.average (h : Telescopes f c b) : (average f).Within c c :=
  h.2.elim fun C bound => Limit.within_of_near fun ε hε =>
    ((eventually_exceeds (2 * C) hε).and (eventually_above 0)).mono fun n ⟨large, hn⟩ => by
      have := bound 0; have := bound n
      simp only [Exactspe.average, h.sum]
      clear bound h
      constructor <;> refine Rat.not_lt.1 fun k => ?_
      · have := (Rat.div_lt_iff hn).1 k; clear k; grind
      · have := (Rat.lt_div_iff hn).1 k; clear k; grind

theorem Telescopes.infinite (h : Telescopes f c b) (κ : Rat) (hκ : κ = 1 ∨ κ = -1) (hc : 0 < κ * c)
    (x : Limit) (e : ∀ n, x.seq n = κ * Exactspe.sum n f) : x.Infinite :=
  h.2.elim fun C bound a ε hε => (eventually_exceeds (a + 2 * C) hc).mono fun n large => by
    have := bound 0; have := bound n
    rw [e, h.sum]
    clear bound h e
    rcases hκ with rfl | rfl <;> grind


namespace Model
variable {M : Model} {π : Policy} {g h u : Table}

/-- The expectation of `f` after `t` steps. -/
def flow (M : Model) (π : Policy) (f : Label → Rat) : Nat → Label → Rat
  | 0 => f
  | t + 1 => M.next π (M.flow π f t)

theorem expected_flow : ∀ t, M.expected π t = M.flow π (M.reward π) t
  | 0 => rfl
  | t + 1 => congrArg (M.next π) (expected_flow t)

abbrev Splits (M : Model) (π : Policy) (f g h : Label → Rat) : Prop :=
  ∀ s ∈ M.states, M.next π g s = g s ∧ f s = g s + h s + -1 * M.next π h s

abbrev Starts (M : Model) (d : Chances) : Prop := AreChances d ∧ ∀ s ∈ support d, s ∈ M.states

theorem telescopes {f g h : Label → Rat} (c : M.Splits π f g h) (hd : M.Starts d) :
    Telescopes (fun t => mean d (M.flow π f t)) (mean d g) fun t => mean d (M.flow π h t) := by
  have split : ∀ t, ∀ s ∈ M.states,
      M.flow π f t s = g s + M.flow π h t s + -1 * M.flow π h (t + 1) s := fun t => by
    induction t with
    | zero => exact fun s hs => (c s hs).2
    | succ t ih =>
      intro s hs
      refine (mean_congr fun a _ => mean_congr fun x hx => ih x ((action_valid s a).2 x hx)).trans ?_
      rw [← (c s hs).1]
      simp only [mean_add, mean_mul]; rfl
  obtain ⟨C, hC, bound⟩ := bounded_on M.states h
  have bounded : ∀ t, ∀ s ∈ M.states, M.flow π h t s ≤ C ∧ -M.flow π h t s ≤ C := fun t => by
    induction t with
    | zero => exact bound
    | succ t ih => exact fun s _ => next_bounded hC ih
  refine ⟨fun t => (mean_congr fun s hs => split t s (hd.2 s hs)).trans ?_, C, fun t => ?_⟩
  · simp only [mean_add, mean_mul]; clear split bounded bound c; grind
  · have low := mean_le_const (f := fun s => -1 * M.flow π h t s) hd.1 hC fun s hs => by
      have := (bounded t s (hd.2 s hs)).2; clear split bounded bound c; grind
    rw [mean_mul] at low
    exact ⟨mean_le_const hd.1 hC fun s hs => (bounded t s (hd.2 s hs)).1,
      by clear split bounded bound c; grind⟩

/-- `g` is the gain and `h` the bias. `u` shows that `h` averages to 0. -/
def Averages (M : Model) (π : Policy) (g h u : Table) : Prop :=
  M.Splits π (M.reward π) g.get h.get ∧ M.Splits π h.get (fun _ => 0) u.get

theorem Averages.telescopes (k : M.Averages π g h u) (hd : M.Starts d) :
    Telescopes (fun t => mean d (M.expected π t)) (mean d g.get) fun t => mean d (M.flow π h.get t) := by
  simpa only [expected_flow] using Model.telescopes k.1 hd

theorem Averages.gain (k : M.Averages π g h u) (c : M.Starts d ∧ mean d g.get = x) :
    (M.gain π d).Within x x := c.2 ▸ (k.telescopes c.1).average

theorem Averages.bias (k : M.Averages π g h u) (c : M.Starts d ∧ mean d h.get = x) :
    (M.bias π d).Within x x := by
  have first := k.telescopes c.1
  obtain ⟨second, C, bound⟩ := Model.telescopes k.2 c.1
  rw [Model.bias, (k.gain ⟨c.1, rfl⟩).rat, ← c.2]
  refine Telescopes.average (b := fun t => -mean d (M.flow π u.get t))
    ⟨fun n => ?_, C, fun t => by simpa [and_comm] using bound t⟩
  have excess := Telescopes.sum (f := fun t => mean d (M.expected π t) - mean d g.get) (c := 0)
    ⟨fun t => by have := first.1 t; clear second bound c; grind, first.2⟩ n
  have := second n
  simp only [mean_zero] at this
  simp only [excess, this, show M.flow π h.get 0 = h.get from rfl]
  clear second bound c excess this; grind

theorem Averages.rises (k : M.Averages π g h u) (c : M.Starts d ∧ 0 < 1 * mean d g.get) :
    (M.V undiscounted π d).Infinite :=
  (k.telescopes c.1).infinite 1 (.inl rfl) c.2 _ fun _ => sum_mul ..

theorem Averages.falls (k : M.Averages π g h u) (c : M.Starts d ∧ 0 < -1 * mean d g.get) :
    (-M.V undiscounted π d).Infinite :=
  (k.telescopes c.1).infinite (-1) (.inr rfl) c.2 _ fun _ => by
    simp only [Limit.neg_seq, V, series, undiscounted, sum_mul]; grind

end Model
end Exactspe
