"""The compiled half of the search for large brawls. `solver.fights.search` gives the method.

Read `turn` (one turn on plain arrays), `value` (what a position is worth), `cells` (what a pair of
team moves is worth), `rough` (a quick guess at that, and at a best reply), `stage` (the mixes at
one position) and `play` (a turn of many fights). They are compiled when a search first needs them.

A kernel counts its own work, in about nanoseconds, so that a budget needs no clock.
"""
