title: The equilibrium of the gridworld (D), with the exploration of Table 2
parameters: {strayed: 0.07/4, kept: 1 - 3*0.07/4}
model: {file: grid.case.yaml}
discount: hyperbolic(1)
policies:
  exploring:
    0: {up: strayed, right: kept, down: strayed, left: strayed}
    1: {up: strayed, right: kept, down: strayed, left: strayed}
    3: {up: strayed, right: strayed, down: strayed, left: kept}
    4: {up: strayed, right: strayed, down: kept, left: strayed}
    5: {up: kept, right: strayed, down: strayed, left: strayed}
    7: {up: kept, right: strayed, down: strayed, left: strayed}
    9: {up: strayed, right: strayed, down: strayed, left: kept}
    11: {up: kept, right: strayed, down: strayed, left: strayed}
    12: {up: kept, right: strayed, down: strayed, left: strayed}
    13: {up: kept, right: strayed, down: strayed, left: strayed}
    15: {up: kept, right: strayed, down: strayed, left: strayed}
    16: {up: kept, right: strayed, down: strayed, left: strayed}
    17: {up: kept, right: strayed, down: strayed, left: strayed}
    19: {up: kept, right: strayed, down: strayed, left: strayed}
    20: {up: kept, right: strayed, down: strayed, left: strayed}
    21: {up: strayed, right: kept, down: strayed, left: strayed}
    22: {up: strayed, right: kept, down: strayed, left: strayed}
    23: {up: kept, right: strayed, down: strayed, left: strayed}
claims:
  - claim: 2 < V(exploring) < 2.05 < 19/9
    source: Appendix D.4.2, exploration lowers the value that MC estimates
  - claim: best_actions(exploring, 21) == {right} and best_actions(exploring, 9) == {left}
    source: Table 2, its exploration rate keeps both choices of the equilibrium
