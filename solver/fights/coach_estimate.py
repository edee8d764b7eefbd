"""Advice in a live brawl that is too large to solve, until enough have fallen."""

from collections.abc import Sequence

import numpy as np

from payoffs.contest.contest import Move, Side, Turn
from payoffs.system.state import State
from solver.engine import limits
from solver.fights.brawl_estimate import BrawlEstimate, estimate
from solver.fights.coach import Call, Coach, Grade, Hint, Score
from solver.fights.history import Step
from solver.fights.matchup import Matchup

_WAIT = limits.Estimate(seconds=10, bytes=2**30)  # what a table will bear in mid-fight
_NO_TABLE = np.empty(0, np.int32)


def coach_for(matchup: Matchup) -> Coach:
    return Coach(matchup) if matchup.exact else EstimateCoach(matchup)


class EstimateCoach(Coach):
    def __init__(self, matchup: Matchup) -> None:
        super().__init__(matchup)
        self._matchups.clear()
        self._known: dict[tuple[tuple[str, int], ...], BrawlEstimate] = {}

    def policy(self, state: State) -> str:
        return "" if self._exact(state) else self._estimate(state).policy.name

    def options(self, state: State, side: Side) -> Sequence[Move]:
        """Only an example, while there are too many to list."""
        if self._exact(state):
            return super().options(state, side)
        return [self._estimate(state).policy.pick(state, side)]

    def pick(self, call: Call) -> Move:
        """The NPC gets the move that he was advised, and a sparring partner mixes."""
        if self._exact(state := call.history.state):
            return super().pick(call)
        luck = call.history.chance(call.side.name) if call.side else None
        return self._estimate(state).policy.pick(state, call.side, luck)

    def hint(self, state: State, seen: Move | None) -> Hint:
        if self._exact(state):
            return super().hint(state, seen)
        return Hint(
            self._score(state), {self._estimate(state).policy.pick(state, Side.YOU): 1.0}, ()
        )

    def _score(self, state: State) -> Score:
        if self._exact(state):
            return super()._score(state)
        found = self._estimate(state)
        return Score(found.score, found.interval)

    def _estimate(self, state: State) -> BrawlEstimate:
        """Just what `advise` gives for this position."""
        if (key := tuple(state.items())) not in self._known:
            referee = self.matchup.referee.at(state)
            self._known[key] = estimate(referee, state, engine=self.matchup.engine)
        return self._known[key]

    def _grade(self, step: Step) -> Grade | None:
        return super()._grade(step) if self._exact(step.state) else None

    def _turn(self, state: State) -> Turn:
        referee = self.matchup.referee
        if any(len(referee.members(state, side)) > 1 for side in Side):
            return Turn(_NO_TABLE, _NO_TABLE, _NO_TABLE)  # all choose at once
        return referee.exchange(state).turns[0]

    def _exact(self, state: State) -> bool:
        needs = limits.estimate(self.matchup.referee.at(state).size(), self.matchup.engine)
        return needs.seconds <= _WAIT.seconds and needs.bytes <= _WAIT.bytes
