"""A whole contest: backward induction, best responses and the odds of each ending."""
