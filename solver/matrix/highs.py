"""The reference way to solve a matrix: SciPy's HiGHS, checked, with exact fractions behind it."""

from dataclasses import replace

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.tolerances import TILTS
from solver.matrix.certificate import MatrixSolution, certify, is_sharp, swept, tie_slack
from solver.matrix.rational import solve_in_fractions
from solver.matrix.tie_rule import preferred_mix


def solve_by_highs(payoffs: Floats) -> MatrixSolution:
    """The certified value, with mixes that are optimal but not yet the tie rule's."""
    if solution := _saddle_point(payoffs):
        return solution
    mixes = _linear_program(payoffs)
    if mixes and (solution := certify(payoffs, mixes[0], mixes[1])) and is_sharp(payoffs, solution):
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
    return [swept(found.x[:rows]), swept(-found.ineqlin.marginals)]
