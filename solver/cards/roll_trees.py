"""The dice of every turn of an exact fight, found by asking the referee to play it.

The result is a tree of rolls for each pair of moves, whose leaves name outcomes of the contest's
own tables. The offline page follows these trees, and so needs to know no rule of a turn.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations, groupby
from typing import NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.contest import Ending, Ints, Position, Side
from payoffs.contest.dice import Roll
from payoffs.system.state import Pair, Played
from solver.cards.play_tables import numbered, parts_of
from solver.fights.matchup import Matchup
from solver.progress import progress

Totals: TypeAlias = tuple[int, ...]


class Result(NamedTuple):
    """What some rolls do, on whichever board they are made."""

    taken: tuple[tuple[Side, int, int, int], ...]  # side, member, points, and how many must be HT
    imbalance: tuple[int, int]  # gained

    @staticmethod
    def of(played: Played) -> "Result":
        you, foe = played.facts
        return Result(
            tuple((*who, *hurt) for who, hurt in played.taken.items() if hurt[0]),
            (you.get("imbalance", 0), foe.get("imbalance", 0)),
        )


class Fork(NamedTuple):
    """A roll to make. Totals that come to the same are one branch."""

    roll: Roll
    branches: tuple[tuple[int, int], ...]  # the highest total of each, and its node
    why: tuple[str, ...] = ()  # of all that follows


class Leaf(NamedTuple):
    """The end of a turn's rolls."""

    outcome: int  # counted from the first of its cell, in the contest's outcomes
    result: Result
    why: tuple[str, ...] = ()


class _Trial(NamedTuple):
    """A turn played with some totals, and with the lowest for any roll after those."""

    rolls: tuple[Roll, ...]
    totals: Totals
    played: Played


class RollTrees:
    """A tree for every cell of every phase. Equal subtrees are one node."""

    def __init__(self, fight: Matchup) -> None:
        self.nodes: dict[Fork | Leaf, int] = {}  # each with its number
        self.roots: list[dict[int, Ints]] = []  # by part and phase, [row, column]: the first node
        self._contest, self._referee = fight.contest, fight.referee
        self._state = cache(fight.state_at)
        self._locate = cache(lambda items: fight.contest.locate(dict(items)))
        self._leads = cache(self.leads)
        self._always: set[str] = set()  # sentences that no roll has been seen to change
        parts = parts_of(fight.contest)
        with progress("Following the dice", sum(len(part.phases) for part in parts)) as advance:
            for part in parts:
                # All of these hold for one part.
                self._boards = np.asarray(part.boards)
                self._telling_board = cache(self._find_telling_board)
                self._by_cell: dict[Hashable, int] = {}
                self._by_odds: dict[Hashable, int] = {}
                self._exchanges: dict[Hashable, list[Leaf]] = {}
                # Outcomes are easiest to tell apart where fewest of them end the fight.
                endings = (fight.contest.after[self._boards] >= fight.contest.boards).sum(axis=1)
                board = int(self._boards[endings.argmin()])
                self.roots.append({})
                for phase in map(int, part.phases):
                    self.roots[-1][phase] = self._roots(Position(board, phase))
                    advance(1)

    def leads(self, board: int, entry: int) -> Position | Ending:
        """Where an entry of the contest's outcomes takes a board."""
        contest = self._contest
        later = int(contest.after[board, contest.outcomes.event[entry]])
        if later >= contest.boards:
            return contest.endings[later - contest.boards]
        return contest.entered(later, int(contest.outcomes.phase[entry]))

    def _roots(self, position: Position) -> Ints:
        turn, (yours, his) = self._contest.turns[position.phase], self._contest.moves
        roots = []
        for row, cells in zip(turn.rows.tolist(), turn.cells.tolist(), strict=True):
            for column, cell in zip(turn.columns.tolist(), cells, strict=True):
                if (key := (cell, row, column)) not in self._by_cell:
                    self._by_cell[key] = self._root(position, (yours[row], his[column]), cell)
                roots.append(self._by_cell[key])
        return np.array(roots, np.int32).reshape(turn.cells.shape)

    def _root(self, position: Position, moves: Pair, cell: int) -> int:
        """The number of a cell's first node. One trial mostly shows that its tree is known."""
        outcomes, entries = self._contest.outcomes, self._contest.outcomes.entries(cell)
        first, own = self._play(position, moves, ()), slice(entries.start, entries.stop)
        rolls, why, events = first.rolls, first.played.why, tuple(outcomes.event[own].tolist())
        # An exchange is a roll by each side. Those that deal the same blows have the same leaves,
        # whatever they need to hit. With banks a fight has thousands.
        blows = events, Result.of(first.played), *(_meanings(roll) for roll in rolls)
        if blows in self._exchanges and self._always.issuperset(why):
            return self._exchange(rolls, iter(self._exchanges[blows]), why)

        # Cells with the same rolls and the same odds share a tree, wherever they lead. But outcomes
        # that differ only in their phase may be listed in another order by another cell.
        odds = tuple(zip(outcomes.chance[own].tolist(), events, strict=True))
        order = outcomes.phase[own].tobytes() if len(set(odds)) < len(odds) else b""
        if (alike := (moves, odds, order, rolls, why)) not in self._by_odds:
            self._by_odds[alike], ends = self._grown(position, moves, entries, first)
            is_exchange = [roll.side for roll in rolls] == [*Side] and not rolls[0].margin_counts
            is_plain = all(trial.rolls == rolls and leaf.why == why for trial, leaf in ends)
            if is_exchange and is_plain and len(set(events)) == len(events):
                self._exchanges[blows] = [leaf._replace(why=()) for _, leaf in ends]
                self._always.update(why)
        return self._by_odds[alike]

    def _exchange(self, rolls: Sequence[Roll], leaves: Iterator[Leaf], why: tuple[str, ...]) -> int:
        """The first node of some rolls that are always made, given each of their ends in order."""
        if not rolls:
            return numbered(self.nodes, next(leaves))
        branches = [(high, self._exchange(rolls[1:], leaves, ())) for _, high in _runs(rolls[0])]
        return numbered(self.nodes, Fork(rolls[0], tuple(branches), why))

    def _grown(
        self, position: Position, moves: Pair, entries: range, first: _Trial
    ) -> tuple[int, list[tuple[_Trial, Leaf]]]:
        """A cell's first node, found by trying every branch, and the ends that were reached."""
        subtrees: dict[Hashable, int] = {}
        ends = []

        def node(trial: _Trial, made: int) -> int:
            """The number of the node that follows so many of a trial's totals."""
            if made == len(trial.rolls):
                outcome = self._outcome(position, moves, trial, entries) - entries.start
                ends.append((trial, Leaf(outcome, Result.of(trial.played), trial.played.why)))
                return numbered(self.nodes, ends[-1][1])
            roll, branches = trial.rolls[made], list[tuple[int, int]]()
            for lowest, highest in _runs(roll):
                if lowest > roll.dice:  # the trial that came here has the lowest already
                    trial = self._play(position, moves, (*trial.totals[:made], lowest))
                # Many margins of a first roll lead to the same rolls and results: grow those once.
                key = _prospect(trial, made + 1) if trial.rolls[0].margin_counts else None
                child = subtrees[key] if key in subtrees else node(trial, made + 1)
                if key:
                    subtrees[key] = child
                if branches and branches[-1][1] == child:
                    branches.pop()
                branches.append((highest, child))
            return numbered(self.nodes, Fork(roll, tuple(branches)))

        return node(first, 0), ends

    def _play(self, position: Position, moves: Pair, given: Totals) -> _Trial:
        """Have the referee play a turn whose first totals are given."""
        rolls: list[Roll] = []
        totals = list(given)

        def dice(roll: Roll) -> int:
            rolls.append(roll)
            if len(totals) < len(rolls):
                totals.append(roll.dice)
            return totals[len(rolls) - 1]

        played = self._referee.play(self._state(position), moves, dice)
        return _Trial(tuple(rolls), tuple(totals), played)

    def _outcome(self, position: Position, moves: Pair, trial: _Trial, entries: range) -> int:
        """Which of a cell's entries a trial is.

        Two that look alike on one board, such as two blows that both drop him, are told apart by
        playing the trial again on another.
        """
        fits = self._fitting(position.board, entries, trial.played)
        for one, other in combinations(fits, 2):
            if one not in fits or other not in fits:
                continue
            if (board := self._telling_board(one, other)) is not None:
                again = self._play(position._replace(board=board), moves, trial.totals)
                fits = self._fitting(board, fits, again.played)
        return fits[0]

    def _fitting(self, board: int, entries: Iterable[int], played: Played) -> list[int]:
        """Those entries that lead from a board to where a turn has gone."""
        reached = played.ending or self._locate(tuple(played.state.items()))
        fits = [entry for entry in entries if self._leads(board, entry) == reached]
        assert fits, f"the tables and the dice differ: no outcome leads to {reached}."
        return fits

    def _find_telling_board(self, one: int, other: int) -> int | None:
        """A board from which two outcomes lead to different places, if there is one."""
        contest, outcomes, boards = self._contest, self._contest.outcomes, self._boards
        first, second = (contest.after[boards, outcomes.event[entry]] for entry in (one, other))
        may_differ = first != second
        if outcomes.phase[one] != outcomes.phase[other]:
            may_differ |= first < contest.boards
        for board in boards[may_differ].tolist():
            if self._leads(board, one) != self._leads(board, other):
                return int(board)
        return None


def _prospect(trial: _Trial, made: int) -> Hashable:
    """All that can matter of a trial's first rolls to those that follow."""
    played, rolled = trial.played, zip(trial.rolls[:made], trial.totals, strict=False)
    passed = [total in (roll.succeeds or ()) for roll, total in rolled]
    return *passed, trial.rolls[made:], Result.of(played), played.why, *played.state.values()


@lru_cache(4096)
def _runs(roll: Roll) -> list[tuple[int, int]]:
    """A roll's totals, in runs from lowest to highest that the rules do not tell apart."""

    def meaning(total: int) -> int | str:
        if roll.succeeds is None or (roll.margin_counts and total in roll.succeeds):
            return total
        return "success" if total in roll.succeeds else "failure"

    runs = [list(run) for _, run in groupby(range(roll.dice, 6 * roll.dice + 1), meaning)]
    return [(run[0], run[-1]) for run in runs]


def _meanings(roll: Roll) -> tuple[bool, ...]:
    """Whether each of a roll's runs succeeds."""
    return tuple(lowest in (roll.succeeds or ()) for lowest, _ in _runs(roll))
