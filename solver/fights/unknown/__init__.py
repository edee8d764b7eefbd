"""Advice against a foe who is one of several candidates."""
