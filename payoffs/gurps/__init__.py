"""The tactical rules for GURPS: a duel, a brawl, waves, boxing, and the contests of tallies.

Start with `turn.py`, which is one turn for any number of fighters. Then:

- `rules`, `effects`, `maneuvers`: the settings, and what goes on a slip
- `repertoire`, `orders`: what one fighter may play, and a whole side
- `members`: who fights, and his ST and HT
- `scoreboard`, `gauntlet`, `tallies`: what the points do, and when it ends
- `tables`, `contest`, `size`: every turn at once, for the solver; `packed` for a brawl's search
- `play`, `commentary`: one turn with dice, and the words for it all
- `referee`: all of that, as the solver and the commands see it

`rulebook.py` reads fighters, sheets and styles, and `design.py` serves the lab.
"""
