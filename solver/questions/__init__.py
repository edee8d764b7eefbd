"""One file for each question about a fight. Start at `advise`."""
