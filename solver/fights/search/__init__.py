"""A search for brawls that are too large to solve exactly.

The two sides play the fight many times. At each position they solve a small matrix game whose cells
come from the values learned so far, and each round of fights improves those values. Then each side
in turn learns to beat the other's finished play, and what it gains sets the range.

Start at `estimate`. `values` holds what is learned, `policies` turns values into mixes, `rounds`
plays and learns, and `scripts` scores a card. The inner loops are in `solver.kernels.brawl`.
"""
