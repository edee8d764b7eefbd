"""The kernels for a foe who is one of several.

`tables` lays out the fight as YOU sees it. `turn` solves one turn by double oracle, on the linear
`program`. `floor` finds YOU's strategy and what it is sure of, and `ceiling` the most that any is.
"""
