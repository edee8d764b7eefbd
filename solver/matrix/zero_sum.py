"""Solve a zero-sum matrix, or many. The rows want the payoff high, and the columns want it low."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from payoffs.contest.contest import Floats
from payoffs.text.errors import SizeupError, within
from solver.cores import in_threads
from solver.kernels.compiler import mode, prepare
from solver.kernels.double_oracle import COLUMNS, ROWS, solve_dense
from solver.kernels.tie_rule import TieRoom, solve_stack, tie_room
from solver.kernels.tolerances import LARGEST_PAYOFF
from solver.matrix.rational import ExactSolution, Rationals, as_fractions, solve_in_fractions
from solver.matrix.reference import Engine as Engine
from solver.matrix.reference import MatrixSolution as MatrixSolution
from solver.matrix.reference import break_ties, solve_by_highs
from solver.matrix.tie_rule import Numbers, preferred_mix

MOST_MOVES = 1_000
_ENGINES = get_args(Engine)
_FLOAT = np.dtype(float)
_KEPT_MOVES = 128  # a side, in the room that is kept
_SHARE = 200_000  # cells that are worth handing to a thread


class _Kept(threading.local):
    """Each thread keeps one room, since making one takes longer than most solves."""

    def __init__(self) -> None:
        self.room = tie_room(_KEPT_MOVES)


_kept = _Kept()


class MatrixSolutions(list[MatrixSolution]):
    """One solution for each matrix, in their order."""

    @property
    def values(self) -> Floats:
        return np.array([solution.value for solution in self])

    @property
    def gaps(self) -> Floats:
        return np.array([solution.gap for solution in self])


def solve_matrix(payoffs: ArrayLike, *, engine: Engine = "fast") -> MatrixSolution:
    """The value and best play for both sides, certified, with ties broken by the tie rule.

    >>> solution = solve_matrix([[3, -1], [-2, 2]])
    >>> round(solution.value, 9), solution.column_mix.round(9).tolist()
    (0.5, [0.375, 0.625])
    """
    matrix = shaped(payoffs)
    if uses_kernels(engine):
        rows, columns = matrix.shape
        answers, (work, merits, tilted) = np.empty((1, 2 + rows + columns)), _room(rows, columns)
        solve_stack(matrix[None], answers, tuple(work), merits, tilted)
        if solution := _solution(answers[0], rows):
            return solution
    return break_ties(matrix, solve_by_highs(checked(matrix)))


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
    found = _solve_in_stacks(games) if uses_kernels(engine) else {}
    solutions = MatrixSolutions()
    for n, game in enumerate(games):
        if not (solution := found.get(n)):  # it was not certified, or is not all numbers
            with within(f"matrix {n + 1}"):
                solution = solve_matrix(game, engine=engine)
        solutions.append(solution)
    return solutions


def solve_exactly(payoffs: Rationals, *, engine: Engine = "fast") -> ExactSolution:
    """The value and best play by the tie rule. The engine only suggests where to start.

    >>> solve_exactly([[3, -1], [-2, 1]]).value
    Fraction(1, 7)
    """
    guess = solve_matrix(checked(payoffs), engine=engine)
    fractions = as_fractions(payoffs)
    value, row_mix, column_mix = solve_in_fractions(fractions, guess.row_mix, guess.column_mix)
    gains, rows, columns = np.array(fractions) - value, np.array(row_mix), np.array(column_mix)
    return ExactSolution(
        value, _by_tie_rule(gains, rows, columns), _by_tie_rule(-gains.T, columns, rows)
    )


def optimal_mixes(payoffs: Floats) -> MatrixSolution:
    """The certified value, with mixes that are optimal but not yet the tie rule's."""
    rows, columns = payoffs.shape
    work = _room(rows, columns).work
    value, gap = solve_dense(np.ascontiguousarray(payoffs), rows, columns, work)
    if np.isnan(value):
        return solve_by_highs(payoffs)
    mixes = work.mixes.copy()
    return MatrixSolution(float(value), mixes[ROWS, :rows], mixes[COLUMNS, :columns], float(gap))


def to_nashpy(payoffs: ArrayLike) -> Any:
    """The same matrix as a zero-sum `nashpy.Game`."""
    import nashpy

    return nashpy.Game(checked(payoffs).copy())


def uses_kernels(engine: Engine) -> bool:
    """Whether an engine is the compiled one. An unknown name is refused."""
    if engine not in _ENGINES:
        raise SizeupError(f"unknown engine {engine!r}. Choose from fast or highs.")
    return engine == "fast"


def checked(payoffs: object, most_moves: float = MOST_MOVES) -> Floats:
    """The payoffs in the form that the solvers take, or the reason why there is none."""
    matrix = shaped(payoffs, most_moves)
    if not max(-matrix.min(), matrix.max()) <= LARGEST_PAYOFF:  # or if any is nan
        row, column = np.argwhere(~(np.abs(matrix) <= LARGEST_PAYOFF))[0]
        raise SizeupError(
            f"row {row + 1}, column {column + 1}: a payoff must be a number from "
            f"{-LARGEST_PAYOFF:g} to {LARGEST_PAYOFF:g}, not {matrix[row, column]:g}."
        )
    return matrix


def shaped(payoffs: object, most_moves: float = MOST_MOVES) -> Floats:
    """A writable, aligned, C-ordered matrix of floats. One that is so already is not copied."""
    try:
        matrix = np.asarray(payoffs)
        if matrix.dtype is not _FLOAT or not matrix.flags.carray:
            is_complex = matrix.dtype.kind == "c"  # which only a "safe" cast refuses
            matrix = matrix.astype(float, "C", "safe" if is_complex else "unsafe")
    except (TypeError, ValueError, OverflowError):
        raise SizeupError("a matrix needs a number in every cell, in rows of one length.") from None
    if matrix.ndim != 2 or not matrix.size:
        raise SizeupError("a matrix needs rows and columns, at least one of each.")
    rows, columns = matrix.shape
    if rows > most_moves or columns > most_moves:
        raise SizeupError(
            f"the matrix is {rows:,} x {columns:,}; the limit is {most_moves:,} x {most_moves:,}."
        )
    return matrix


def _solve_in_stacks(games: list[Floats]) -> dict[int, MatrixSolution | None]:
    """The kernel's solution of each game, by its place. A thread takes games of one shape."""
    by_shape = defaultdict(list)
    for n, game in enumerate(games):
        by_shape[game.shape].append(n)
    jobs = []
    for (rows, columns), places in by_shape.items():
        step = 1 + _SHARE // (rows * columns)
        jobs += [places[first : first + step] for first in range(0, len(places), step)]
    found = {}

    def solve(places: list[int]) -> None:
        rows, columns = games[places[0]].shape
        answers = np.empty((len(places), 2 + rows + columns))
        work, merits, tilted = _room(rows, columns)
        solve_stack(np.array([games[n] for n in places]), answers, tuple(work), merits, tilted)
        for n, answer in zip(places, answers, strict=True):
            found[n] = _solution(answer, rows)

    seconds = sum(len(places) * _python_seconds(*shape) for shape, places in by_shape.items())
    in_threads(solve, jobs, share=prepare(seconds, solve_stack))
    return found


def _solution(answer: Floats, rows: int) -> MatrixSolution | None:
    """One of the answers of `solve_stack`, or None if it is not certified."""
    value, gap = answer.item(0), answer.item(1)
    if not gap >= 0:
        return None
    return MatrixSolution(value, answer[2 : 2 + rows], answer[2 + rows :], gap)


def _room(rows: int, columns: int) -> TieRoom:
    """Get ready to solve a matrix of this size, and give the room for it."""
    if not mode.machine_code:
        prepare(_python_seconds(rows, columns))
    if rows > _KEPT_MOVES or columns > _KEPT_MOVES:
        return tie_room(max(rows, columns))
    return _kept.room


def _python_seconds(rows: int, columns: int) -> float:
    """About how long a matrix of this size takes without machine code."""
    return 1e-6 * rows * columns * min(rows, columns)


def _by_tie_rule(gains: Numbers, mix: Numbers, foe_mix: Numbers) -> tuple[Fraction, ...]:
    """The rows' play, given a matrix less its value and any optimal mix for each side."""

    def solve(tilted: Numbers, guess: Numbers) -> Numbers:
        return np.array(solve_in_fractions(tilted, guess, foe_mix).row_mix)

    return tuple(map(Fraction, preferred_mix(gains, mix, foe_mix, 0, _tilts(), solve)))


def _tilts() -> Iterator[Fraction]:
    """Ever smaller tilts. With no rounding, a small enough one always serves."""
    tilt = Fraction(1, 2**20)
    while True:
        yield tilt
        tilt *= tilt
