"""A contest as the solver sees it: tables that know no rule.

Start with `contest.py`. `builder.py` makes one from plain functions, and `dice.py` has the rolls.
"""
