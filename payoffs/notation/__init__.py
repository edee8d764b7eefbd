"""Text as players write it: a fighter, a side, a habit, a turn. Start at `fighter_text`."""
