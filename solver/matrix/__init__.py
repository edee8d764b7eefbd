"""One zero-sum matrix: its value, its mixes and its dominated moves. Rows maximise.

Start at `zero_sum.solve_matrix`. It tries the compiled solver (`fast`), then HiGHS (`highs`), then
fractions (`rational`), until one passes the `certificate`, and picks its play by the `tie_rule`.
"""
