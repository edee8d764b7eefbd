"""Where a fight stands, and what a turn or a wound makes of it. Nothing here solves anything.

Start at `position`. `clues` is the same for a foe who is not known, and `history` replays a log.
"""
