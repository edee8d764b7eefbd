"""The dice of every turn, found by asking the referee to play it.

The result is a tree of rolls for each pair of moves, whose leaves name outcomes of the contest's
own tables. Whoever follows it needs to know no rule.
"""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache
from itertools import combinations, groupby
from typing import NamedTuple, TypeAlias, cast

import numpy as np

from payoffs.contest.contest import Ints, Move, Position
from payoffs.contest.dice import Roll
from payoffs.system.state import Played
from solver.cards.parts import Parts
from solver.fights.matchup import Matchup
from solver.progress import progress

Totals: TypeAlias = tuple[int, ...]


class Fork(NamedTuple):
    """A roll to make. Totals that come to the same are one branch."""

    roll: Roll
    branches: tuple[tuple[int, int], ...]  # the highest total of each, and its node


class Leaf(NamedTuple):
    outcome: int  # counted from the cell's first
    dealt: tuple[int, int]


class Rolls(NamedTuple):
    nodes: list[Fork | Leaf]
    roots: list[Ints]  # for each phase, [row, column]: the node of the first roll


class _Rehearsal(NamedTuple):
    """A turn played with some totals, and the lowest for any roll after those."""

    asked: tuple[Roll, ...]
    played: Played
    dealt: tuple[int, int]

    def sequel(self, made: int) -> Hashable:
        """All that can be told apart, once so many rolls are made."""
        return self.asked[made:], self.dealt, self.played.ending, *self.played.state.values()


class _Enough(Exception):
    """The rest of the turn need not be played."""


def rolls_of(matchup: Matchup) -> Rolls:
    survey, roots = _Survey(matchup), []
    with progress("Following the dice", matchup.contest.phases) as advance:
        for phase in range(matchup.contest.phases):
            roots.append(survey.roots(phase))
            advance(1)
    return Rolls(list(survey.nodes), roots)


class _Survey:
    def __init__(self, matchup: Matchup) -> None:
        self.contest, self.parts = matchup.contest, Parts(matchup.contest)
        # A referee remembers its turns, so this one goes with the survey: an evening has many.
        self._referee = matchup.game.referee(*matchup.referee.fighters).at(matchup.state)
        self.nodes: dict[Fork | Leaf, int] = {}
        self._cells: dict[Hashable, int] = {}
        self._trees: dict[Hashable, int] = {}
        self._counts: dict[tuple[Move, Move], int] = {}
        self._locate = cache(lambda items: matchup.referee.locate(self.contest, dict(items)))
        self._boards = cache(self.contest.boards_with)
        self._state = cache(matchup.state_at)
        self._leads, self._telling = cache(self.parts.leads), cache(self._telling_board)
        self._endings = (self.contest.after >= self.contest.boards).sum(axis=1)

    def roots(self, phase: int) -> Ints:
        contest, turn = self.contest, self.contest.turns[phase]
        boards = self._boards(phase)
        at = Position(int(boards[self._endings[boards].argmin()]), phase)
        roots = np.empty_like(turn.cells)
        for (row, column), cell in np.ndenumerate(turn.cells):
            moves = contest.moves[0][turn.rows[row]], contest.moves[1][turn.columns[column]]
            if (cell, moves) not in self._cells:
                self._cells[cell, moves] = self._root(
                    at, moves, contest.outcomes.entries(int(cell))
                )
            roots[row, column] = self._cells[cell, moves]
        return roots

    def _root(self, at: Position, moves: tuple[Move, Move], entries: range) -> int:
        """Cells with the same rolls and the same odds share a tree, wherever they lead."""
        outcomes, span = self.contest.outcomes, slice(entries.start, entries.stop)
        odds = tuple(
            zip(outcomes.chance[span].tolist(), outcomes.event[span].tolist(), strict=True)
        )
        tied = outcomes.phase[span].tobytes() if len(set(odds)) < len(odds) else b""
        trial = cache(lambda totals: self._play(at, moves, totals))
        if moves not in self._counts:
            self._counts[moves] = len(trial(()).asked)
        if (key := (moves, odds, tied, self._first_rolls(at, moves))) not in self._trees:

            def outcome(totals: Totals) -> int:
                return self._outcome(at, moves, totals, trial(totals).played, entries) - entries[0]

            self._trees[key] = self._node((), trial, outcome, {})
        return self._trees[key]

    def _first_rolls(self, at: Position, moves: tuple[Move, Move]) -> tuple[Roll, ...]:
        """It stops at as many as these moves have taken before: most of the work comes after."""
        asked: list[Roll] = []

        def dice(roll: Roll) -> int:
            asked.append(roll)
            if len(asked) == self._counts[moves]:
                raise _Enough
            return roll.dice

        with suppress(_Enough):
            self._referee.play(self._state(at), moves, dice)
        return tuple(asked)

    def _node(
        self,
        totals: Totals,
        trial: Callable[[Totals], _Rehearsal],
        outcome: Callable[[Totals], int],
        known: dict[Hashable, int],
    ) -> int:
        made, given = len(totals), _shortest(totals, trial)
        found = trial(given)
        passed = [n in (found.asked[k].succeeds or ()) for k, n in enumerate(totals)]
        if (key := (*passed, found.sequel(made))) not in known:
            node: Fork | Leaf
            if made == len(found.asked):
                node = Leaf(outcome(given), found.dealt)
            else:
                roll = found.asked[made]

                def sequel(total: int) -> Hashable:
                    return trial((*totals, total) if total > roll.dice else given).sequel(made + 1)

                node = Fork(
                    roll,
                    tuple(
                        (run[-1], self._node((*totals, run[0]), trial, outcome, known))
                        for run in _runs(roll, sequel)
                    ),
                )
            known[key] = self.nodes.setdefault(node, len(self.nodes))
        return known[key]

    def _play(self, at: Position, moves: tuple[Move, Move], totals: Totals) -> _Rehearsal:
        asked: list[Roll] = []

        def dice(roll: Roll) -> int:
            asked.append(roll)
            return totals[len(asked) - 1] if len(asked) <= len(totals) else roll.dice

        played = self._referee.play(self._state(at), moves, dice)
        dealt = played.facts[0]["dealt"], played.facts[1]["dealt"]
        return _Rehearsal(tuple(asked), played, cast(tuple[int, int], dealt))

    def _outcome(
        self, at: Position, moves: tuple[Move, Move], totals: Totals, played: Played, entries: range
    ) -> int:
        """Outcomes that look alike on one board, such as two blows that both drop him, are told
        apart on another."""
        fits = list(entries)
        while True:
            reached = played.ending or self._locate(tuple(played.state.items()))
            fits = [entry for entry in fits if self._leads(at.board, entry) == reached]
            if not fits:
                raise AssertionError(f"the tables and the dice differ on {moves} with {totals}.")
            telling = (self._telling(at.phase, *pair) for pair in combinations(fits, 2))
            if (board := next((n for n in telling if n is not None), None)) is None:
                return fits[0]
            at = at._replace(board=board)
            played = self._play(at, moves, totals).played

    def _telling_board(self, phase: int, one: int, other: int) -> int | None:
        """A board from which two outcomes lead to different places."""
        contest, outcomes = self.contest, self.contest.outcomes
        boards = self._boards(phase)
        first, second = (contest.after[boards, outcomes.event[entry]] for entry in (one, other))
        maybe = first != second
        if outcomes.phase[one] != outcomes.phase[other]:
            maybe |= first < contest.boards
        leads = self._leads
        return next((n for n in boards[maybe].tolist() if leads(n, one) != leads(n, other)), None)


def _shortest(totals: Totals, trial: Callable[[Totals], _Rehearsal]) -> Totals:
    """The same trial with fewer totals given, so that it is not played twice."""
    if not totals:
        return totals
    fewer = _shortest(totals[:-1], trial)
    return fewer if totals[-1] == trial(fewer).asked[len(totals) - 1].dice else totals


def _runs(roll: Roll, sequel: Callable[[int], Hashable]) -> list[range]:
    """The totals in runs that come to the same. Between two that do, all are taken to."""

    def breaks(low: int, high: int) -> list[int]:
        if low == high or sequel(low) == sequel(high):
            return []
        middle = (low + high) // 2
        return [high] if middle == low else breaks(low, middle) + breaks(middle, high)

    starts = []
    for _, alike in groupby(
        range(roll.dice, 6 * roll.dice + 1), (roll.succeeds or ()).__contains__
    ):
        totals = list(alike)
        starts += [totals[0], *breaks(totals[0], totals[-1])]
    return list(map(range, starts, [*starts[1:], 6 * roll.dice + 1]))
