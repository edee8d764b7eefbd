"""A Fight, which every question is asked of, and a Playthrough, which is a Fight being played.

Start at `fight`. Its three kinds are `exact`, `estimated` and `unknown`, and `open_fight` picks
one. A `matchup` is a solved contest, which `advice`, `reasons` and `checks` read. `solution` is the
same for a Contest that was built in Python.
"""
