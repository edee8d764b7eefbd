"""The certificate that makes an answer right, and the reference way to find one.

That is SciPy's HiGHS, checked, with exact fractions behind it.
"""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.tolerances import DUST, EPSILON, MOST_EXACT_CELLS, TILTS, allowed_gap, slack_for
from solver.matrix.rational import solve_in_fractions
from solver.matrix.tie_rule import preferred_mix

Engine: TypeAlias = Literal["fast", "highs"]


@dataclass(eq=False, slots=True)  # to freeze it would cost a sixth of a solve
class MatrixSolution:
    """Best play in one matrix. `gap` is what both sides together could gain by changing mix."""

    value: float
    row_mix: Floats
    column_mix: Floats
    gap: float


def tie_slack(payoffs: Floats, solution: MatrixSolution) -> float:
    """How far short of the value a move may fall, and still count as optimal."""
    size = _size_in_play(payoffs, solution.row_mix, solution.column_mix)
    return slack_for(float(np.ptp(payoffs)), size)


def certify(
    payoffs: Floats, row_mix: Floats, column_mix: Floats, value: float | None = None
) -> MatrixSolution | None:
    """The solution that these mixes make, or None if the matrix does not bear them out.

    A `value` known more closely than the mixes show is kept, as far as they allow it.
    """
    for mix in (row_mix, column_mix):
        if not (mix.min() >= 0 and abs(mix.sum() - 1) <= 1e-12):
            return None
    # Measured from a point near the value, the sums keep the digits in which payoffs differ.
    centre = float(row_mix @ payoffs @ column_mix if value is None else value)
    centred = payoffs - centre
    floor, ceiling = float((row_mix @ centred).min()), float((centred @ column_mix).max())
    if not ceiling - floor <= allowed_gap(payoffs.min(), payoffs.max()):
        return None
    value = centre + min(max(0.0, floor), ceiling)
    if abs(value) <= EPSILON * _size_in_play(payoffs, row_mix, column_mix):
        value = 0.0
    return MatrixSolution(value, row_mix, column_mix, max(0.0, ceiling - floor))


def _is_sharp(payoffs: Floats, solution: MatrixSolution) -> bool:
    """Whether to stop at a certified answer, which one dreadful move can make too easy to get."""
    return solution.gap <= 3 * tie_slack(payoffs, solution) or payoffs.size > MOST_EXACT_CELLS


def _swept(weights: Floats) -> Floats:
    """A solver's weights as a mix: no dust, no -0.0, and a sum of 1."""
    kept = np.where(weights > DUST * weights.sum(), weights, 0.0)
    return np.asarray(kept / kept.sum())


def _size_in_play(payoffs: Floats, row_mix: Floats, column_mix: Floats) -> float:
    """The expected size of the payoff, whatever its sign."""
    return float(row_mix @ np.abs(payoffs) @ column_mix)


def solve_by_highs(payoffs: Floats) -> MatrixSolution:
    """The certified value, with mixes that are optimal but not yet the tie rule's."""
    if solution := _saddle_point(payoffs):
        return solution
    mixes = _linear_program(payoffs)
    if (
        mixes
        and (solution := certify(payoffs, mixes[0], mixes[1]))
        and _is_sharp(payoffs, solution)
    ):
        return solution
    return solve_by_fractions(payoffs, *mixes)


def solve_by_fractions(payoffs: Floats, *guesses: Floats) -> MatrixSolution:
    """The exact answer, rounded. A guess at each side's mix makes it quicker."""
    exact = solve_in_fractions(payoffs, *guesses)
    solution = certify(payoffs, np.array(exact.row_mix, float), np.array(exact.column_mix, float))
    assert solution, "rounding an exact answer moves its gap by less than the tolerance"
    return replace(solution, value=float(exact.value))


def break_ties(payoffs: Floats, found: MatrixSolution) -> MatrixSolution:
    """The same solution with the tie rule's mixes, unless those fail the certificate."""

    def solve(tilted: Floats, _guess: Floats) -> Floats:
        return solve_by_highs(tilted).row_mix

    gains, slack = payoffs - found.value, tie_slack(payoffs, found)
    row_mix = preferred_mix(gains, found.row_mix, found.column_mix, slack, TILTS, solve)
    column_mix = preferred_mix(-gains.T, found.column_mix, found.row_mix, slack, TILTS, solve)
    return certify(payoffs, row_mix, column_mix, found.value) or found


def _saddle_point(payoffs: Floats) -> MatrixSolution | None:
    """The solution in single moves, if there is one."""
    row, column = int(payoffs.min(axis=1).argmax()), int(payoffs.max(axis=0).argmin())
    if payoffs[row].min() < payoffs[:, column].max():
        return None
    row_mix, column_mix = np.zeros(payoffs.shape[0]), np.zeros(payoffs.shape[1])
    row_mix[row] = column_mix[column] = 1.0
    return certify(payoffs, row_mix, column_mix)


def _linear_program(payoffs: Floats) -> list[Floats]:
    """Both sides' mixes, unchecked, or none if HiGHS gives up."""
    from scipy.optimize import linprog

    rows, columns = payoffs.shape
    # HiGHS's tolerances are absolute, so the value is moved near 0 and the range made 1.
    scaled = (payoffs - payoffs.min(axis=1).max()) / np.ptp(payoffs)
    found = linprog(
        np.append(np.zeros(rows), -1.0),
        A_ub=np.column_stack([-scaled.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=np.append(np.ones(rows), 0.0)[None],
        b_eq=[1.0],
        bounds=[(0, None)] * rows + [(None, None)],
        options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
    )
    if not found.success or found.x is None:
        return []
    return [_swept(found.x[:rows]), _swept(-found.ineqlin.marginals)]
