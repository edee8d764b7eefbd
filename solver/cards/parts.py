"""Which boards and phases of a contest go together, as arrays."""

import numpy as np

from payoffs.contest.contest import Contest, Ending, Position


class Parts:
    """Waves and brawls have a part for each set of fighters who stand. A duel is one part."""

    def __init__(self, contest: Contest) -> None:
        self.contest = contest
        given = contest.parts
        self.boards = [np.array(part.boards) for part in given] or [np.arange(contest.boards)]
        self.phases = [np.array(part.phases) for part in given] or [np.arange(contest.phases)]
        self.of_board = np.zeros(contest.boards, dtype=np.int32)
        for number, boards in enumerate(self.boards):
            self.of_board[boards] = number
        # [part, phase]: the phase that play takes up, where an outcome names that one.
        self.entry = np.tile(np.arange(contest.phases, dtype=np.int32), (len(self.boards), 1))
        for number, part in enumerate(given):
            self.entry[number, list(part.entry)] = list(part.entry.values())

    def leads(self, board: int, outcome: int) -> Position | Ending:
        """Where an entry of the contest's outcomes takes a board."""
        contest, outcomes = self.contest, self.contest.outcomes
        later = int(contest.after[board, outcomes.event[outcome]])
        if later >= contest.boards:
            return contest.endings[later - contest.boards]
        return Position(later, int(self.entry[self.of_board[later], outcomes.phase[outcome]]))
