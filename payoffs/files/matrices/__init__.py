"""Payoff matrices in CSV and .nfg files."""
