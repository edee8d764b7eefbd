"""Solve many matrices in one call, on all cores."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from payoffs.contest.contest import Floats
from payoffs.text.errors import SizeupError
from solver.cores import in_threads
from solver.kernels.one_matrix import solve_stack
from solver.kernels.workspace import GAP, VALUE, workspace
from solver.matrix.certificate import Engine, MatrixSolution
from solver.matrix.fast import uncompiled_seconds
from solver.matrix.warm_up import prepare
from solver.matrix.zero_sum import shaped, solve_matrix, uses_kernels

_SHARE = 200_000  # cells that are worth handing to a thread


class _Job(NamedTuple):
    """Some matrices of one shape."""

    places: Sequence[int]
    row_mixes: Floats
    column_mixes: Floats


@dataclass(frozen=True, eq=False)
class MatrixSolutions(Sequence[MatrixSolution]):
    """One solution for each matrix, in their order."""

    values: Floats
    gaps: Floats = field(repr=False)
    _jobs: Sequence[_Job] = field(repr=False)
    _owners: NDArray[Any] = field(repr=False)  # each matrix's job

    def __len__(self) -> int:
        return len(self.values)

    @overload
    def __getitem__(self, n: int) -> MatrixSolution: ...
    @overload
    def __getitem__(self, n: slice) -> list[MatrixSolution]: ...
    def __getitem__(self, n: int | slice) -> MatrixSolution | list[MatrixSolution]:
        if isinstance(n, slice):
            return [self[k] for k in range(len(self))[n]]
        places, rows, columns = self._jobs[self._owners[n]]
        own = bisect_left(places, n % len(self))
        return MatrixSolution(float(self.values[n]), rows[own], columns[own], float(self.gaps[n]))


def solve_matrices(
    matrices: Iterable[ArrayLike] | Floats, *, engine: Engine = "fast"
) -> MatrixSolutions:
    """What `solve_matrix` gives for each of some matrices, of any shapes, or of one 3-D array.

    >>> solve_matrices([[[1, 0], [0, 1]], [[3], [2]]]).values.tolist()
    [0.5, 3.0]
    """
    games, alike = _by_shape(matrices)
    jobs = [
        _Job(some, np.empty((len(some), height)), np.empty((len(some), width)))
        for (height, width), places in alike.items()
        for step in [1 + _SHARE // (height * width)]
        for some in (places[first : first + step] for first in range(0, len(places), step))
    ]
    results, owners = np.full((len(games), 2), np.nan), np.empty(len(games), dtype=int)
    seconds = sum(len(places) * uncompiled_seconds(*shape) for shape, places in alike.items())
    fast = uses_kernels(engine)

    def solve(number: int) -> None:
        places, rows, columns = jobs[number]
        own = slice(places[0], places[-1] + 1) if isinstance(places, range) else np.array(places)
        owners[own], found = number, np.empty((len(places), 2))
        if fast:
            shape = rows.shape[1], columns.shape[1]
            if isinstance(games, np.ndarray):
                stack = games[own]
            else:
                stack = np.concatenate([games[n] for n in places]).reshape(-1, *shape)
            solve_stack(stack, rows, columns, found, workspace(*shape))
            results[own] = found

    in_threads(solve, range(len(jobs)), fast and prepare(seconds))
    solutions = MatrixSolutions(results[:, VALUE], results[:, GAP], jobs, owners)
    for n in np.flatnonzero(np.isnan(results[:, GAP])).tolist():  # not certified, or not numbers
        try:
            one = solve_matrix(games[n], engine=engine)
        except SizeupError as mistake:
            raise _in_matrix(n, mistake) from None
        results[n], kept = (one.value, one.gap), solutions[n]
        kept.row_mix[:], kept.column_mix[:] = one.row_mix, one.column_mix
    return solutions


def _by_shape(
    matrices: Iterable[ArrayLike] | Floats,
) -> tuple[Floats | list[Floats], Mapping[tuple[int, ...], Sequence[int]]]:
    stacked = isinstance(matrices, np.ndarray) and matrices.dtype == float
    games: list[Floats] = []
    alike: dict[tuple[int, ...], list[int]] = defaultdict(list)
    try:
        for n, matrix in enumerate(matrices):
            games.append(game := shaped(matrix))
            if stacked:  # the first speaks for them all
                stack = np.require(matrices, float, ["C", "W", "A"])
                return stack, {game.shape: range(len(stack))}
            alike[game.shape].append(n)
    except SizeupError as mistake:
        raise _in_matrix(len(games), mistake) from None
    return games, alike


def _in_matrix(n: int, mistake: SizeupError) -> SizeupError:
    return SizeupError(f"matrix {n + 1}: {mistake.flagged}")
