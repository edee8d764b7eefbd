"""The campaign file, fight logs, and the Game that picks the rule system."""
