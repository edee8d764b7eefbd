"""What makes an answer right, whichever method found it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.tolerances import DUST, EPSILON, MOST_EXACT_CELLS, allowed_gap, slack_for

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


def is_sharp(payoffs: Floats, solution: MatrixSolution) -> bool:
    """Whether to stop at a certified answer, which one dreadful move can make too easy to get."""
    return solution.gap <= 3 * tie_slack(payoffs, solution) or payoffs.size > MOST_EXACT_CELLS


def swept(weights: Floats) -> Floats:
    """A solver's weights as a mix: no dust, no -0.0, and a sum of 1."""
    kept = np.where(weights > DUST * weights.sum(), weights, 0.0)
    return np.asarray(kept / kept.sum())


def _size_in_play(payoffs: Floats, row_mix: Floats, column_mix: Floats) -> float:
    """The expected size of the payoff, whatever its sign."""
    return float(row_mix @ np.abs(payoffs) @ column_mix)
