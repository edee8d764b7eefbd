"""The MegaTraveller duel, and its scenes.

Start with `action.py`, which is the rule of one action. Then:

- `duel`: who may play what, and when it ends
- `phases`: how a round goes on
- `tables`: every action at once, for the solver
- `play`: one action with dice, and its words
- `referee`: all of that, as the solver and the commands see it

`rulebook.py` reads fighters and techniques.
"""
