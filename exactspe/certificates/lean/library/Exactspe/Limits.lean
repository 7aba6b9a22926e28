import Exactspe.Definitions

/-! # The order of limits, and sums and means of rationals -/

namespace Exactspe

theorem Eventually.always {P : Nat → Prop} (h : ∀ n, P n) : Eventually P := ⟨0, fun n _ => h n⟩

theorem Eventually.mono {P R : Nat → Prop} (h : Eventually P) (f : ∀ n, P n → R n) :
    Eventually R :=
  h.elim fun N h => ⟨N, fun n hn => f n (h n hn)⟩

theorem Eventually.and {P R : Nat → Prop} : Eventually P → Eventually R →
    Eventually fun n => P n ∧ R n
  | ⟨N, h⟩, ⟨K, k⟩ => ⟨N + K, fun n _ => ⟨h n (by omega), k n (by omega)⟩⟩

theorem Eventually.exists {P : Nat → Prop} : Eventually P → ∃ n, P n
  | ⟨N, h⟩ => ⟨N, h N (Nat.le_refl N)⟩

theorem Eventually.of_succ {P : Nat → Prop} : Eventually (fun n => P (n + 1)) → Eventually P
  | ⟨N, h⟩ => ⟨N + 1, fun | 0, _ => by omega | n + 1, _ => h n (by omega)⟩

theorem Eventually.all {P : α → Nat → Prop} : ∀ {xs : List α}, (∀ x ∈ xs, Eventually (P x)) →
    Eventually fun n => ∀ x ∈ xs, P x n
  | [], _ => .always (by simp)
  | x :: xs, h =>
    ((h x (by simp)).and (all (P := P) (xs := xs) fun y hy => h y (by simp [hy]))).mono (by grind)

theorem eventually_above (c : Rat) : Eventually fun n => c < n := by
  refine ⟨c.ceil.toNat + 1, fun n hn => ?_⟩
  have : (c.ceil : Rat) < ((n : Int) : Rat) := Rat.intCast_lt_intCast.2 (by omega)
  have := @Rat.le_ceil c
  grind [Rat.intCast_natCast]

theorem eventually_exceeds (c : Rat) {ε : Rat} (h : 0 < ε) : Eventually fun n => c < n * ε :=
  (eventually_above (c / ε)).mono fun _ => (Rat.div_lt_iff h).1

theorem scale_le {a b c : Rat} (hc : 0 ≤ c) (h : a ≤ b) : c * a ≤ c * b :=
  Rat.mul_le_mul_of_nonneg_left h hc

theorem cast_nonneg (n : Nat) : (0 : Rat) ≤ n := Rat.natCast_nonneg

/-- Bernoulli's inequality, in the form that bounds a power from above. -/
theorem pow_bound {ρ : Rat} (h : 0 ≤ ρ) (n : Nat) : ρ ^ n * (1 + n * (1 - ρ)) ≤ 1 := by
  induction n with
  | zero => simp; grind
  | succ n ih =>
    have square : 0 ≤ (1 - ρ) * (1 - ρ) := by
      rcases @Rat.le_total ρ 1 with h | h
      · exact Rat.mul_nonneg (by grind) (by grind)
      · have := @Rat.mul_nonneg (ρ - 1) (ρ - 1) (by grind) (by grind); grind
    have := Rat.mul_nonneg (Rat.mul_nonneg (Rat.pow_nonneg (n := n) h) square) (cast_nonneg (n + 1))
    rw [Rat.pow_succ]
    generalize ρ ^ n = z at *
    simp only [Rat.natCast_add] at *
    grind

theorem pow_fades {ρ ε : Rat} (h0 : 0 ≤ ρ) (h1 : ρ < 1) (C : Rat) (hε : 0 < ε) :
    Eventually fun n => ρ ^ n * C ≤ ε := by
  refine (eventually_exceeds C (Rat.mul_pos (b := 1 - ρ) hε (by grind))).mono fun n hn => ?_
  have p := Rat.pow_nonneg (n := n) h0
  have := scale_le p (Rat.le_of_lt hn)
  have := scale_le (Rat.le_of_lt hε) (pow_bound h0 n)
  have := Rat.mul_nonneg p (Rat.le_of_lt hε)
  grind

namespace Limit
variable {x y z : Limit} {a b c : Rat}

@[simp, grind =] theorem const_seq : (const c).seq n = c := rfl
@[simp, grind =] theorem add_seq : (x + y).seq n = x.seq n + y.seq n := rfl
@[simp, grind =] theorem neg_seq : (-x).seq n = -x.seq n := rfl
@[simp, grind =] theorem smul_seq : (c • x).seq n = c * x.seq n := rfl

theorem le_of_seq (h : ∀ n, x.seq n ≤ y.seq n) : x ≤ y := fun _ _ => .always (by grind)

theorem le_refl (x : Limit) : x ≤ x := le_of_seq fun _ => Rat.le_refl

theorem le_trans (h : x ≤ y) (k : y ≤ z) : x ≤ z := fun ε _ =>
  ((h (ε / 2) (by grind)).and (k (ε / 2) (by grind))).mono (by grind)

theorem lt_of_le_of_lt (h : x ≤ y) : y < z → x < z
  | ⟨ε, _, k⟩ => ⟨ε / 2, by grind, ((h (ε / 2) (by grind)).and k).mono (by grind)⟩

theorem lt_of_lt_of_le : x < y → y ≤ z → x < z
  | ⟨ε, _, k⟩, h => ⟨ε / 2, by grind, ((h (ε / 2) (by grind)).and k).mono (by grind)⟩

theorem le_of_lt : x < y → x ≤ y
  | ⟨_, _, k⟩ => fun _ _ => k.mono (by grind)

theorem not_le_of_lt : x < y → ¬y ≤ x
  | ⟨ε, _, k⟩, h => ((h (ε / 2) (by grind)).and k).exists.elim (by grind)

theorem not_lt_of_le (h : x ≤ y) : ¬y < x := fun k => not_le_of_lt k h
theorem equiv_of_le (h : x ≤ y) (k : y ≤ x) : x ≈ y := ⟨h, k⟩
theorem not_equiv_of_lt (h : x < y) : ¬x ≈ y := fun k => not_le_of_lt h k.2
theorem not_equiv_of_gt (h : y < x) : ¬x ≈ y := fun k => not_le_of_lt h k.1

theorem const_lt (h : a < b) : const a < const b := ⟨b - a, by grind, .always (by grind)⟩

theorem const_le : const a ≤ const b ↔ a ≤ b :=
  ⟨fun h => Rat.not_lt.1 fun k => not_le_of_lt (const_lt k) h, fun h => le_of_seq fun _ => h⟩

theorem neg_const_le (h : x ≤ const b) : const (-b) ≤ -x := fun ε hε => (h ε hε).mono (by grind)
theorem neg_le_const (h : const a ≤ x) : -x ≤ const (-a) := fun ε hε => (h ε hε).mono (by grind)

theorem smul_le (hc : 0 ≤ c) (h : x ≤ y) : c • x ≤ c • y := fun ε hε => by
  by_cases zero : c = 0
  · exact .always (by grind)
  · refine (h (ε / c) ((Rat.lt_div_iff (by grind)).2 (by grind))).mono fun n hn => ?_
    have := scale_le hc hn
    have : c * (y.seq n + ε / c) = c * y.seq n + ε := by grind
    simp only [smul_seq]
    grind

/-- The limit lies between two rationals. -/
def Within (x : Limit) (a b : Rat) : Prop := const a ≤ x ∧ x ≤ const b

theorem within_of_near (h : ∀ ε, 0 < ε → Eventually fun n => a - ε ≤ x.seq n ∧ x.seq n ≤ b + ε) :
    x.Within a b :=
  ⟨fun ε hε => (h ε hε).mono (by grind), fun ε hε => (h ε hε).mono (by grind)⟩

theorem Within.near (h : x.Within a b) (ε : Rat) (hε : 0 < ε) :
    Eventually fun n => a - ε ≤ x.seq n ∧ x.seq n ≤ b + ε :=
  ((h.1 ε hε).and (h.2 ε hε)).mono (by grind)

theorem within_const (c : Rat) : (const c).Within c c := ⟨le_refl _, le_refl _⟩

theorem Within.widen {a' b' : Rat} (h : x.Within a b) (e : a' ≤ a ∧ b ≤ b') : x.Within a' b' :=
  ⟨le_trans (const_le.2 e.1) h.1, le_trans h.2 (const_le.2 e.2)⟩

theorem Within.add {a' b' : Rat} (h : x.Within a b) (k : y.Within a' b') :
    (x + y).Within (a + a') (b + b') :=
  within_of_near fun ε _ =>
    ((h.near (ε / 2) (by grind)).and (k.near (ε / 2) (by grind))).mono (by grind)

theorem Within.neg (h : x.Within a b) : (-x).Within (-b) (-a) :=
  within_of_near fun ε hε => (h.near ε hε).mono (by grind)

theorem Within.sub {a' b' : Rat} (h : x.Within a b) (k : y.Within a' b') :
    (x - y).Within (a + -b') (b + -a') := h.add k.neg

theorem Within.smul (h : x.Within a b) (hc : 0 ≤ c) : (c • x).Within (c * a) (c * b) :=
  ⟨smul_le (x := const a) hc h.1, smul_le (y := const b) hc h.2⟩

theorem Within.smul_neg (h : x.Within a b) (hc : 0 ≤ -c) : (c • x).Within (c * b) (c * a) :=
  within_of_near fun ε hε => ((h.smul hc).near ε hε).mono (by grind)

theorem Within.smul_exact (h : x.Within a a) (c : Rat) : (c • x).Within (c * a) (c * a) := by
  by_cases hc : 0 ≤ c
  · exact h.smul hc
  · exact h.smul_neg (by grind)

theorem le_of_near (h : ∀ η : Rat, 0 < η → ∃ c, x ≤ const (c + η) ∧ const c ≤ y) : x ≤ y :=
  fun ε _ => (h (ε / 3) (by grind)).elim fun _ h =>
    ((h.1 (ε / 3) (by grind)).and (h.2 (ε / 3) (by grind))).mono (by grind)

theorem Within.of_succ (h : y.Within a b) (e : ∀ n, x.seq (n + 1) = y.seq n) : x.Within a b :=
  within_of_near fun ε hε => .of_succ ((h.near ε hε).mono (by grind))

theorem Within.congr (h : y.Within a b) (e : ∀ n, x.seq n = y.seq n) : x.Within a b :=
  within_of_near fun ε hε => (h.near ε hε).mono (by grind)

theorem Within.le {a' b' : Rat} (h : x.Within a b) (k : y.Within a' b') (e : b ≤ a') : x ≤ y :=
  le_trans h.2 (le_trans (const_le.2 e) k.1)

theorem Within.lt {a' b' : Rat} (h : x.Within a b) (k : y.Within a' b') (e : b < a') : x < y :=
  lt_of_le_of_lt h.2 (lt_of_lt_of_le (const_lt e) k.1)

theorem Within.rat (h : x.Within a a) : x.rat = a :=
  have k : x ≈ const x.rat := Classical.epsilon_spec (p := fun c => x ≈ const c) ⟨a, h.2, h.1⟩
  Rat.le_antisymm (const_le.1 (le_trans k.2 h.2)) (const_le.1 (le_trans h.1 k.1))

end Limit

theorem greatest_seq {xs : List α} (f : α → Limit) (h : xs ≠ []) (n : Nat) :
    (∃ x ∈ xs, (greatest xs f).seq n = (f x).seq n) ∧
      ∀ x ∈ xs, (f x).seq n ≤ (greatest xs f).seq n := by
  unfold greatest
  cases e : (xs.map fun x => (f x).seq n).max? with
  | none => simp_all
  | some m =>
    have : Std.LawfulOrderMax Rat := .of_max_le_iff (by grind) (by grind)
    have := List.max?_eq_some_iff.1 e
    simp only [e, Option.getD]
    grind

theorem le_greatest {xs : List α} (f : α → Limit) (h : x ∈ xs) : f x ≤ greatest xs f :=
  Limit.le_of_seq fun n => (greatest_seq f (List.ne_nil_of_mem h) n).2 x h

theorem greatest_le {xs : List α} {f : α → Limit} (h : xs ≠ []) (k : ∀ x ∈ xs, f x ≤ y) :
    greatest xs f ≤ y := fun ε hε =>
  (Eventually.all fun x hx => k x hx ε hε).mono fun n hn =>
    (greatest_seq f h n).1.elim (by grind)

theorem sum_congr {f g : Nat → Rat} (h : ∀ t, t < n → f t = g t) : sum n f = sum n g := by
  induction n <;> grind [sum]

theorem sum_mul (n : Nat) (c : Rat) (f : Nat → Rat) : sum n (fun t => c * f t) = c * sum n f := by
  induction n <;> grind [sum]

theorem bounded_on (xs : List α) (f : α → Rat) : ∃ C, 0 ≤ C ∧ ∀ x ∈ xs, f x ≤ C ∧ -f x ≤ C := by
  induction xs with
  | nil => exact ⟨0, by simp⟩
  | cons x xs ih => exact ih.elim fun C h => ⟨max C (max (f x) (-f x)), by grind⟩

theorem sum_succ' (n : Nat) (f : Nat → Rat) : sum (n + 1) f = f 0 + sum n fun t => f (t + 1) := by
  induction n <;> grind [sum]

section
variable {d : Chances} {f g : Label → Rat}

@[simp, grind =] theorem mean_sure : mean (sure s) f = f s := by simp [sure, mean]; grind
@[simp, grind =] theorem support_sure : support (sure s) = [s] := rfl

theorem mean_add : mean d (fun s => f s + g s) = mean d f + mean d g := by
  induction d <;> grind [mean]

theorem mean_mul (c : Rat) : mean d (fun s => c * f s) = c * mean d f := by
  induction d <;> grind [mean]

theorem mean_zero : mean d (fun _ => 0) = 0 := by induction d <;> grind [mean]

theorem mean_congr (h : ∀ s ∈ support d, f s = g s) : mean d f = mean d g := by
  induction d <;> grind [mean, support]

theorem mean_le (hd : ∀ x ∈ d, 0 < x.2) (h : ∀ s ∈ support d, f s ≤ g s) :
    mean d f ≤ mean d g := by
  induction d with
  | nil => exact Rat.le_refl
  | cons x d ih =>
    have := scale_le (Rat.le_of_lt (hd x (by simp))) (h x.1 (by simp [support]))
    have := ih (by grind) (by grind [support])
    grind [mean]

theorem mean_sum (n : Nat) (f : Nat → Label → Rat) :
    mean d (fun s => sum n (f · s)) = sum n fun t => mean d (f t) := by
  induction n with
  | zero => exact mean_zero
  | succ n ih => simp only [sum, mean_add, ih]

theorem areChances_sure : AreChances (sure s) := by simp [AreChances, sure, mean]; grind

theorem mean_le_const (hd : AreChances d) {c : Rat} (hc : 0 ≤ c) (h : ∀ s ∈ support d, f s ≤ c) :
    mean d f ≤ c := by
  have := mean_le (f := f) (g := fun _ => c * 1) hd.1 (by grind)
  have := scale_le hc hd.2
  have := mean_mul (d := d) (f := fun _ => 1) c
  grind

theorem mean_le_add (hd : AreChances d) {c : Rat} (hc : 0 ≤ c)
    (h : ∀ s ∈ support d, f s ≤ g s + c) : mean d f ≤ mean d g + c := by
  have := mean_le hd.1 h
  have := mean_add (d := d) (f := g) (g := fun _ => c)
  have := mean_le_const (f := fun _ => c) hd hc fun _ _ => Rat.le_refl
  grind

end
end Exactspe
