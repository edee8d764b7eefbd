"""The reference way to solve a matrix: SciPy's HiGHS, checked, with exact fractions behind it."""

from dataclasses import replace

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.tolerances import TILTS
from solver.matrix.certificate import MatrixSolution, certify, is_sharp, swept
from solver.matrix.rational import solve_in_fractions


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


def preferred_mix(payoffs: Floats, value: float, slack: float, mix: Floats, foe: Floats) -> Floats:
    """The tie rule for the rows, given an optimal `mix` and an optimal one of the `foe`'s.

    `slack` is how far short of the value still counts as optimal. For the columns, pass -M.T and
    -value.
    """
    gains = payoffs - value
    means = gains.mean(axis=1)
    optimal = gains.min(axis=1) >= -slack
    if optimal.any():
        return _single(int(np.argmax(optimal & (means >= means[optimal].max() - slack))), len(mix))
    # A move that loses to the foe's mix is out, even if a small share of it would cost little.
    sound = np.flatnonzero((gains @ foe >= -slack) | (mix > 0))
    distinct = sound[np.unique(gains[sound], axis=0, return_index=True)[1]]  # the first of twins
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
