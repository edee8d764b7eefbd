"""Everything that numba compiles. Read `compiler` first: it says what a kernel may do.

One matrix: `double_oracle` solves it by the `simplex`, and `tie_rule` picks among the optimal
plays. A whole contest, as `packed` lays it out: `backward_induction`, `perfect_play`,
`best_response` and `dominance`. `unknown` is for a foe who is one of several, and `brawl` for the
search of a fight that is too large to solve.
"""
