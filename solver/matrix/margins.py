"""How much one move must beat another by, to dominate it."""

from typing import NamedTuple

from solver.matrix.certificate import ROUNDING, TOLERANCE

# Weights for what a mix gains on average against what it loses at worst, tried in turn.
TRADE_OFFS = (1e-1, 1e-4, 1e-7, 1e-10, 1e-13)


class Margins(NamedTuple):
    level: float  # a loss no larger than this is no loss
    better: float  # a gain must be larger than this


def margins(size: float, scale: float | None = None) -> Margins:
    """1e-12 and 1e-9 of the `scale`, or rounding error at the payoffs' `size` if that is more.

    The scale is 1 unless given, or unless all the payoffs are tiny.
    """
    scale = min(1.0, 1e3 * size) if scale is None else scale
    level = max(1e-3 * TOLERANCE * scale, ROUNDING * size)
    return Margins(level, max(TOLERANCE * scale, 4 * level))
