"""Text as players write it: a fighter, a side, an unknown foe, a habit, a turn as it was seen.

Nothing here knows a rule system or opens a file. Start at `fighter_text`.
"""
