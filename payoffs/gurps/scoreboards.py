from payoffs.contest.contest import Numbers as Numbers
