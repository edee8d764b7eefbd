"""The tie rule: of all the ways to play that are equally good, the one that a player would want.

A single move comes before a mix. Among moves, or else mixes, the best against a foe who picks at
random comes first, and then the earlier move.

Each function takes matrices as one side has them: his own moves are the rows, and more is better.
For the columns of M, pass -M.T. `solver/kernels/tie_rule.py` is the same rule, compiled.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

TIE = 1e-9
"""Scores that differ by no more than this are equal. A long contest has a closer one of its own."""

Numbers: TypeAlias = NDArray[Any]
"""Floats, or exact fractions."""
Places: TypeAlias = NDArray[np.integer[Any]]


def best(merits: Sequence[Numbers], tie: float = TIE) -> Places:
    """The place, along the last axis, that is best by the first merit, then by the next, and so on.

    Of those that tie on every merit, it is the earliest.

    >>> int(best([np.array([1.0, 2.0, 2.0, 2.0]), np.array([9.0, 3.0, 4.0, 4.0])]))
    2
    """
    first, *others = merits
    level = first >= first.max(axis=-1, keepdims=True) - tie
    for merit in others:
        left = np.where(level, merit, -np.inf)
        level = left >= left.max(axis=-1, keepdims=True) - tie
    places: Places = level.argmax(axis=-1)
    return places


def best_replies(own: Numbers, tie: float = TIE) -> Places:
    """For one who has the look: his row against each column. `own` is a matrix, or a stack.

    >>> best_replies(np.array([[0.7, 0.1], [0.7, 0.3], [0.2, 0.6]])).tolist()
    [1, 2]
    """
    return best([own.swapaxes(-1, -2), own.mean(axis=-1)[..., None, :]], tie)


def safest_move(own: Numbers, tie: float = TIE) -> Places:
    """For one who is seen: the row whose worst case is best. `own` is a matrix, or a stack."""
    return best([own.min(axis=-1), own.mean(axis=-1)], tie)


def optimal_move(gains: Numbers, tie: float = TIE) -> Places:
    """The row that is optimal with no mixing, or -1 if there is none.

    `gains` is a matrix, or a stack, less its value.
    """
    optimal = gains.min(axis=-1) >= -tie
    move = best([np.where(optimal, gains.mean(axis=-1), -np.inf)], tie)
    return np.where(optimal.any(axis=-1), move, -1)


def preferred_mix(
    gains: Numbers,
    mix: Numbers,
    foe_mix: Numbers,
    tie: float,
    tilts: Iterable[Any],
    solve: Callable[[Numbers, Numbers], Numbers],
) -> Numbers:
    """The rows' play, given a matrix less its value and any optimal mix for each side.

    Each row gets a bonus for its mean, times a tilt, and `solve(matrix, guess)` finds the rows' mix
    again. A small enough tilt decides only among optimal mixes, so the `tilts` are tried in turn.
    """
    chosen = np.zeros_like(mix)
    if (move := optimal_move(gains, tie)) >= 0:
        chosen[move] = 1
        return chosen
    # A move that loses to the foe's mix is out, even if a small share of it would cost little.
    sound = np.flatnonzero((_against(gains, foe_mix) >= -tie) | (mix > 0))
    first_of_twins: dict[tuple[Any, ...], int] = {}
    for row in sound.tolist():
        first_of_twins.setdefault(tuple(gains[row]), row)
    rows = list(first_of_twins.values())
    means = gains[rows].mean(axis=1, keepdims=True)
    for tilt in tilts:
        chosen[rows] = solve(gains[rows] + tilt * means, mix[rows])
        if _against(gains.T, chosen).min() >= -tie:
            return chosen
    return mix


def _against(matrix: Numbers, mix: Numbers) -> Numbers:
    """What each row brings against a mix of the columns."""
    played = np.flatnonzero(mix)  # a product of fractions is slow, even with 0
    scores: Numbers = matrix[:, played] @ mix[played]
    return scores
