"""Every matrix that legal play can reach in a solved contest, and dominance over them all."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import cycle

import numpy as np

from payoffs.contest.contest import Bools, Floats, Ints, Side
from solver.design.lab import shares
from solver.engine.arrays import Indices, batches
from solver.engine.backward_induction import Solved
from solver.engine.reach import reachable
from solver.fights.matchup import perfect_odds
from solver.matrix.dominance import dominance, dominated_rows
from solver.matrix.tie_rule import TIE

_MOST_CELLS = 2.5e9  # about two minutes' work. Past it, dominance is judged from a sample
_SAMPLED_CELLS = 5e7
_LEVEL = 1e-12  # payoffs nearer than this differ only by rounding


class Survey:
    """The positions in which YOU has a choice. A move is an index into his `moves`.

    Dominance is judged on a seeded `sample` of about `cell_budget` cells. By default that is every
    position, unless the contest is huge.
    """

    def __init__(self, solved: Solved, cell_budget: float | None = None) -> None:
        self.solved, self.contest = solved, solved.contest
        self.moves = self.contest.moves[Side.YOU]
        self.reached = self.sample = reachable(self.contest)  # [board, phase]
        self.legal: Bools = np.zeros((self.contest.phases, len(self.moves)), dtype=bool)
        for phase, turn in enumerate(self.contest.turns):
            if turn.asks[Side.YOU] and self.reached[:, phase].any():
                self.legal[phase, turn.rows] = True

        cells = self.reached.sum(axis=0) @ [turn.cells.size for turn in self.contest.turns]
        self.cell_budget = cell_budget or (_SAMPLED_CELLS if cells > _MOST_CELLS else math.inf)
        self.sampled = 0  # how many positions are in the sample, if it is not all of them
        if cells > self.cell_budget:
            picked = np.random.default_rng(0).random(self.reached.shape) < self.cell_budget / cells
            first = self.reached.cumsum(axis=0) == 1  # so that no phase is left out
            self.sample = self.reached & (first | picked)
            self.sampled = int(self.sample.sum())

    def parts(self, positions: Bools, whole: bool = True) -> Iterator[tuple[int, Indices]]:
        """A phase and some of its boards at a time: few, if their `whole` matrices must fit."""
        for phase in np.flatnonzero(self.legal.any(axis=1)).tolist():
            cells = self.contest.turns[phase].cells
            cost = cells.size if whole else len(cells)
            for boards in batches(np.flatnonzero(positions[:, phase]), cost):
                yield phase, boards

    def rivals(self, move: int) -> Indices:
        """The moves that he can play wherever he can play this one, itself included."""
        return np.flatnonzero(self.legal[self.legal[:, move]].all(axis=0))

    @cached_property
    def shares(self) -> Floats:
        """By move: its share of best play."""
        return np.array(list(shares(perfect_odds(self.solved), Side.YOU).values()))

    @cached_property
    def twins(self) -> dict[int, list[int]]:
        """The playable moves in groups whose payoffs are the same everywhere, by their first."""
        alike: dict[bytes, list[int]] = {}
        for move in np.flatnonzero(self.legal.any(axis=0)).tolist():
            alike.setdefault(self.legal[:, move].tobytes(), []).append(move)
        groups = list(alike.values())
        for phase, turn in enumerate(self.contest.turns):
            for boards in batches(np.flatnonzero(self.reached[:, phase]), turn.cells.size):
                if not (doubtful := [group for group in groups if self._may_differ(group, phase)]):
                    break
                rows, matrices = turn.rows, self.solved.matrices(phase, boards)
                groups = [group for group in groups if group not in doubtful]
                groups += [part for group in doubtful for part in _parted(group, rows, matrices)]
        return {group[0]: group for group in sorted(groups)}

    def _may_differ(self, group: list[int], phase: int) -> bool:
        """Whether some moves lead to different outcomes in a phase."""
        if len(group) == 1 or not self.legal[phase, group[0]]:
            return False
        turn = self.contest.turns[phase]
        cells = turn.cells[turn.rows.searchsorted(group)]
        return bool((cells != cells[0]).any())

    def dominated_shares(self, moves: Sequence[int]) -> Floats:
        """By move: of the positions where he can play it, the share where it is dominated."""
        dominated, seen = np.zeros((2, len(self.moves)))
        for phase, boards in self.parts(self.sample):
            rows, matrices = self.contest.turns[phase].rows, self.solved.matrices(phase, boards)
            own = np.flatnonzero(np.isin(rows, moves)).astype(np.int32)
            dominated[rows[own]] += dominated_rows(matrices, own, engine=self.solved.engine).sum(0)
            seen[rows[own]] += len(boards)
        share: Floats = dominated / np.maximum(seen, 1)
        return share

    def dominating_mixes(self, moves: Sequence[int]) -> dict[int, Floats]:
        """For each of these moves that has one, a mix that is never worse and somewhere better."""
        if not moves:
            return {}
        parts, totals = list(self.parts(self.sample)), np.zeros(self.legal.shape)
        for phase, boards in parts:
            matrices = self.solved.matrices(phase, boards)
            shortfalls = matrices - matrices.max(axis=1, keepdims=True)  # small, so as to add well
            totals[phase, self.contest.turns[phase].rows] += shortfalls.sum(axis=0).sum(axis=1)
        challengers = [_Challenger(self, move, totals) for move in moves]
        # Go round until each has failed, or has passed every part since it last changed.
        for phase, boards in cycle(parts):
            left = [c for c in challengers if c.mix is not None and c.passed < len(parts)]
            if not left:
                break
            matrices = self.solved.matrices(phase, boards)
            for challenger in left:
                challenger.meet(self.contest.turns[phase].rows, matrices)
        return {c.move: c.mix for c in challengers if c.mix is not None and c.gain > TIE}


def _parted(group: list[int], rows: Ints, matrices: Floats) -> Iterator[list[int]]:
    """Split a group of moves into those whose payoffs are the same in some matrices."""
    left = np.array(group)
    while len(left):
        payoffs = matrices[:, rows.searchsorted(left)]
        same = np.abs(payoffs - payoffs[:, :1]).max(axis=(0, 2)) <= _LEVEL
        yield left[same].tolist()
        left = left[~same]


class _Challenger:
    """A mix that may dominate one move, found by column generation.

    All positions side by side would be a matrix of millions of columns. So a few columns propose
    the mix, and any column that refutes it joins them.
    """

    def __init__(self, survey: Survey, move: int, totals: Floats) -> None:
        """`totals` is [phase, move]: its payoffs over all columns, less a constant."""
        self.move, self._rivals, self._survey = move, survey.rivals(move), survey
        own = totals[survey.legal[:, move]]
        total = (own[:, self._rivals] - own[:, [move]]).sum(axis=0)
        total[np.abs(total) < TIE] = 0  # rounding in so long a sum must not make a tie a loss
        # A column holds each rival's edge over the move. The total tells a mix that gains from one
        # that only ties. The zeros keep any mix from being strictly better, so that a single move
        # is named wherever one will do.
        self._columns = [np.zeros(len(total)), total / max(1, np.abs(total).max())]
        self._propose()

    def _propose(self) -> None:
        edges, row = np.column_stack(self._columns), int(self._rivals.searchsorted(self.move))
        by = dominance(edges, row, engine=self._survey.solved.engine, scale=1).by
        self.mix: Floats | None = None  # over all his moves; None once no mix is left
        self.passed, self.gain = 0, 0.0  # in how many parts it has held, and its most gain there
        if by is not None:
            self.mix = np.zeros(len(self._survey.moves))
            self.mix[self._rivals] = by

    def meet(self, rows: Ints, matrices: Floats) -> None:
        """Change the mix until it holds in these matrices, or none can."""
        while self.mix is not None and self.move in rows:
            own, used = matrices[:, rows.searchsorted(self.move)], np.flatnonzero(self.mix[rows])
            edges = self.mix[rows[used]] @ (matrices[:, used] - own[:, None])
            # Twice the slack, so that a column which the mix has passed is never added again.
            if edges.min() >= -2 * _LEVEL:
                self.gain = max(self.gain, float(edges.max()))
                break
            board, column = np.unravel_index(edges.argmin(), edges.shape)
            payoffs = matrices[board, rows.searchsorted(self._rivals), column]
            self._columns.append(payoffs - own[board, column])
            self._propose()
        self.passed += 1
