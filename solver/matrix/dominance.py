"""Which moves are traps: those that another move, or a mix, always matches and sometimes beats.

Only rows are judged. For the columns of M, judge the rows of -M.T. Rows with identical payoffs
count as one, so neither dominates the other.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from payoffs.contest.contest import Bools, Floats, Ints
from payoffs.text.errors import SizeupError
from solver.cores import in_shares
from solver.kernels.compiler import as_python, prepare
from solver.kernels.dominance import DOMINATED, UNSURE, screen
from solver.kernels.double_oracle import workspace
from solver.kernels.tolerances import ROUNDING, TOLERANCE, TRADE_OFFS
from solver.matrix.reference import Engine, MatrixSolution, solve_by_fractions, solve_by_highs
from solver.matrix.tie_rule import best
from solver.matrix.zero_sum import checked, optimal_mixes, uses_kernels

_Solver: TypeAlias = Callable[[Floats], MatrixSolution]
_BATCH = 32  # columns brought in at a time
_JUDGING_SECONDS = 5e-5  # for one row of one matrix, without the kernel


@dataclass(frozen=True, eq=False)
class Dominance:
    """Strict: `by` is better against every column. Weak: never worse, and better against some."""

    kind: Literal["strict", "weak", "none"]
    by: Floats | None = None  # a mix over all the rows


class Round(NamedTuple):
    """The rows and columns struck out at once, by their places in the whole matrix."""

    rows: Mapping[int, Dominance]
    columns: Mapping[int, Dominance]


class _Margins(NamedTuple):
    """How much one move must beat another by, to dominate it."""

    level: float  # a loss no larger than this is no loss
    better: float  # a gain must be larger than this


def dominance(
    payoffs: ArrayLike, row: int, *, engine: Engine = "fast", scale: float | None = None
) -> Dominance:
    """How a row is dominated, and by what: one row if that gives the same kind, or else a mix.

    The matrix may be of any width, such as all of a contest's positions side by side. For a
    contest's scores pass `scale=1`, so that a position all but lost is not magnified.
    """
    matrix = checked(payoffs, most_moves=inf)
    _check_rows([row], len(matrix))
    return _judge(matrix, row, _margins(np.abs(matrix).max(), scale), _solver(engine))


def iterated(
    payoffs: ArrayLike, kind: Literal["strict", "weak"] = "strict", *, engine: Engine = "fast"
) -> list[Round]:
    """Strike out both sides' dominated moves, round after round, until none is left."""
    if kind not in ("strict", "weak"):
        raise SizeupError(f"unknown kind of dominance {kind!r}. Choose from strict or weak.")
    matrix = checked(payoffs)
    judge = partial(_judge, margin=_margins(np.abs(matrix).max()), solve=_solver(engine))

    def struck(side: Floats, own: list[int], other: list[int]) -> dict[int, Dominance]:
        """The dominated rows of one side's matrix, among the moves that are left."""
        left = side[np.ix_(own, other)]
        found = {move: judge(left, place) for place, move in enumerate(own)}
        return {
            move: Dominance(verdict.kind, _spread(verdict.by, own, len(side)))
            for move, verdict in found.items()
            if verdict.by is not None and verdict.kind in ("strict", kind)
        }

    rounds: list[Round] = []
    rows, columns = (list(range(count)) for count in matrix.shape)
    while any(gone := Round(struck(matrix, rows, columns), struck(-matrix.T, columns, rows))):
        rounds.append(gone)
        rows = [row for row in rows if row not in gone.rows]
        columns = [column for column in columns if column not in gone.columns]
    return rounds


def dominated_rows(stack: Floats, rows: Sequence[int] | Ints, *, engine: Engine = "fast") -> Bools:
    """[matrix, k]: whether `rows[k]` is dominated, strictly or weakly, in each matrix of a stack.

    The payoffs are a contest's scores, so the scale is 1.
    """
    stack = np.require(stack, np.float64, ["C", "W"])
    size = float(max(stack.max(initial=0), -stack.min(initial=0)))
    if stack.ndim != 3 or 0 in stack.shape[1:] or not size < inf:
        raise SizeupError("a stack of matrices needs three axes and a number in every cell.")
    _check_rows(rows, stack.shape[1])
    margin, solve = _margins(size, scale=1.0), _solver(engine)
    verdicts = np.full((len(stack), len(rows)), UNSURE, dtype=np.int32)
    height, width, judged = stack.shape[1], stack.shape[2] + 1, np.array(rows, dtype=np.int32)

    def screen_some(own: slice) -> None:
        room = np.empty((2, height, width)), workspace(height, width)
        screen(stack[own], judged, *margin, verdicts[own], *room)

    seconds = _JUDGING_SECONDS * verdicts.size
    if uses_kernels(engine) and prepare(seconds, screen):
        in_shares(screen_some, len(stack), share=seconds > 0.05)
    dominated: Bools = verdicts == DOMINATED
    with as_python() if uses_kernels(engine) else nullcontext():
        for place, k in np.argwhere(verdicts == UNSURE):
            edges = stack[place] - stack[place, rows[k]]
            dominated[place, k] = _weakly_better(edges, margin, solve) is not None
    return dominated


def _margins(size: float, scale: float | None = None) -> _Margins:
    """1e-12 and 1e-9 of the `scale`, or rounding error at the payoffs' `size` if that is more.

    The scale is 1 unless given, or unless all the payoffs are tiny.
    """
    scale = min(1.0, 1e3 * size) if scale is None else scale
    level = max(1e-3 * TOLERANCE * scale, ROUNDING * size)
    return _Margins(float(level), float(max(TOLERANCE * scale, 4 * level)))


def _check_rows(rows: Sequence[int] | Ints, count: int) -> None:
    for row in rows:
        if not isinstance(row, int | np.integer) or not 0 <= row < count:
            raise SizeupError(f"there is no row {row}: the rows run from 0 to {count - 1}.")


def _solver(engine: Engine) -> _Solver:
    """The engine's way to find optimal mixes, with no tie rule."""
    return optimal_mixes if uses_kernels(engine) else solve_by_highs


def _judge(matrix: Floats, row: int, margin: _Margins, solve: _Solver) -> Dominance:
    """How a row is dominated. One that is not weakly dominated needs no strict test."""
    edges = matrix - matrix[row]
    weak = _weakly_better(edges, margin, solve)
    if weak is None:
        return Dominance("none")
    strict = _strictly_better(edges, margin, solve)
    return Dominance("weak", weak) if strict is None else Dominance("strict", strict)


def _strictly_better(edges: Floats, margin: _Margins, solve: _Solver) -> Floats | None:
    """A mix that gains against every column. `edges` is the payoffs less the judged row's."""
    if edges.max(axis=0).min() <= margin.better:
        return None
    if (singles := edges.min(axis=1) > margin.better).any():
        return _best_single(edges, singles, margin)
    for method in (solve, solve_by_fractions):
        mix = _safest_mix(edges, margin.better, method)
        if mix is None or (mix @ edges).min() > margin.better:
            return mix
    return None


def _weakly_better(edges: Floats, margin: _Margins, solve: _Solver) -> Floats | None:
    """Of the mixes that never lose, the one that gains most, if it gains enough anywhere."""
    least, most = edges.min(axis=1), edges.max(axis=1)
    if (singles := (least >= -margin.level) & (most > margin.better)).any():
        return _best_single(edges, singles, margin)
    rivals = np.flatnonzero(most > margin.level)
    if most.max() <= margin.better or edges[rivals].max(axis=0).min() < -margin.level:
        return None
    # With a column of zeros no mix is worth more than 0, so all that never lose are optimal, and
    # a small enough bonus for the mean gain chooses among them.
    game = np.column_stack([edges[rivals], np.zeros(len(rivals))])
    means = game.mean(axis=1, keepdims=True)
    attempts = [(weight, solve) for weight in TRADE_OFFS] + [(TRADE_OFFS[-1], solve_by_fractions)]
    for weight, method in attempts:
        mix = _safest_mix(game + weight * means, -margin.level, method)
        if mix is None:
            return None
        gains = mix @ game
        if gains.min() >= -margin.level:
            return _spread(mix, rivals, len(edges)) if gains.max() > margin.better else None
    return None  # in exact fractions, the safest mix loses


def _safest_mix(payoffs: Floats, needed: float, solve: _Solver) -> Floats | None:
    """An optimal mix of the rows, or None once it is proved that the value is under `needed`.

    Columns come in only as they refute the mix so far, so the matrix may be very wide.
    """
    columns = _lowest(payoffs.max(axis=0))
    while True:
        solution = solve(payoffs[:, columns])
        if solution.value + solution.gap < needed:
            return None
        scores = solution.row_mix @ payoffs
        refuting = _lowest(scores)
        refuting = refuting[scores[refuting] < scores[columns].min()]
        if not len(refuting):
            return solution.row_mix
        columns = np.append(columns, refuting)


def _lowest(scores: Floats) -> np.ndarray[tuple[int, ...], np.dtype[np.intp]]:
    """The places of a batch of the lowest scores."""
    return np.argpartition(scores, min(_BATCH, len(scores) - 1))[:_BATCH]


def _best_single(edges: Floats, among: Bools, margin: _Margins) -> Floats:
    """The tie rule's pick among some rows, as a mix."""
    row = best([np.where(among, edges.mean(axis=1), -inf)], margin.level)
    return _spread(np.ones(1), [row], len(edges))


def _spread(mix: Floats, moves: ArrayLike, count: int) -> Floats:
    """A mix over some moves, as a mix over all."""
    whole = np.zeros(count)
    whole[np.asarray(moves)] = mix
    return whole
