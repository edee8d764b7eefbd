"""Boil a strategy down to a few lines that a person can follow with a d6."""
