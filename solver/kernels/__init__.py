"""Everything that numba compiles. Read `compiler` first: it says what a kernel may do.

One matrix: `dense` drives `double_oracle`, whose `subgame` is solved by `simplex`, and `tie_rule`
picks among the optimal plays. A whole contest, as `packed` lays it out: `backward_induction`,
`perfect_play` and `best_response`. `unknown` is for a foe who is one of several.
"""
