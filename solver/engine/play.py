"""Perfect play, from the values of the positions ahead."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Contest, Floats, Side
from solver.cores import in_threads
from solver.engine.arrays import Indices, batches, distinct
from solver.engine.fast import quick_matrices
from solver.engine.links import reference_matrices
from solver.engine.packed import pack, shapes
from solver.engine.slots import slots
from solver.engine.strategy import Asked, Choices, Strategy
from solver.engine.tie_rule import play_best_ties, surely, tie
from solver.kernels.choices import MIXED, choice_room, choose
from solver.kernels.compiler import uncompiled
from solver.kernels.packed import FIRST_MOVE, HEIGHT, WIDTH, Longs, Unsigned
from solver.matrix.warm_up import prepare
from solver.matrix.zero_sum import Engine, uses_kernels

_JOB = 30_000_000  # cells for a thread to take at a time

Pair = tuple[Choices, ...]


def matrices(
    contest: Contest, values: Floats, phase: int, boards: Indices, engine: Engine = "highs"
) -> Floats:
    """[board, row, column]: YOU's payoffs in a phase, if positions are worth `values`.

    They may be by slot, or as [board, phase].
    """
    values = slots(contest).flat(values)
    if uses_kernels(engine) and prepare():
        return quick_matrices(contest, values, phase, np.asarray(boards))
    with uncompiled() if engine == "fast" else nullcontext():
        return reference_matrices(contest, values, phase, np.asarray(boards))


class PerfectPair:
    """Both sides' play comes from the same matrices, so the last answer is kept for the other."""

    def __init__(self, contest: Contest, values: Floats, engine: Engine) -> None:
        self.contest, self._values, self._engine = contest, values, engine
        self._tie = tie(contest)
        self._last: tuple[list[tuple[int, bytes]], list[Pair]] = [], []
        self._shared: Callable[[tuple[int, ...]], _Shared] = lru_cache(maxsize=256)(
            partial(_share, contest)
        )

    def __reduce__(self) -> tuple[object, ...]:
        return PerfectPair, (self.contest, self._values, self._engine)  # its caches do not pickle

    def strategy(self, side: Side) -> Strategy:
        return _Perfect(self, side)

    def play(self, asked: Asked) -> list[Pair]:
        keys = [(phase, np.asarray(boards, dtype=np.int64).tobytes()) for phase, boards in asked]
        if (last := self._last)[0] != keys:
            together: dict[bytes, list[int]] = {}
            for phase, boards in keys:
                together.setdefault(boards, []).append(phase)
            found = {
                (phase, boards): pair
                for boards, phases in together.items()
                for phase, pair in zip(phases, self._work_out(phases, boards), strict=True)
            }
            last = self._last = keys, [found[key] for key in keys]
        return last[1]

    def _work_out(self, phases: Sequence[int], listed: bytes) -> list[Pair]:
        boards = np.frombuffer(listed, dtype=np.int64).copy()
        if not (uses_kernels(self._engine) and prepare()):
            return [self._from_matrices(phase, boards) for phase in phases]
        shared = self._shared(tuple(phases))
        picks, replies = self._choose(boards, shared)
        found, unsettled = [], []
        for place, phase in enumerate(phases):
            turn, own = self.contest.turns[phase], picks[:, 2 * place : 2 * place + 2]
            counts, first = turn.cells.shape, shared.shapes[place, FIRST_MOVE]
            pair = tuple(
                Choices(
                    surely(own[:, side], counts[side]), replies[:, first:][:, : counts[1 - side]]
                )
                if turn.sees is side
                else Choices.blind(surely(own[:, side], counts[side]), counts[1 - side])
                for side in Side
            )
            if len(mixed := np.flatnonzero(own[:, 0] == MIXED)):
                unsettled.append((place, mixed))
            found.append(pair)

        def settle(job: tuple[int, Indices]) -> None:
            place, mixed = job
            for side, choices in enumerate(self._from_matrices(phases[place], boards[mixed])):
                found[place][side].mixes[mixed] = choices.mixes

        in_threads(settle, unsettled, share=len(boards) * shared.lines.shape[1] > _JOB)
        return found

    def _choose(self, boards: Longs, shared: "_Shared") -> tuple[Longs, Longs]:
        tables, sizes = pack(self.contest), shared.shapes[:, HEIGHT : WIDTH + 1]
        picks = np.empty((len(boards), sizes.size), dtype=np.int64)
        replies = np.empty((len(boards), sizes.sum()), dtype=np.int64)
        step = max(1, _JOB // shared.lines.shape[1])

        def work(first: int) -> None:
            own = slice(first, first + step)
            room = choice_room(tables, shared.shapes, len(shared.cells))
            choose(
                boards[own],
                *shared,
                tables,
                self._values,
                self._tie,
                picks[own],
                replies[own],
                room,
            )

        in_threads(work, range(0, len(boards), step))
        return picks, replies

    def _from_matrices(self, phase: int, boards: Indices) -> Pair:
        turn, found = self.contest.turns[phase], []
        for some in batches(boards, turn.cells.size):
            payoffs = matrices(self.contest, self._values, phase, some, self._engine)
            found.append(play_best_ties(turn.sees, payoffs, self._tie, self._engine))
        return tuple(map(Choices.joined, zip(*found, strict=True)))


class _Shared(NamedTuple):
    """Some phases' tables, as places among the cells that they use."""

    shapes: Longs
    lines: Unsigned  # [side]: move by move of that side
    cells: Unsigned


def _share(contest: Contest, phases: tuple[int, ...]) -> _Shared:
    turns = [contest.turns[phase] for phase in phases]
    tables = [[turn.cells.ravel(by) for turn in turns] for by in ("C", "F")]
    listed = np.array([np.concatenate(own) for own in tables])
    cells = distinct(listed[0])
    lines = cells.searchsorted(listed).astype(np.uint32)
    return _Shared(shapes(turns), lines, cells.astype(np.uint32))


class _Perfect(Strategy):
    def __init__(self, pair: PerfectPair, side: Side) -> None:
        self._pair, self.contest, self.side = pair, pair.contest, side

    def choices(self, phase: int, boards: Indices) -> Choices:
        return self.all_choices([(phase, boards)])[0]

    def all_choices(self, asked: Asked) -> list[Choices]:
        return [pair[self.side] for pair in self._pair.play(asked)]
