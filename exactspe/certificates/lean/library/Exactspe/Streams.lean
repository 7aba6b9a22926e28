import Exactspe.Blackwell

/-! # A value as a formula in the discount: its first rewards, and then nothing or a geometric sum -/

namespace Exactspe

def put (s : Label) (p : Rat) : Chances → Chances
  | [] => [(s, p)]
  | (u, q) :: rest => if s = u then (u, p + q) :: rest else (u, q) :: put s p rest

theorem mean_put : mean (put s p d) f = p * f s + mean d f := by
  fun_induction put s p d <;> grind [mean]

/-- A first draw from `d`, and then one from `k`, with the chances of each outcome added up. -/
def mixture (k : Label → Chances) : Chances → Chances
  | [] => []
  | (s, p) :: rest => (k s).foldr (fun x => put x.1 (p * x.2)) (mixture k rest)

theorem mean_mixture : mean (mixture k d) f = mean d fun s => mean (k s) f := by
  induction d with
  | nil => rfl
  | cons x d ih =>
    simp only [mixture, mean, ← ih]
    induction k x.1 <;> simp only [List.foldr, mean, mean_put, *] <;> grind

/-- Rewards with their delays, weighed and added to `rest`. -/
def weighed (φ : Discount) (rest : Rat) : List (Nat × Rat) → Rat
  | [] => rest
  | (t, r) :: more => φ t * r + weighed φ rest more

def laterBy : Nat → Plan → Plan
  | 0, σ => σ
  | n + 1, σ => laterBy n (later σ)

namespace Model
variable {M : Model}

/-- The rewards of `n` steps from the delay `k` that are not 0, and where the process then is. -/
def run (M : Model) (σ : Plan) (k : Nat) (d : Chances) : Nat → List (Nat × Rat) × Chances
  | 0 => ([], d)
  | n + 1 =>
    let r := mean d (M.reward (σ 0))
    let rest := M.run (later σ) (k + 1)
      (mixture (fun s => mixture (fun a => (M.action s a).to) ((σ 0).mix s)) d) n
    (if r = 0 then rest.1 else (k, r) :: rest.1, rest.2)

def Remains (M : Model) (φ : Discount) (k : Nat) (σ : Plan) (d : Chances) (x : Rat) : Prop :=
  Limit.Within ⟨fun n => mean d (M.worth φ k σ n)⟩ x x

theorem remains_run : ∀ n k σ d, M.Remains φ (k + n) (laterBy n σ) (M.run σ k d n).2 x →
    M.Remains φ k σ d (weighed φ x (M.run σ k d n).1)
  | 0, _, _, _, h => h
  | n + 1, k, σ, d, h => by
    have rest := remains_run n (k + 1) (later σ) _ (Nat.add_right_comm k 1 n ▸ h)
    have step := (Limit.within_const (φ k * mean d (M.reward (σ 0)))).add rest
    refine Limit.Within.of_succ (step.widen ?_) fun m => ?_
    · simp only [run]; split <;> simp [weighed, Rat.zero_add, *]
    · show mean d (fun s => M.worth φ k σ (m + 1) s) = _
      simp only [worth_succ, backup_split, mean_add, mean_mul, Limit.add_seq, mean_mixture]
      rfl

theorem V_of_run (n : Nat) (π : Policy) (e : laterBy n σ = π) (paid : List (Nat × Rat))
    (c : M.run σ 0 d n = (paid, last)) (h : M.Remains φ n π last x) :
    (M.V φ σ d).Within (weighed φ x paid) (weighed φ x paid) := by
  have := remains_run (M := M) (φ := φ) (x := x) n 0 σ d (by rwa [c, e, Nat.zero_add])
  rw [c] at this
  exact Limit.Within.congr this fun _ => V_seq

abbrev Ended (M : Model) (π : Policy) (u : Table) : Prop :=
  M.Checked (only π) u u fun s d => M.backup 1 d (fun _ => 0) s = 0

theorem remains_ended {π : Policy} (h : M.Ended π u) (d : Chances) (c : M.IsStart u d) :
    M.Remains φ k π d 0 :=
  (Limit.within_const 0).congr fun n => (mean_congr fun s hs => worth_of_ended (throughout h) n k π
    (follows_only π) s ⟨mem_states.2 (c.2 s hs).1, (c.2 s hs).2⟩).trans mean_zero

theorem worth_geometric (hφ : FallsBy φ δ j) (hk : j ≤ k) :
    M.worth φ k σ n = fun s => φ k * M.worth (exponential δ) 0 σ n s := by
  have weight : ∀ t, φ (t + k) = φ k * δ ^ t := fun t => by
    induction t with
    | zero => simp
    | succ t ih => rw [Nat.add_right_comm, hφ _ (by omega), ih, Rat.pow_succ]; grind
  funext s
  simp only [worth, weight, exponential, Nat.add_zero, Rat.mul_assoc, sum_mul]

theorem Traces.remains {p : PurePolicy} (h : M.Traces C p) (hφ : FallsBy φ δ j) (h0 : 0 ≤ δ) (h1 : δ < 1)
    (k : Nat) (d : Chances) (N : Poly)
    (c : j ≤ k ∧ (AreChances d ∧ ∀ s ∈ support d, s ∈ M.states) ∧
      (N.add ((C.mean d).scale (-1))).isZero) :
    M.Remains φ k p d (φ k * (N.eval δ / C.denominator.eval δ)) := by
  have same : N.eval δ = (C.mean d).eval δ := by
    have := Poly.eval_isZero (x := δ) c.2.2
    rw [Poly.eval_add, Poly.eval_scale] at this
    clear c; grind
  have : M.Remains (exponential δ) 0 p d (mean d (C.get δ)) := Limit.within_of_near fun ε hε =>
    ((h.solves ⟨h0, h1⟩).nearly.worth ⟨h0, h1⟩ ε hε).mono fun n hn => by
      rw [Rat.zero_add] at hn
      have := mean_le_add c.2.1.1 (Rat.le_of_lt hε) fun s hs => (hn s (c.2.1.2 s hs)).1
      have := mean_le_add c.2.1.1 (Rat.le_of_lt hε) fun s hs => (hn s (c.2.1.2 s hs)).2
      clear c hn same; grind
  rw [same, ← C.eval_mean]
  exact (this.smul_exact (φ k)).congr fun n => by simp only [worth_geometric hφ c.1, mean_mul]; rfl

end Model
end Exactspe
