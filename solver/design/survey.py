"""Every matrix that legal play can reach in a solved contest, and dominance over them all."""

import math
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Bools, Floats, Ints, Side, Turn
from solver.engine.arrays import Indices, batches
from solver.engine.backward_induction import Solved
from solver.engine.reach import reachable
from solver.matrix.dominance import dominance, dominated_rows
from solver.matrix.tie_rule import TIE

_MOST_CELLS = 2.5e9  # about two minutes' work. Past it, dominance is judged from a sample
_SAMPLED_CELLS = 5e7
_LEVEL = 1e-12  # payoffs nearer than this differ only by rounding
_FIRST_COLUMNS = 64  # taken from each phase, to propose a dominating mix
_REFUTING_COLUMNS = 4  # taken from each batch that refutes one


class Batch(NamedTuple):
    """The matrices of one phase, on some of its boards."""

    phase: int
    boards: Indices
    rows: Ints  # YOU's moves
    matrices: Floats


class Survey:
    """Iterates over the matrices, a Batch at a time. Only phases in which YOU has a choice count.

    A move is an index into YOU's moves. `advance` is given 1 for each pass through the matrices.
    `cell_budget` is the size of the sample; by default, only a huge contest is sampled.
    """

    def __init__(
        self,
        solved: Solved,
        advance: Callable[[float], None] = lambda _: None,
        cell_budget: float | None = None,
    ) -> None:
        self.solved, self.contest, self._advance = solved, solved.contest, advance
        self.reached = reachable(self.contest)  # [board, phase]
        self.legal: Bools = np.zeros((self.contest.phases, len(self.contest.moves[0])), dtype=bool)
        for phase, turn in enumerate(self.contest.turns):
            if turn.asks[Side.YOU] and self.reached[:, phase].any():
                self.legal[phase, turn.rows] = True
        self._cells = self.reached.sum(axis=0) @ [turn.cells.size for turn in self.contest.turns]
        if cell_budget is None:
            cell_budget = math.inf if self._cells <= _MOST_CELLS else _SAMPLED_CELLS
        self.cell_budget = cell_budget

    @property
    def playable(self) -> list[int]:
        return np.flatnonzero(self.legal.any(axis=0)).tolist()

    def rivals(self, move: int) -> Indices:
        """The moves that he can play wherever he can play this one, itself included."""
        return np.flatnonzero(self.legal[self.legal[:, move]].all(axis=0))

    def alternatives(self, move: int) -> Indices:
        """The moves that he can play somewhere that he can play this one, itself included."""
        return np.flatnonzero(self.legal[self.legal[:, move]].any(axis=0))

    def asked(self, move: int) -> str:
        """What kind of choice a move answers."""
        return self.contest.turns[int(self.legal[:, move].argmax())].asks[Side.YOU]

    @cached_property
    def sample(self) -> "Survey":
        """A seeded share of the positions if there are too many to fill in, or else all of them."""
        if self._cells <= self.cell_budget:
            return self
        sample, rolls = copy(self), np.random.default_rng(0).random(self.reached.shape)
        first = self.reached & (self.reached.cumsum(axis=0) == 1)  # so that no phase is left out
        sample.reached = first | (self.reached & (rolls < self.cell_budget / self._cells))
        return sample

    def positions(self, whole: bool = True) -> Iterator[tuple[int, Indices]]:
        """A phase and some of its boards at a time: few, if their `whole` matrices must fit."""
        phases = np.flatnonzero(self.legal.any(axis=1))
        positions = int(self.reached[:, phases].sum())
        for phase in phases.tolist():
            cells = self.contest.turns[phase].cells
            cost = cells.size if whole else len(cells)
            for boards in batches(np.flatnonzero(self.reached[:, phase]), cost):
                yield phase, boards
                self._advance(len(boards) / positions)

    def batch(self, phase: int, boards: Indices) -> Batch:
        rows = self.contest.turns[phase].rows
        return Batch(phase, boards, rows, self.solved.matrices(phase, boards))

    def __iter__(self) -> Iterator[Batch]:
        return (self.batch(phase, boards) for phase, boards in self.positions())

    def twins(self) -> list[list[int]]:
        """The playable moves, in groups whose payoffs are the same everywhere."""
        alike: dict[bytes, list[int]] = {}
        for move in self.playable:
            alike.setdefault(self.legal[:, move].tobytes(), []).append(move)
        groups = list(alike.values())
        # The sample parts most groups, and so spares the whole survey most of its matrices.
        for survey in dict.fromkeys([self.sample, self]):
            settled = -1  # a phase in which no group can be parted
            for phase, boards in survey.positions():
                turn = self.contest.turns[phase]
                if phase == settled or all(_same_outcomes(turn, group) for group in groups):
                    settled = phase
                else:
                    batch = self.batch(phase, boards)
                    groups = [part for group in groups for part in _parted(group, batch)]
        return sorted(groups)


def _same_outcomes(turn: Turn, group: list[int]) -> bool:
    if len(group) == 1 or group[0] not in turn.rows:
        return True
    cells = turn.cells[turn.rows.searchsorted(group)]
    return bool((cells == cells[0]).all())


def _parted(group: list[int], batch: Batch) -> Iterator[list[int]]:
    """Split a group into those whose payoffs are the same in a batch."""
    if len(group) == 1 or group[0] not in batch.rows:
        yield group
        return
    left = np.array(group)
    while len(left):
        payoffs = batch.matrices[:, batch.rows.searchsorted(left)]
        same = np.abs(payoffs - payoffs[:, :1]).max(axis=(0, 2)) <= _LEVEL
        yield left[same].tolist()
        left = left[~same]


def dominated_shares(survey: Survey, moves: Sequence[int]) -> Floats:
    """By move: of the positions where he can play it, the share where it is dominated."""
    dominated, seen = np.zeros((2, survey.legal.shape[1]))
    for batch in survey:
        rows = np.flatnonzero(np.isin(batch.rows, moves)).astype(np.int32)
        found = dominated_rows(batch.matrices, rows, engine=survey.solved.engine)
        dominated[batch.rows[rows]] += found.sum(axis=0)
        seen[batch.rows[rows]] += len(batch.boards)
    share: Floats = dominated / np.maximum(seen, 1)
    return share


def dominating_mixes(survey: Survey, moves: Sequence[int]) -> dict[int, Floats]:
    """For each of these moves that has one, a fixed mix that is never worse and somewhere better.

    All positions side by side would be a matrix of millions of columns. So a few columns propose a
    mix, a pass over them all looks for the ones that refute it, and those join the few.
    """
    if not moves:
        return {}
    shortfalls = _shortfalls(survey)
    refuting: dict[int, list[Floats]] = {move: [] for move in moves}
    found: dict[int, Floats] = {}
    while refuting:
        proposals = {}
        for move, columns in refuting.items():
            rivals = survey.rivals(move)
            edges = np.hstack([*_first_columns(survey, shortfalls, move), *columns])
            place = int(rivals.searchsorted(move))
            by = dominance(edges, place, engine=survey.solved.engine, scale=1).by
            if by is not None:
                proposals[move] = np.zeros(survey.legal.shape[1])
                proposals[move][rivals] = by
        more, gains = _try_everywhere(survey, proposals)
        found |= {m: mix for m, mix in proposals.items() if not more[m] and gains[m] > TIE}
        refuting = {move: refuting[move] + columns for move, columns in more.items() if columns}
    return found


class _Shortfalls(NamedTuple):
    """What each move gives up against the best reply to a column. Rows are all of YOU's moves."""

    columns: dict[int, Floats]  # by phase: in a few columns
    totals: Floats  # [phase, move]: added over all the columns


def _shortfalls(survey: Survey) -> _Shortfalls:
    some: dict[int, list[Floats]] = {}
    totals, positions = np.zeros(survey.legal.shape), survey.reached.sum(axis=0)
    for batch in survey:
        shortfall = batch.matrices - batch.matrices.max(axis=1, keepdims=True)
        totals[batch.phase, batch.rows] += shortfall.sum(axis=0).sum(axis=1)
        count = math.ceil(_FIRST_COLUMNS * len(batch.boards) / positions[batch.phase])
        picked = np.linspace(0, shortfall[:, 0].size - 1, count).astype(int)
        boards, places = np.divmod(picked, shortfall.shape[2])
        columns = np.zeros((survey.legal.shape[1], count))
        columns[batch.rows] = shortfall[boards, :, places].T
        some.setdefault(batch.phase, []).append(columns)
    return _Shortfalls({phase: np.hstack(parts) for phase, parts in some.items()}, totals)


def _first_columns(survey: Survey, shortfalls: _Shortfalls, move: int) -> list[Floats]:
    """A move's rivals' edge over it: in a few columns, and added over all of them.

    The total tells a mix that gains somewhere from one that only ties. The zeros keep any mix
    from being strictly better, so that a single move is named wherever one will do.
    """
    columns, totals = shortfalls
    rivals, phases = survey.rivals(move), np.flatnonzero(survey.legal[:, move])
    total = (totals[phases][:, rivals] - totals[phases, move, None]).sum(axis=0)
    # Rounding in so long a sum must not make a true tie look like a loss.
    total[np.abs(total) < TIE] = 0
    return [
        np.zeros((len(rivals), 1)),
        *(columns[phase][rivals] - columns[phase][move] for phase in phases.tolist()),
        total[:, None] / max(1, np.abs(total).max()),
    ]


def _try_everywhere(
    survey: Survey, proposals: dict[int, Floats]
) -> tuple[dict[int, list[Floats]], dict[int, float]]:
    """The columns where each proposal does worst, if it loses there, and the most that it gains."""
    refuting: dict[int, list[Floats]] = {move: [] for move in proposals}
    gains = dict.fromkeys(proposals, 0.0)
    if not proposals:
        return refuting, gains
    for batch in survey:
        for move in proposals.keys() & set(batch.rows.tolist()):
            mix, own = proposals[move][batch.rows], batch.matrices[:, batch.rows.searchsorted(move)]
            used = np.flatnonzero(mix)
            edges = (mix[used] @ (batch.matrices[:, used] - own[:, None])).ravel()
            gains[move] = max(gains[move], float(edges.max()))
            # Twice the slack, so that a column which the proposal has passed is never added again.
            if edges.min() < -2 * _LEVEL:
                count = min(_REFUTING_COLUMNS, len(edges))
                worst = np.argpartition(edges, min(count, len(edges) - 1))[:count]
                boards, places = np.divmod(worst, own.shape[1])
                payoffs = batch.matrices[boards, :, places].T - own[boards, places]
                refuting[move].append(payoffs[batch.rows.searchsorted(survey.rivals(move))])
    return refuting, gains
