"""What a rule system provides.

Start with `referee.py`, which is all that the solver asks about a fight; `state.py` has the plain
data that it answers with. A `Rulebook` reads fighters and makes referees, and a `Design` serves the
lab.
"""
