"""Solve a Contest, or a single matrix, and say what to do.

Each floor imports only those after it: `design`, `rosters`, `cards`, `questions`, `fights`,
`engine`, `matrix` and `kernels`. To see them work, follow `advise` down:

1. `questions.advise` reads both sides, and `fights.open_fight` gives their Fight.
2. Its `fights.matchup` has the referee build the tables (`payoffs.gurps.tables`).
3. `engine.backward_induction` values every position, from the last blow back.
4. `fights.advice` takes one position's matrix from those values, and `matrix.tie_rule` picks the
   mix that is shown.
"""

from solver.fights.solution import Solution, solve
from solver.matrix.zero_sum import solve_matrices, solve_matrix

__all__ = ["Solution", "solve", "solve_matrices", "solve_matrix"]
