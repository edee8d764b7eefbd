"""The tactical rules for GURPS: a duel, a brawl, waves, boxing, and the contests of tallies.

Start with `turn.py`, which is one turn for any number of fighters. Then:

- `effects`, `maneuvers`, `repertoire`, `orders`: what may be played
- `members`, `wounds`: who fights, and his ST and HT
- `scoreboard`, `gauntlet`, `tallies`: what the points do, and when it ends
- `tables`, `boards`, `contest`: every turn at once, for the solver
- `play`: one turn with dice
- `referee`: all of that, as the solver and the commands see it

`rulebook.py` reads fighters, sheets and styles.
"""
