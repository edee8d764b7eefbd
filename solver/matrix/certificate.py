"""What makes an answer right, whichever method found it. Every tolerance is set here."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from payoffs.contest import Floats

Engine: TypeAlias = Literal["fast", "highs"]

TOLERANCE = 1e-9  # of the payoffs' range
EPSILON = 2.0**-52
ROUNDING = 16 * EPSILON  # of the payoffs' size
DUST = 1e-11  # a chance too small to be anything but rounding
TILTS = (1e-4, 1e-7, 1e-10)  # weights for play against a random foe, tried until one costs nothing


@dataclass(frozen=True, eq=False)
class MatrixSolution:
    """Best play in one matrix. `gap` is what both sides together could gain by changing mix."""

    value: float
    row_mix: Floats
    column_mix: Floats
    gap: float


def allowed_gap(low: float, high: float) -> float:
    """The largest gap that passes, for payoffs from `low` to `high`."""
    return max(TOLERANCE * (high - low), ROUNDING * max(abs(low), abs(high)))


def tie_slack(low: float, high: float) -> float:
    """How far short of the value a move may fall and still tie, so that the gap still passes.

    It stops growing with the range at 1, lest one dreadful move make all the others look alike.
    """
    return max(TOLERANCE * min(high - low, 1.0), ROUNDING * max(abs(low), abs(high))) / 3


def certify(payoffs: Floats, row_mix: Floats, column_mix: Floats) -> MatrixSolution | None:
    """The solution that these mixes make, or None if the matrix does not bear them out."""
    for mix in (row_mix, column_mix):
        if not (mix.min() >= 0 and abs(mix.sum() - 1) <= 1e-12):
            return None
    # Measured from a point near the value, the sums keep the digits in which payoffs differ.
    centre = float(row_mix @ payoffs @ column_mix)
    centred = payoffs - centre
    floor, ceiling = float((row_mix @ centred).min()), float((centred @ column_mix).max())
    if not ceiling - floor <= allowed_gap(payoffs.min(), payoffs.max()):
        return None
    value = centre + (floor + ceiling) / 2
    return MatrixSolution(value + 0.0, row_mix, column_mix, max(0.0, ceiling - floor))


def swept(weights: Floats) -> Floats:
    """A solver's weights as a mix: no dust, no -0.0, and a sum of 1."""
    kept = np.where(weights > DUST * weights.sum(), weights, 0.0)
    return np.asarray(kept / kept.sum())
