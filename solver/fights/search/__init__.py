"""A search for brawls that are too large to solve exactly.

1. A position's value starts as a guess from the two sides' strengths (`values`).
2. At a position, each cell of the turn's matrix is the mean value of what follows. The matrix is
   too large to list, so it is grown by double oracle, and solved for both mixes (`policies`).
3. Both sides play the fight many times by those mixes. After each round of fights the values are
   fitted to what happened: a table for positions that recur, and a small network for the rest. The
   last rounds give the score (`rounds`).
4. Each side in turn then knows the other's finished play, and learns to beat it by a harder search.
   What it gains sets the range (`estimate`, which is the place to start reading).

Step 3 improves play a turn at a time, and so may miss a long defense. Each side also tries that.

`choice` gives one turn's advice from the values, `checks` serves `verify`, and `memory` keeps a
search for the next run. The inner loops are in `solver.kernels.brawl`.

Both sides are put in one order and treated by the same code. Work is counted and never timed, and
each random number follows from its place, so any number of cores gives the same digits.
"""
