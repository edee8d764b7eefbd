"""The dice of every turn of an exact fight, found by asking the referee to play it.

The result is a tree of rolls for each pair of moves, whose leaves name outcomes of the contest's
own tables. The offline page follows these trees, and so needs to know no rule of a turn.
"""

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import combinations, groupby
from typing import NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.contest import Ints, Move, Position, Side
from payoffs.contest.dice import Roll
from payoffs.system.state import Played
from solver.cards.parts import Parts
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


class Leaf(NamedTuple):
    """The end of a turn's rolls."""

    outcome: int  # counted from the first of its cell, in the contest's outcomes
    result: Result
    why: tuple[str, ...]


class RollTrees(NamedTuple):
    nodes: list[Fork | Leaf]
    roots: list[dict[int, Ints]]  # by part and phase, [row, column]: the node of the first roll


def roll_trees(fight: Matchup) -> RollTrees:
    """A tree for every cell of every phase. Equal subtrees are one node."""
    forest = _Forest(fight)
    roots: list[dict[int, Ints]] = []
    with progress("Following the dice", sum(map(len, forest.parts.phases))) as advance:
        for part, phases in enumerate(forest.parts.phases):
            roots.append({})
            for phase in phases.tolist():
                roots[part][phase] = forest.roots(part, phase)
                advance(1)
    return RollTrees(list(forest.nodes), roots)


class _Trial(NamedTuple):
    """A turn played with some totals, and with the lowest for any roll after those."""

    rolls: tuple[Roll, ...]
    totals: Totals
    played: Played


class _Forest:
    """All the trees of one fight, and what they share."""

    def __init__(self, fight: Matchup) -> None:
        self.contest, self.parts = fight.contest, Parts(fight.contest)
        self.nodes: dict[Fork | Leaf, int] = {}
        self._referee = fight.referee
        self._by_cell: dict[Hashable, int] = {}
        self._by_odds: dict[Hashable, int] = {}
        self._endings = (self.contest.after >= self.contest.boards).sum(axis=1)
        self._state = cache(fight.state_at)
        self._locate = cache(lambda items: fight.contest.locate(dict(items)))
        self._leads = cache(self.parts.leads)
        self._telling_board = cache(self._find_telling_board)

    def roots(self, part: int, phase: int) -> Ints:
        """[row, column]: the first node of each cell of a phase."""
        turn, boards = self.contest.turns[phase], self.parts.boards[part]
        # Outcomes are easiest to tell apart where fewest of them end the fight.
        position = Position(int(boards[self._endings[boards].argmin()]), phase)
        columns = self.contest.options(Side.FOE, phase)
        roots = []
        for row, cells in zip(turn.rows.tolist(), turn.cells.tolist(), strict=True):
            for column, cell in enumerate(cells):
                key = part, cell, row, turn.columns[column]
                if key not in self._by_cell:
                    moves = self.contest.moves[Side.YOU][row], columns[column]
                    self._by_cell[key] = self._root(part, position, moves, cell)
                roots.append(self._by_cell[key])
        return np.array(roots, np.int32).reshape(turn.cells.shape)

    def _root(self, part: int, position: Position, moves: tuple[Move, Move], cell: int) -> int:
        """Cells with the same rolls and the same odds share a tree, wherever they lead."""
        outcomes, entries = self.contest.outcomes, self.contest.outcomes.entries(cell)
        own = slice(entries.start, entries.stop)
        odds = tuple(zip(outcomes.chance[own].tolist(), outcomes.event[own].tolist(), strict=True))
        # Outcomes that differ only in their phase may be listed in another order by another cell.
        order = outcomes.phase[own].tobytes() if len(set(odds)) < len(odds) else b""
        tree = _Tree(self, position, moves, entries)
        first = tree.trial(())
        key = part, moves, odds, order, first.rolls, first.played.why
        if key not in self._by_odds:
            self._by_odds[key] = tree.node(())
        return self._by_odds[key]

    def play(self, position: Position, moves: tuple[Move, Move], given: Totals) -> _Trial:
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

    def outcome(
        self, position: Position, moves: tuple[Move, Move], trial: _Trial, entries: range
    ) -> int:
        """Which of a cell's entries a trial is.

        Two that look alike on one board, such as two blows that both drop him, are told apart by
        playing the trial again on another.
        """
        fits = self._fitting(position.board, entries, trial.played)
        part = self.parts.of_board[position.board]
        for one, other in combinations(fits, 2):
            if one not in fits or other not in fits:
                continue
            if (board := self._telling_board(part, one, other)) is not None:
                again = self.play(position._replace(board=board), moves, trial.totals)
                fits = self._fitting(board, fits, again.played)
        return fits[0]

    def _fitting(self, board: int, entries: Iterable[int], played: Played) -> list[int]:
        """Those entries that lead from a board to where a turn has gone."""
        reached = played.ending or self._locate(tuple(played.state.items()))
        fits = [entry for entry in entries if self._leads(board, entry) == reached]
        assert fits, f"the tables and the dice differ: no outcome leads to {reached}."
        return fits

    def _find_telling_board(self, part: int, one: int, other: int) -> int | None:
        """A board of a part from which two outcomes lead to different places, if there is one."""
        contest, outcomes, boards = self.contest, self.contest.outcomes, self.parts.boards[part]
        first, second = (contest.after[boards, outcomes.event[entry]] for entry in (one, other))
        may_differ = first != second
        if outcomes.phase[one] != outcomes.phase[other]:
            may_differ |= first < contest.boards
        for board in boards[may_differ].tolist():
            if self._leads(board, one) != self._leads(board, other):
                return int(board)
        return None


class _Tree:
    """The tree of one pair of moves, as it is grown."""

    def __init__(
        self, forest: _Forest, position: Position, moves: tuple[Move, Move], entries: range
    ) -> None:
        self._forest, self._position, self._moves, self._entries = forest, position, moves, entries
        self._trials: dict[Totals, _Trial] = {}
        self._subtrees: dict[Hashable, int] = {}

    def trial(self, given: Totals) -> _Trial:
        if given not in self._trials:
            trial = self._forest.play(self._position, self._moves, given)
            for count in range(len(given), len(trial.totals) + 1):
                self._trials[trial.totals[:count]] = trial
        return self._trials[given]

    def node(self, given: Totals) -> int:
        """The number of the node that follows these totals."""
        trial, made = self.trial(given), len(given)
        if not (given and trial.rolls[0].margin_counts):
            return self._grown(given, trial)
        # Many margins of a first roll lead to the same rolls and results, which are grown once.
        played, rolled = trial.played, zip(trial.rolls[:made], given, strict=True)
        passed = [total in (roll.succeeds or ()) for roll, total in rolled]
        key = *passed, trial.rolls[made:], Result.of(played), played.why, *played.state.values()
        if key not in self._subtrees:
            self._subtrees[key] = self._grown(given, trial)
        return self._subtrees[key]

    def _grown(self, given: Totals, trial: _Trial) -> int:
        node: Fork | Leaf
        if len(given) == len(trial.rolls):
            outcome = self._forest.outcome(self._position, self._moves, trial, self._entries)
            node = Leaf(outcome - self._entries.start, Result.of(trial.played), trial.played.why)
        else:
            roll = trial.rolls[len(given)]
            branches: list[tuple[int, int]] = []
            for lowest, highest in _runs(roll.dice, roll.succeeds, roll.margin_counts):
                child = self.node((*given, lowest))
                if branches and branches[-1][1] == child:
                    branches.pop()
                branches.append((highest, child))
            node = Fork(roll, tuple(branches))
        return self._forest.nodes.setdefault(node, len(self._forest.nodes))


@cache
def _runs(dice: int, succeeds: range | None, margin_counts: bool) -> list[tuple[int, int]]:
    """A roll's totals, in runs from lowest to highest that the rules do not tell apart."""

    def meaning(total: int) -> int | str:
        if succeeds is None or (margin_counts and total in succeeds):
            return total
        return "success" if total in succeeds else "failure"

    runs = [list(run) for _, run in groupby(range(dice, 6 * dice + 1), meaning)]
    return [(run[0], run[-1]) for run in runs]
