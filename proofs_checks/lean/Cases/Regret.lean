-- Written by exactspe, which will replace this file.
import Cases.Regret.Evidence

-- regret.case.yaml: The distracted policy of Figure 1 has no Blackwell regret

namespace Cases.Regret
open Exactspe
set_option autoImplicit false
set_option linter.unusedVariables false
set_option maxRecDepth 100000
set_option maxHeartbeats 0
set_option exponentiation.threshold 100000

-- Line 7, proved: gamma_star() == 1/2 and not gain_optimal(lazy)
theorem claim1 :
    M.gammaStar ≈ const (1/2) ∧ ¬M.GainOptimal P.lazy := e220

-- Line 8, proved: blackwell_regret(lazy, g) == 0
theorem claim2 :
    ∀ g : Rat, 0 ≤ g → g ≤ 1/2 → M.blackwellRegret P.lazy g ≈ const 0 := e257

end Cases.Regret
