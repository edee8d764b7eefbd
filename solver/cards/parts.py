"""Which boards and phases go together. Waves and brawls have a part for each set who stand."""

import numpy as np

from payoffs.contest.contest import Contest, Ending, Position


class Parts:
    def __init__(self, contest: Contest) -> None:
        self.contest = contest
        given = contest.parts
        self.boards = [np.array(part.boards) for part in given] or [np.arange(contest.boards)]
        self.phases = [np.array(part.phases) for part in given] or [np.arange(contest.phases)]
        self.of_board = np.zeros(contest.boards, dtype=np.int32)
        self.entry = np.tile(np.arange(contest.phases, dtype=np.int32), (len(self.boards), 1))
        """[part, phase]: the phase that play takes up, where an outcome names that one."""
        self.of_phase: list[list[int]] = [[] for _ in range(contest.phases)]
        for number, (boards, phases) in enumerate(zip(self.boards, self.phases, strict=True)):
            self.of_board[boards] = number
            for phase in phases:
                self.of_phase[phase].append(number)
        for number, part in enumerate(given):
            self.entry[number, list(part.entry)] = list(part.entry.values())

    def leads(self, board: int, outcome: int) -> Position | Ending:
        """Where an entry of the contest's outcomes takes a board."""
        contest, outcomes = self.contest, self.contest.outcomes
        later = int(contest.after[board, outcomes.event[outcome]])
        if later >= contest.boards:
            return contest.endings[later - contest.boards]
        return Position(later, int(self.entry[self.of_board[later], outcomes.phase[outcome]]))
