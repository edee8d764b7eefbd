"""What a rule system provides.

Start with `referee.py`, which is all that the solver asks about a fight; `state.py` has the plain
data that it answers with. Then:

- `rulebook`: reads fighters, and makes referees
- `settings`: how a rule is declared
- `lineup`: a side of several, and a foe who is one of several
- `brawl`, `design`: what the search of a brawl needs, and the lab
"""
