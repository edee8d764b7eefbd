"""Perfect play at any position, by the tie rule, from the values of the positions ahead."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from functools import lru_cache, partial
from typing import TypeAlias

import numpy as np

from payoffs.contest.contest import Contest, Floats, Side
from solver.cores import in_threads
from solver.engine.arrays import Indices, batches, distinct, per_contest
from solver.engine.fast import pack, quick_matrices
from solver.engine.layout import reference_matrices
from solver.engine.order import tie
from solver.engine.strategy import Asked, Choices, Strategy, facing, surely
from solver.kernels import perfect_play
from solver.kernels.compiler import as_python, prepare
from solver.kernels.packed import HEIGHT, WIDTH, Longs, Unsigned
from solver.matrix.tie_rule import best_replies, optimal_move, safest_move
from solver.matrix.zero_sum import Engine, solve_matrix, uses_kernels

_CELLS_A_JOB = 10_000_000  # for a thread to take at a time

Pair: TypeAlias = tuple[Choices, ...]
"""YOU's choices, and the foe's."""


def matrices(
    contest: Contest, values: Floats, phase: int, boards: Indices, engine: Engine
) -> Floats:
    """[board, row, column]: YOU's payoffs in a phase, if slots are worth `values`."""
    if uses_kernels(engine) and prepare(kernel=perfect_play.fill):
        return quick_matrices(contest, values, phase, np.asarray(boards))
    with as_python() if uses_kernels(engine) else nullcontext():
        return reference_matrices(contest, values, phase, np.asarray(boards))


def best_play(sees: Side | None, payoffs: Floats, tie: float, engine: Engine) -> Pair:
    """Each side's best play on matrices [board, row, column], in numpy.

    `kernels.perfect_play` does the same, compiled.
    """
    if sees is None:
        return _play_at_once(payoffs, tie, engine)
    own = facing(sees, payoffs)
    count, options, others = own.shape
    moves, replies = safest_move(facing(sees.other, payoffs), tie), best_replies(own, tie)
    seer = Choices(surely(replies[np.arange(count), moves], options), replies)
    leader = Choices.blind(surely(moves, others), options)
    return (seer, leader) if sees is Side.YOU else (leader, seer)


def _play_at_once(payoffs: Floats, tie: float, engine: Engine) -> Pair:
    """Each side plays a single move if one is within `tie` of the value, and else a mix."""
    count, *options = payoffs.shape
    floor, ceiling = payoffs.min(axis=2).max(axis=1), payoffs.max(axis=1).min(axis=1)
    value = (floor + ceiling) / 2
    mixes = [np.zeros((count, options[side])) for side in Side]
    for board in np.flatnonzero(ceiling - floor > tie):
        found = solve_matrix(payoffs[board], engine=engine)
        value[board] = found.value
        mixes[Side.YOU][board], mixes[Side.FOE][board] = found.row_mix, found.column_mix
    for side in Side:
        moves = optimal_move(facing(side, payoffs - value[:, None, None]), tie)
        mixes[side][moves >= 0] = surely(moves[moves >= 0], options[side])
    return tuple(Choices.blind(mixes[side], options[side.other]) for side in Side)


class PerfectPair:
    """Both sides' perfect play. They come from the same matrices, so the last answer is kept."""

    def __init__(self, contest: Contest, values: Floats, engine: Engine) -> None:
        self.contest, self._values, self._engine = contest, values, engine
        self._last: tuple[list[tuple[int, bytes]], list[Pair]] = [], []
        self._cells_of = lru_cache(maxsize=256)(partial(_cells_of, contest))

    def __reduce__(self) -> tuple[object, ...]:
        return PerfectPair, (self.contest, self._values, self._engine)  # its caches do not pickle

    def strategy(self, side: Side) -> Strategy:
        """One side's half of the play."""
        return _Perfect(self, side)

    def play(self, asked: Asked) -> list[Pair]:
        """The play in each phase asked about. Phases on the same boards share their cells."""
        keys = [(phase, np.asarray(boards, dtype=np.int64).tobytes()) for phase, boards in asked]
        last_keys, pairs = self._last
        if keys != last_keys:
            phases_on = defaultdict(list)
            for phase, boards in keys:
                phases_on[boards].append(phase)
            found = {}
            for boards, phases in phases_on.items():
                played = self._work_out(phases, np.frombuffer(boards, dtype=np.int64).copy())
                for phase, pair in zip(phases, played, strict=True):
                    found[phase, boards] = pair
            pairs = [found[key] for key in keys]
            self._last = keys, pairs
        return pairs

    def _work_out(self, phases: Sequence[int], boards: Longs) -> list[Pair]:
        """The play in each of some phases, on the same boards."""
        if not (uses_kernels(self._engine) and prepare(kernel=perfect_play.choose)):
            return [self._by_numpy(phase, boards) for phase in phases]
        mixes, replies = self._by_kernel(phases, boards)
        pairs, first = list[Pair](), 0
        for phase in phases:
            height, width = self.contest.turns[phase].cells.shape
            rows, columns = (
                slice(first, first + height),
                slice(first + height, first + height + width),
            )
            failed = np.flatnonzero(np.isnan(mixes[:, first]))
            if len(failed):
                you, foe = self._by_numpy(phase, boards[failed])
                mixes[failed, rows], mixes[failed, columns] = you.mixes, foe.mixes
            you = Choices(mixes[:, rows], replies[:, columns])
            pairs.append((you, Choices(mixes[:, columns], replies[:, rows])))
            first = columns.stop
        return pairs

    def _by_kernel(self, phases: Sequence[int], boards: Longs) -> tuple[Floats, Longs]:
        """The mixes and replies, as `perfect_play.choose` lays them out."""
        tables, numbers = pack(self.contest), np.array(phases, dtype=np.int64)
        cells, tables_faced = self._cells_of(tuple(phases)), _tables_faced(self.contest)
        asked = perfect_play.PhasesAsked(numbers, cells, tables_faced, tie(self.contest))
        sizes = tables.phases[numbers, HEIGHT : WIDTH + 1]
        mixes = np.empty((len(boards), sizes.sum()))
        replies = np.empty(mixes.shape, dtype=np.int64)
        step = max(1, _CELLS_A_JOB // int(sizes.prod(axis=1).sum()))

        def choose(first: int) -> None:
            own, room = slice(first, first + step), perfect_play.play_room(tables)
            perfect_play.choose(
                boards[own], asked, tables, self._values, mixes[own], replies[own], room
            )

        in_threads(choose, range(0, len(boards), step))
        return mixes, replies

    def _by_numpy(self, phase: int, boards: Indices) -> Pair:
        """The play in one phase, from its whole matrices."""
        turn, found = self.contest.turns[phase], []
        for some in batches(boards, turn.cells.size):
            payoffs = matrices(self.contest, self._values, phase, some, self._engine)
            found.append(best_play(turn.sees, payoffs, tie(self.contest), self._engine))
        return tuple(map(Choices.joined, zip(*found, strict=True)))


class _Perfect(Strategy):
    """One side of a PerfectPair."""

    def __init__(self, pair: PerfectPair, side: Side) -> None:
        self._pair, self.contest, self.side = pair, pair.contest, side

    def choices(self, phase: int, boards: Indices) -> Choices:
        return self.all_choices([(phase, boards)])[0]

    def all_choices(self, asked: Asked) -> list[Choices]:
        return [pair[self.side] for pair in self._pair.play(asked)]


def _cells_of(contest: Contest, phases: tuple[int, ...]) -> Unsigned:
    """The cells that some phases use, each once."""
    tables = [contest.turns[phase].cells.ravel() for phase in phases]
    return distinct(np.concatenate(tables)).astype(np.uint32)


@per_contest
def _tables_faced(contest: Contest) -> Unsigned:
    """Every phase's table, row by row, but turned over where the foe sees."""
    tables = [turn.cells.T if turn.sees is Side.FOE else turn.cells for turn in contest.turns]
    return np.concatenate([table.ravel() for table in tables]).astype(np.uint32)
