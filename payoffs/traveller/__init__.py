"""The MegaTraveller duel, and its scenes.

Start with `resolution.py`, which is the rules of one action, and `phases.py`, which is how a round
goes on. `tables.py` makes a Contest of them, and `referee.py` is what the solver talks to.
`rulebook.py` reads fighters and techniques.
"""
