"""A whole contest: its values, perfect play, best responses and the odds of each ending.

Start at `backward_induction.solve_contest`. It hands the work to `fast`, which drives the kernels,
or to `reference`, which uses numpy and HiGHS. `play` turns values into a `strategy`, `response`
answers one, and `odds` follows two. `layout` numbers the positions, and `order` says which must be
solved first.
"""
