"""A Fight, which every question is asked of, and a Playthrough, which is a Fight being played.

Start at `fight`. Its three kinds are `exact`, `estimated` and `unknown`, and `open_fight` picks
one. `advice`, `reasons` and `checks` read a solved contest; `solution` is that for the library.
"""
