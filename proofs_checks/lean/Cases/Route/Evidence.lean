-- Written by exactspe, which will replace this file.
import Exactspe.Averages
import Exactspe.Graph
import Exactspe.Plans
import Exactspe.Streams
import Cases.Route.Models

-- route.case.yaml: A distracting problem whose threshold is not set by its diameter and its rewards

namespace Cases.Route
open Exactspe
set_option autoImplicit false
set_option linter.unusedVariables false
set_option maxRecDepth 100000
set_option maxHeartbeats 0
set_option exponentiation.threshold 100000

theorem e0 : (M.states : List Label) = [L.sd, L.x, L.sH] :=
  (by decide +kernel)

def e1 : Table :=
  ⟨[0, 2, 1], 1, []⟩

def e2 : Table :=
  ⟨[0, -2, -1], 1, []⟩

theorem e3 : (M.timing L.sd).CapsAll (scaled (-1) undiscounted) 0 (Model.among (M.timing L.sd).choices) e2 :=
  Model.caps_geometric undiscounted_falls e1 (1/2) (by decide +kernel) (by decide +kernel)

def e4 : PurePolicy :=
  [3, 6, 7]

theorem e5 : (M.timing L.sd).CapsAll (scaled (-1) undiscounted) 0 (Model.only e4) e2 :=
  Model.caps_geometric undiscounted_falls e1 (1/2) (by decide +kernel) (by decide +kernel)

def e6 : Table :=
  ⟨[0, 0, 0], 1, []⟩

theorem e7 : (M.timing L.sd).CapsAll (scaled 1 undiscounted) 0 (Model.only e4) e1 :=
  Model.caps_geometric undiscounted_falls e6 0 (by decide +kernel) (by decide +kernel)

theorem e8 : Limit.Within ((M.timing L.sd).V undiscounted e4 (sure L.sd)) 0 0 :=
  ⟨Model.Caps.lower e5.policy (by decide +kernel), Model.Caps.upper e7.policy (by decide +kernel)⟩

theorem e9 : Limit.Within ((M.timing L.sd).leastValue undiscounted (sure L.sd)) 0 0 :=
  Model.leastValue_within e4 (by decide +kernel) e8.2 e3 (by decide +kernel)

theorem e10 : Limit.Within ((M.timing L.sd).V undiscounted e4 (sure L.x)) 2 2 :=
  ⟨Model.Caps.lower e5.policy (by decide +kernel), Model.Caps.upper e7.policy (by decide +kernel)⟩

theorem e11 : Limit.Within ((M.timing L.sd).leastValue undiscounted (sure L.x)) 2 2 :=
  Model.leastValue_within e4 (by decide +kernel) e10.2 e3 (by decide +kernel)

theorem e12 : Limit.Within ((M.timing L.sd).V undiscounted e4 (sure L.sH)) 1 1 :=
  ⟨Model.Caps.lower e5.policy (by decide +kernel), Model.Caps.upper e7.policy (by decide +kernel)⟩

theorem e13 : Limit.Within ((M.timing L.sd).leastValue undiscounted (sure L.sH)) 1 1 :=
  Model.leastValue_within e4 (by decide +kernel) e12.2 e3 (by decide +kernel)

theorem e14 : L.x ∈ [L.sd, L.x, L.sH] :=
  (by decide +kernel)

theorem e15 : Limit.Within (greatest [L.sd, L.x, L.sH] fun s₁ : Label => (M.timing L.sd).leastValue undiscounted (sure s₁)) 2 2 :=
  greatest_within (f := (fun s₁ : Label => (M.timing L.sd).leastValue undiscounted (sure s₁))) e14 e11.1 (Each.all ⟨Limit.Within.below e9 (by decide +kernel), Limit.Within.below e11 Rat.le_refl, Limit.Within.below e13 (by decide +kernel), trivial⟩)

theorem e16 : Limit.Within (greatest M.states fun s₁ : Label => (M.timing L.sd).leastValue undiscounted (sure s₁)) 2 2 :=
  @via (List Label) (fun x₁ : List Label => Limit.Within (greatest x₁ fun s₁ : Label => (M.timing L.sd).leastValue undiscounted (sure s₁)) 2 2) M.states [L.sd, L.x, L.sH] e0 e15

def e17 : Table :=
  ⟨[1, 0, 2], 1, []⟩

def e18 : Table :=
  ⟨[-1, 0, -2], 1, []⟩

theorem e19 : (M.timing L.x).CapsAll (scaled (-1) undiscounted) 0 (Model.among (M.timing L.x).choices) e18 :=
  Model.caps_geometric undiscounted_falls e17 (1/2) (by decide +kernel) (by decide +kernel)

def e20 : PurePolicy :=
  [4, 6, 7]

theorem e21 : (M.timing L.x).CapsAll (scaled (-1) undiscounted) 0 (Model.only e20) e18 :=
  Model.caps_geometric undiscounted_falls e17 (1/2) (by decide +kernel) (by decide +kernel)

theorem e22 : (M.timing L.x).CapsAll (scaled 1 undiscounted) 0 (Model.only e20) e17 :=
  Model.caps_geometric undiscounted_falls e6 0 (by decide +kernel) (by decide +kernel)

theorem e23 : Limit.Within ((M.timing L.x).V undiscounted e20 (sure L.sd)) 1 1 :=
  ⟨Model.Caps.lower e21.policy (by decide +kernel), Model.Caps.upper e22.policy (by decide +kernel)⟩

theorem e24 : Limit.Within ((M.timing L.x).leastValue undiscounted (sure L.sd)) 1 1 :=
  Model.leastValue_within e20 (by decide +kernel) e23.2 e19 (by decide +kernel)

theorem e25 : Limit.Within ((M.timing L.x).V undiscounted e20 (sure L.x)) 0 0 :=
  ⟨Model.Caps.lower e21.policy (by decide +kernel), Model.Caps.upper e22.policy (by decide +kernel)⟩

theorem e26 : Limit.Within ((M.timing L.x).leastValue undiscounted (sure L.x)) 0 0 :=
  Model.leastValue_within e20 (by decide +kernel) e25.2 e19 (by decide +kernel)

theorem e27 : Limit.Within ((M.timing L.x).V undiscounted e20 (sure L.sH)) 2 2 :=
  ⟨Model.Caps.lower e21.policy (by decide +kernel), Model.Caps.upper e22.policy (by decide +kernel)⟩

theorem e28 : Limit.Within ((M.timing L.x).leastValue undiscounted (sure L.sH)) 2 2 :=
  Model.leastValue_within e20 (by decide +kernel) e27.2 e19 (by decide +kernel)

theorem e29 : L.sH ∈ [L.sd, L.x, L.sH] :=
  (by decide +kernel)

theorem e30 : Limit.Within (greatest [L.sd, L.x, L.sH] fun s₁ : Label => (M.timing L.x).leastValue undiscounted (sure s₁)) 2 2 :=
  greatest_within (f := (fun s₁ : Label => (M.timing L.x).leastValue undiscounted (sure s₁))) e29 e28.1 (Each.all ⟨Limit.Within.below e24 (by decide +kernel), Limit.Within.below e26 (by decide +kernel), Limit.Within.below e28 Rat.le_refl, trivial⟩)

theorem e31 : Limit.Within (greatest M.states fun s₁ : Label => (M.timing L.x).leastValue undiscounted (sure s₁)) 2 2 :=
  @via (List Label) (fun x₁ : List Label => Limit.Within (greatest x₁ fun s₁ : Label => (M.timing L.x).leastValue undiscounted (sure s₁)) 2 2) M.states [L.sd, L.x, L.sH] e0 e30

def e32 : Table :=
  ⟨[2, 1, 0], 1, []⟩

def e33 : Table :=
  ⟨[-2, -1, 0], 1, []⟩

theorem e34 : (M.timing L.sH).CapsAll (scaled (-1) undiscounted) 0 (Model.among (M.timing L.sH).choices) e33 :=
  Model.caps_geometric undiscounted_falls e32 (1/2) (by decide +kernel) (by decide +kernel)

def e35 : PurePolicy :=
  [4, 6, 3]

theorem e36 : (M.timing L.sH).CapsAll (scaled (-1) undiscounted) 0 (Model.only e35) e33 :=
  Model.caps_geometric undiscounted_falls e32 (1/2) (by decide +kernel) (by decide +kernel)

theorem e37 : (M.timing L.sH).CapsAll (scaled 1 undiscounted) 0 (Model.only e35) e32 :=
  Model.caps_geometric undiscounted_falls e6 0 (by decide +kernel) (by decide +kernel)

theorem e38 : Limit.Within ((M.timing L.sH).V undiscounted e35 (sure L.sd)) 2 2 :=
  ⟨Model.Caps.lower e36.policy (by decide +kernel), Model.Caps.upper e37.policy (by decide +kernel)⟩

theorem e39 : Limit.Within ((M.timing L.sH).leastValue undiscounted (sure L.sd)) 2 2 :=
  Model.leastValue_within e35 (by decide +kernel) e38.2 e34 (by decide +kernel)

theorem e40 : Limit.Within ((M.timing L.sH).V undiscounted e35 (sure L.x)) 1 1 :=
  ⟨Model.Caps.lower e36.policy (by decide +kernel), Model.Caps.upper e37.policy (by decide +kernel)⟩

theorem e41 : Limit.Within ((M.timing L.sH).leastValue undiscounted (sure L.x)) 1 1 :=
  Model.leastValue_within e35 (by decide +kernel) e40.2 e34 (by decide +kernel)

theorem e42 : Limit.Within ((M.timing L.sH).V undiscounted e35 (sure L.sH)) 0 0 :=
  ⟨Model.Caps.lower e36.policy (by decide +kernel), Model.Caps.upper e37.policy (by decide +kernel)⟩

theorem e43 : Limit.Within ((M.timing L.sH).leastValue undiscounted (sure L.sH)) 0 0 :=
  Model.leastValue_within e35 (by decide +kernel) e42.2 e34 (by decide +kernel)

theorem e44 : L.sd ∈ [L.sd, L.x, L.sH] :=
  (by decide +kernel)

theorem e45 : Limit.Within (greatest [L.sd, L.x, L.sH] fun s₁ : Label => (M.timing L.sH).leastValue undiscounted (sure s₁)) 2 2 :=
  greatest_within (f := (fun s₁ : Label => (M.timing L.sH).leastValue undiscounted (sure s₁))) e44 e39.1 (Each.all ⟨Limit.Within.below e39 Rat.le_refl, Limit.Within.below e41 (by decide +kernel), Limit.Within.below e43 (by decide +kernel), trivial⟩)

theorem e46 : Limit.Within (greatest M.states fun s₁ : Label => (M.timing L.sH).leastValue undiscounted (sure s₁)) 2 2 :=
  @via (List Label) (fun x₁ : List Label => Limit.Within (greatest x₁ fun s₁ : Label => (M.timing L.sH).leastValue undiscounted (sure s₁)) 2 2) M.states [L.sd, L.x, L.sH] e0 e45

theorem e47 : Limit.Within (greatest [L.sd, L.x, L.sH] fun u₁ : Label => greatest M.states fun s₁ : Label => (M.timing u₁).leastValue undiscounted (sure s₁)) 2 2 :=
  greatest_within (f := (fun u₁ : Label => greatest M.states fun s₁ : Label => (M.timing u₁).leastValue undiscounted (sure s₁))) e44 e16.1 (Each.all ⟨Limit.Within.below e16 Rat.le_refl, Limit.Within.below e31 Rat.le_refl, Limit.Within.below e46 Rat.le_refl, trivial⟩)

theorem e48 : Limit.Within (greatest M.states fun u₁ : Label => greatest M.states fun s₁ : Label => (M.timing u₁).leastValue undiscounted (sure s₁)) 2 2 :=
  @via (List Label) (fun x₁ : List Label => Limit.Within (greatest x₁ fun u₁ : Label => greatest M.states fun s₁ : Label => (M.timing u₁).leastValue undiscounted (sure s₁)) 2 2) M.states [L.sd, L.x, L.sH] e0 e47

theorem e49 : Limit.Within M.diameter 2 2 :=
  e48

theorem e50 : Limit.Within (const 2) 2 2 :=
  Limit.within_const 2

theorem e51 : M.diameter ≈ const 2 :=
  Limit.equiv_of_le (Limit.Within.le e49 e50 Rat.le_refl) (Limit.Within.le e50 e49 Rat.le_refl)

theorem e52 : (M.timing L.sH).leastValue undiscounted (sure L.sd) ≈ const 2 :=
  Limit.equiv_of_le (Limit.Within.le e39 e50 Rat.le_refl) (Limit.Within.le e50 e39 Rat.le_refl)

def e53 : Curves :=
  ⟨[[0, 0, 1], [0, 1], [1]], [1, -1]⟩

theorem e54 : M.Traces e53 e35 :=
  Model.traces [] (by decide +kernel)

theorem e55 : M.Leads e53 e35 (3/4) :=
  Model.Traces.leads e54 [] (by decide +kernel)

theorem e56 : Limit.Within M.gammaStar (2/3) (2/3) :=
  threshold_within (by decide +kernel) (Model.Leads.fails e55 0 5 0 [] (by decide +kernel)) (Model.Leads.realizes e55 [] (by decide +kernel))

theorem e57 : Limit.Within (const (2/3)) (2/3) (2/3) :=
  Limit.within_const (2/3)

theorem e58 : M.gammaStar ≈ const (2/3) :=
  Limit.equiv_of_le (Limit.Within.le e56 e57 Rat.le_refl) (Limit.Within.le e57 e56 Rat.le_refl)

theorem e59 : (M.timing L.sH).leastValue undiscounted (sure L.sd) ≈ const 2 ∧ M.gammaStar ≈ const (2/3) :=
  ⟨e52, e58⟩

theorem e60 : M.diameter ≈ const 2 ∧ (M.timing L.sH).leastValue undiscounted (sure L.sd) ≈ const 2 ∧ M.gammaStar ≈ const (2/3) :=
  ⟨e51, e59⟩

theorem e61 : Limit.Within (power (1/100) (1/2)) (1/10) (1/10) :=
  power_within (by decide +kernel)

theorem e62 : power (1/100) (1/2) < M.gammaStar :=
  (Limit.Within.lt e61 e56 (by decide +kernel))

theorem e63 : (M2.states : List Label) = [L2.sd, L2.x, L2.sH] :=
  (by decide +kernel)

theorem e64 : (M2.timing L2.sd).CapsAll (scaled (-1) undiscounted) 0 (Model.among (M2.timing L2.sd).choices) e2 :=
  Model.caps_geometric undiscounted_falls e1 (1/2) (by decide +kernel) (by decide +kernel)

theorem e65 : (M2.timing L2.sd).CapsAll (scaled (-1) undiscounted) 0 (Model.only e4) e2 :=
  Model.caps_geometric undiscounted_falls e1 (1/2) (by decide +kernel) (by decide +kernel)

theorem e66 : (M2.timing L2.sd).CapsAll (scaled 1 undiscounted) 0 (Model.only e4) e1 :=
  Model.caps_geometric undiscounted_falls e6 0 (by decide +kernel) (by decide +kernel)

theorem e67 : Limit.Within ((M2.timing L2.sd).V undiscounted e4 (sure L2.sd)) 0 0 :=
  ⟨Model.Caps.lower e65.policy (by decide +kernel), Model.Caps.upper e66.policy (by decide +kernel)⟩

theorem e68 : Limit.Within ((M2.timing L2.sd).leastValue undiscounted (sure L2.sd)) 0 0 :=
  Model.leastValue_within e4 (by decide +kernel) e67.2 e64 (by decide +kernel)

theorem e69 : Limit.Within ((M2.timing L2.sd).V undiscounted e4 (sure L2.x)) 2 2 :=
  ⟨Model.Caps.lower e65.policy (by decide +kernel), Model.Caps.upper e66.policy (by decide +kernel)⟩

theorem e70 : Limit.Within ((M2.timing L2.sd).leastValue undiscounted (sure L2.x)) 2 2 :=
  Model.leastValue_within e4 (by decide +kernel) e69.2 e64 (by decide +kernel)

theorem e71 : Limit.Within ((M2.timing L2.sd).V undiscounted e4 (sure L2.sH)) 1 1 :=
  ⟨Model.Caps.lower e65.policy (by decide +kernel), Model.Caps.upper e66.policy (by decide +kernel)⟩

theorem e72 : Limit.Within ((M2.timing L2.sd).leastValue undiscounted (sure L2.sH)) 1 1 :=
  Model.leastValue_within e4 (by decide +kernel) e71.2 e64 (by decide +kernel)

theorem e73 : L2.x ∈ [L2.sd, L2.x, L2.sH] :=
  (by decide +kernel)

theorem e74 : Limit.Within (greatest [L2.sd, L2.x, L2.sH] fun s₁ : Label => (M2.timing L2.sd).leastValue undiscounted (sure s₁)) 2 2 :=
  greatest_within (f := (fun s₁ : Label => (M2.timing L2.sd).leastValue undiscounted (sure s₁))) e73 e70.1 (Each.all ⟨Limit.Within.below e68 (by decide +kernel), Limit.Within.below e70 Rat.le_refl, Limit.Within.below e72 (by decide +kernel), trivial⟩)

theorem e75 : Limit.Within (greatest M2.states fun s₁ : Label => (M2.timing L2.sd).leastValue undiscounted (sure s₁)) 2 2 :=
  @via (List Label) (fun x₁ : List Label => Limit.Within (greatest x₁ fun s₁ : Label => (M2.timing L2.sd).leastValue undiscounted (sure s₁)) 2 2) M2.states [L2.sd, L2.x, L2.sH] e63 e74

theorem e76 : (M2.timing L2.x).CapsAll (scaled (-1) undiscounted) 0 (Model.among (M2.timing L2.x).choices) e18 :=
  Model.caps_geometric undiscounted_falls e17 (1/2) (by decide +kernel) (by decide +kernel)

theorem e77 : (M2.timing L2.x).CapsAll (scaled (-1) undiscounted) 0 (Model.only e20) e18 :=
  Model.caps_geometric undiscounted_falls e17 (1/2) (by decide +kernel) (by decide +kernel)

theorem e78 : (M2.timing L2.x).CapsAll (scaled 1 undiscounted) 0 (Model.only e20) e17 :=
  Model.caps_geometric undiscounted_falls e6 0 (by decide +kernel) (by decide +kernel)

theorem e79 : Limit.Within ((M2.timing L2.x).V undiscounted e20 (sure L2.sd)) 1 1 :=
  ⟨Model.Caps.lower e77.policy (by decide +kernel), Model.Caps.upper e78.policy (by decide +kernel)⟩

theorem e80 : Limit.Within ((M2.timing L2.x).leastValue undiscounted (sure L2.sd)) 1 1 :=
  Model.leastValue_within e20 (by decide +kernel) e79.2 e76 (by decide +kernel)

theorem e81 : Limit.Within ((M2.timing L2.x).V undiscounted e20 (sure L2.x)) 0 0 :=
  ⟨Model.Caps.lower e77.policy (by decide +kernel), Model.Caps.upper e78.policy (by decide +kernel)⟩

theorem e82 : Limit.Within ((M2.timing L2.x).leastValue undiscounted (sure L2.x)) 0 0 :=
  Model.leastValue_within e20 (by decide +kernel) e81.2 e76 (by decide +kernel)

theorem e83 : Limit.Within ((M2.timing L2.x).V undiscounted e20 (sure L2.sH)) 2 2 :=
  ⟨Model.Caps.lower e77.policy (by decide +kernel), Model.Caps.upper e78.policy (by decide +kernel)⟩

theorem e84 : Limit.Within ((M2.timing L2.x).leastValue undiscounted (sure L2.sH)) 2 2 :=
  Model.leastValue_within e20 (by decide +kernel) e83.2 e76 (by decide +kernel)

theorem e85 : L2.sH ∈ [L2.sd, L2.x, L2.sH] :=
  (by decide +kernel)

theorem e86 : Limit.Within (greatest [L2.sd, L2.x, L2.sH] fun s₁ : Label => (M2.timing L2.x).leastValue undiscounted (sure s₁)) 2 2 :=
  greatest_within (f := (fun s₁ : Label => (M2.timing L2.x).leastValue undiscounted (sure s₁))) e85 e84.1 (Each.all ⟨Limit.Within.below e80 (by decide +kernel), Limit.Within.below e82 (by decide +kernel), Limit.Within.below e84 Rat.le_refl, trivial⟩)

theorem e87 : Limit.Within (greatest M2.states fun s₁ : Label => (M2.timing L2.x).leastValue undiscounted (sure s₁)) 2 2 :=
  @via (List Label) (fun x₁ : List Label => Limit.Within (greatest x₁ fun s₁ : Label => (M2.timing L2.x).leastValue undiscounted (sure s₁)) 2 2) M2.states [L2.sd, L2.x, L2.sH] e63 e86

theorem e88 : (M2.timing L2.sH).CapsAll (scaled (-1) undiscounted) 0 (Model.among (M2.timing L2.sH).choices) e33 :=
  Model.caps_geometric undiscounted_falls e32 (1/2) (by decide +kernel) (by decide +kernel)

theorem e89 : (M2.timing L2.sH).CapsAll (scaled (-1) undiscounted) 0 (Model.only e35) e33 :=
  Model.caps_geometric undiscounted_falls e32 (1/2) (by decide +kernel) (by decide +kernel)

theorem e90 : (M2.timing L2.sH).CapsAll (scaled 1 undiscounted) 0 (Model.only e35) e32 :=
  Model.caps_geometric undiscounted_falls e6 0 (by decide +kernel) (by decide +kernel)

theorem e91 : Limit.Within ((M2.timing L2.sH).V undiscounted e35 (sure L2.sd)) 2 2 :=
  ⟨Model.Caps.lower e89.policy (by decide +kernel), Model.Caps.upper e90.policy (by decide +kernel)⟩

theorem e92 : Limit.Within ((M2.timing L2.sH).leastValue undiscounted (sure L2.sd)) 2 2 :=
  Model.leastValue_within e35 (by decide +kernel) e91.2 e88 (by decide +kernel)

theorem e93 : Limit.Within ((M2.timing L2.sH).V undiscounted e35 (sure L2.x)) 1 1 :=
  ⟨Model.Caps.lower e89.policy (by decide +kernel), Model.Caps.upper e90.policy (by decide +kernel)⟩

theorem e94 : Limit.Within ((M2.timing L2.sH).leastValue undiscounted (sure L2.x)) 1 1 :=
  Model.leastValue_within e35 (by decide +kernel) e93.2 e88 (by decide +kernel)

theorem e95 : Limit.Within ((M2.timing L2.sH).V undiscounted e35 (sure L2.sH)) 0 0 :=
  ⟨Model.Caps.lower e89.policy (by decide +kernel), Model.Caps.upper e90.policy (by decide +kernel)⟩

theorem e96 : Limit.Within ((M2.timing L2.sH).leastValue undiscounted (sure L2.sH)) 0 0 :=
  Model.leastValue_within e35 (by decide +kernel) e95.2 e88 (by decide +kernel)

theorem e97 : L2.sd ∈ [L2.sd, L2.x, L2.sH] :=
  (by decide +kernel)

theorem e98 : Limit.Within (greatest [L2.sd, L2.x, L2.sH] fun s₁ : Label => (M2.timing L2.sH).leastValue undiscounted (sure s₁)) 2 2 :=
  greatest_within (f := (fun s₁ : Label => (M2.timing L2.sH).leastValue undiscounted (sure s₁))) e97 e92.1 (Each.all ⟨Limit.Within.below e92 Rat.le_refl, Limit.Within.below e94 (by decide +kernel), Limit.Within.below e96 (by decide +kernel), trivial⟩)

theorem e99 : Limit.Within (greatest M2.states fun s₁ : Label => (M2.timing L2.sH).leastValue undiscounted (sure s₁)) 2 2 :=
  @via (List Label) (fun x₁ : List Label => Limit.Within (greatest x₁ fun s₁ : Label => (M2.timing L2.sH).leastValue undiscounted (sure s₁)) 2 2) M2.states [L2.sd, L2.x, L2.sH] e63 e98

theorem e100 : Limit.Within (greatest [L2.sd, L2.x, L2.sH] fun u₁ : Label => greatest M2.states fun s₁ : Label => (M2.timing u₁).leastValue undiscounted (sure s₁)) 2 2 :=
  greatest_within (f := (fun u₁ : Label => greatest M2.states fun s₁ : Label => (M2.timing u₁).leastValue undiscounted (sure s₁))) e97 e75.1 (Each.all ⟨Limit.Within.below e75 Rat.le_refl, Limit.Within.below e87 Rat.le_refl, Limit.Within.below e99 Rat.le_refl, trivial⟩)

theorem e101 : Limit.Within (greatest M2.states fun u₁ : Label => greatest M2.states fun s₁ : Label => (M2.timing u₁).leastValue undiscounted (sure s₁)) 2 2 :=
  @via (List Label) (fun x₁ : List Label => Limit.Within (greatest x₁ fun u₁ : Label => greatest M2.states fun s₁ : Label => (M2.timing u₁).leastValue undiscounted (sure s₁)) 2 2) M2.states [L2.sd, L2.x, L2.sH] e63 e100

theorem e102 : Limit.Within M2.diameter 2 2 :=
  e101

theorem e103 : M2.diameter ≈ const 2 :=
  Limit.equiv_of_le (Limit.Within.le e102 e50 Rat.le_refl) (Limit.Within.le e50 e102 Rat.le_refl)

theorem e104 : (M2.timing L2.sH).leastValue undiscounted (sure L2.sd) ≈ const 2 :=
  Limit.equiv_of_le (Limit.Within.le e92 e50 Rat.le_refl) (Limit.Within.le e50 e92 Rat.le_refl)

theorem e105 : (10 ^ 6 : Rat) = 1000000 :=
  (by decide +kernel)

theorem e106 : (1 / 1000000 : Rat) = (1/1000000) :=
  (by decide +kernel)

theorem e107 : (1 / 10 ^ 6 : Rat) = (1/1000000) :=
  @via (Rat) (fun x₁ : Rat => (1 / x₁ : Rat) = (1/1000000)) (10 ^ 6) 1000000 e105 e106

theorem e108 : (1 - 1/1000000 : Rat) = (999999/1000000) :=
  (by decide +kernel)

theorem e109 : (1 - 1 / 10 ^ 6 : Rat) = (999999/1000000) :=
  @via (Rat) (fun x₁ : Rat => (1 - x₁ : Rat) = (999999/1000000)) (1 / 10 ^ 6) (1/1000000) e107 e108

theorem e110 : Limit.Within (const (999999/1000000)) (999999/1000000) (999999/1000000) :=
  Limit.within_const (999999/1000000)

theorem e111 : Limit.Within (const (1 - 1 / 10 ^ 6)) (999999/1000000) (999999/1000000) :=
  @via (Rat) (fun x₁ : Rat => Limit.Within (const x₁) (999999/1000000) (999999/1000000)) (1 - 1 / 10 ^ 6) (999999/1000000) e109 e110

theorem e112 : M2.Traces e53 e35 :=
  Model.traces [] (by decide +kernel)

theorem e113 : M2.Leads e53 e35 (4194303/4194304) :=
  Model.Traces.leads e112 [] (by decide +kernel)

theorem e114 : Limit.Within M2.gammaStar (4999999/5000001) (4999999/5000001) :=
  threshold_within (by decide +kernel) (Model.Leads.fails e113 0 5 0 [] (by decide +kernel)) (Model.Leads.realizes e113 [] (by decide +kernel))

theorem e115 : const (1 - 1 / 10 ^ 6) < M2.gammaStar :=
  (Limit.Within.lt e111 e114 (by decide +kernel))

theorem e116 : (M2.timing L2.sH).leastValue undiscounted (sure L2.sd) ≈ const 2 ∧ const (1 - 1 / 10 ^ 6) < M2.gammaStar :=
  ⟨e104, e115⟩

theorem e117 : M2.diameter ≈ const 2 ∧ (M2.timing L2.sH).leastValue undiscounted (sure L2.sd) ≈ const 2 ∧ const (1 - 1 / 10 ^ 6) < M2.gammaStar :=
  ⟨e103, e116⟩

end Cases.Route
