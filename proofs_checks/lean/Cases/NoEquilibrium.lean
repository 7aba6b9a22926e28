-- Written by exactspe, which will replace this file.
import Cases.NoEquilibrium.Evidence

-- no-equilibrium.case.yaml: One decision, and no pure stationary equilibrium

namespace Cases.NoEquilibrium
open Exactspe
set_option autoImplicit false
set_option linter.unusedVariables false
set_option maxRecDepth 100000
set_option maxHeartbeats 0
set_option exponentiation.threshold 100000

-- Line 5, refuted: any(spe(p) for p in policies())
theorem claim1 :
    ¬(∃ p ∈ M.policies, M.Spe (hyperbolic 1) p) := e50

end Cases.NoEquilibrium
