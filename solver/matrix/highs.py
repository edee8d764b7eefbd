"""The plain way to solve a matrix: SciPy's HiGHS, checked, with exact fractions behind it."""

from fractions import Fraction

import numpy as np

from payoffs.contest import Floats
from solver.matrix.certificate import TILTS, MatrixSolution, certify, swept
from solver.matrix.exact import solve_exactly

_TIGHT = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


def solve_by_highs(payoffs: Floats) -> MatrixSolution:
    """The certified value, with mixes that are optimal but not yet the tie rule's."""
    return _saddle_point(payoffs) or _linear_program(payoffs) or _fractions(payoffs)


def preferred_mix(payoffs: Floats, value: float, slack: float, mix: Floats) -> Floats:
    """The tie rule for the rows, given one optimal `mix`. For the columns, pass -M.T and -value.

    `slack` is how far short of the value still counts as optimal.
    """
    gains = payoffs - value
    means = gains.mean(axis=1)
    optimal = gains.min(axis=1) >= -slack
    if optimal.any():
        return _single(int(np.argmax(optimal & (means >= means[optimal].max() - slack))), len(mix))
    _, distinct = np.unique(gains, axis=0, return_index=True)  # the first of any twins
    for tilt in TILTS:
        tilted = np.zeros(len(mix))
        tilted[distinct] = solve_by_highs((gains + tilt * means[:, None])[distinct]).row_mix
        if (tilted @ gains).min() >= -slack:
            return tilted
    return mix


def _single(move: int, count: int) -> Floats:
    mix = np.zeros(count)
    mix[move] = 1.0
    return mix


def _saddle_point(payoffs: Floats) -> MatrixSolution | None:
    row, column = int(payoffs.min(axis=1).argmax()), int(payoffs.max(axis=0).argmin())
    if payoffs[row].min() < payoffs[:, column].max():
        return None
    return certify(payoffs, _single(row, payoffs.shape[0]), _single(column, payoffs.shape[1]))


def _linear_program(payoffs: Floats) -> MatrixSolution | None:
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
        options=_TIGHT,
    )
    if not found.success:
        return None
    return certify(payoffs, swept(found.x[:rows]), swept(-found.ineqlin.marginals))


def _fractions(payoffs: Floats) -> MatrixSolution:
    exact = solve_exactly([[Fraction(payoff) for payoff in row] for row in payoffs.tolist()])
    mixes = (swept(np.array(mix, dtype=float)) for mix in (exact.row_mix, exact.column_mix))
    solution = certify(payoffs, *mixes)
    assert solution, "rounding an exact answer moves the gap by less than the tolerance"
    return solution
