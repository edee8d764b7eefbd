"""A fight against a foe who is one of several candidates. Start at `fight`.

`known_fights` solves each candidate as if he were known, and `joint` joins those contests into the
one that YOU sees. `bounds` raises a `floor` and lowers a `ceiling` on it, and `strategy` reads the
play that reaches the floor.
"""
