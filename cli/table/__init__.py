"""The fronts of a Playthrough: the terminal and the page."""
