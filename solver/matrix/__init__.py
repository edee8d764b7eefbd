"""One zero-sum matrix: its value, its mixes and its dominated moves. Rows maximise.

Start at `zero_sum.solve_matrix`. It tries the compiled solver, then the `reference`, which is HiGHS
and then fractions (`rational`), until one passes the certificate. The `tie_rule` picks its play.
"""
