"""Solve many matrices in one call, on all cores."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from payoffs.contest.contest import Floats
from payoffs.text.errors import SizeupError, within
from solver.cores import in_threads
from solver.kernels.compiler import prepare
from solver.kernels.tie_rule import solve_stack
from solver.kernels.workspace import GAP, VALUE, workspace
from solver.matrix.certificate import Engine, MatrixSolution
from solver.matrix.fast import python_seconds
from solver.matrix.zero_sum import shaped, solve_matrix, uses_kernels

_SHARE = 200_000  # cells that are worth handing to a thread


@dataclass(frozen=True, eq=False)
class MatrixSolutions(Sequence[MatrixSolution]):
    """One solution for each matrix, in their order."""

    values: Floats
    gaps: Floats = field(repr=False)
    _heights: Sequence[int] = field(repr=False)
    _mixes: Sequence[Floats] = field(repr=False)  # the rows' mix, and then the columns'

    def __len__(self) -> int:
        return len(self.values)

    @overload
    def __getitem__(self, n: int) -> MatrixSolution: ...
    @overload
    def __getitem__(self, n: slice) -> list[MatrixSolution]: ...
    def __getitem__(self, n: int | slice) -> MatrixSolution | list[MatrixSolution]:
        if isinstance(n, slice):
            return [self[k] for k in range(len(self))[n]]
        mixes, rows = self._mixes[n], self._heights[n]
        return MatrixSolution(
            float(self.values[n]), mixes[:rows], mixes[rows:], float(self.gaps[n])
        )


def solve_matrices(
    matrices: Iterable[ArrayLike] | Floats, *, engine: Engine = "fast"
) -> MatrixSolutions:
    """What `solve_matrix` gives for each of some matrices, of any shapes, or of one 3-D array.

    >>> solve_matrices([[[1, 0], [0, 1]], [[3], [2]]]).values.tolist()
    [0.5, 3.0]
    """
    if not np.iterable(matrices):
        raise SizeupError("give a list of matrices, or one array with three axes.")
    games: list[Floats] = []
    try:
        for matrix in matrices:
            games.append(shaped(matrix))
    except SizeupError as mistake:
        raise SizeupError(f"matrix {len(games) + 1}: ", mistake.message) from None
    results, mixes = np.full((len(games), 2), np.nan), [np.zeros(0)] * len(games)
    if uses_kernels(engine):
        _solve_by_kernel(games, results, mixes)
    for n in np.flatnonzero(np.isnan(results[:, GAP])).tolist():  # not certified, or not numbers
        with within(f"matrix {n + 1}"):
            one = solve_matrix(games[n], engine=engine)
        results[n], mixes[n] = (one.value, one.gap), np.append(one.row_mix, one.column_mix)
    return MatrixSolutions(results[:, VALUE], results[:, GAP], list(map(len, games)), mixes)


def _solve_by_kernel(games: list[Floats], results: Floats, mixes: list[Floats]) -> None:
    """Fill in each game's value, gap and mixes. A thread takes a stack of games of one shape."""
    by_shape = defaultdict(list)
    for n, game in enumerate(games):
        by_shape[game.shape].append(n)
    jobs = []
    for (rows, columns), places in by_shape.items():
        step = 1 + _SHARE // (rows * columns)
        jobs += [places[first : first + step] for first in range(0, len(places), step)]

    def solve(places: list[int]) -> None:
        rows, columns = games[places[0]].shape
        stack = np.concatenate([games[n] for n in places]).reshape(-1, rows, columns)
        chosen, found = np.empty((len(places), rows + columns)), np.empty((len(places), 2))
        solve_stack(stack, chosen, found, workspace(rows, columns))
        results[places] = found
        for n, own in zip(places, chosen, strict=True):
            mixes[n] = own

    seconds = sum(len(places) * python_seconds(*shape) for shape, places in by_shape.items())
    in_threads(solve, jobs, share=prepare(seconds))
