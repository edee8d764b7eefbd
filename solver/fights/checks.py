"""The parts that every check of an answer shares: how many dice, their luck, and Nashpy."""

import math

import numpy as np

from payoffs.contest.contest import Floats, Position, Side
from payoffs.text.errors import SizeupError
from solver.engine.backward_induction import Solved
from solver.engine.odds import Odds
from solver.fights.solution import odds_by_ending
from solver.matrix.zero_sum import to_nashpy

TOLERANCE = 1e-6
_FALSE_ALARM = 1e-5  # the chance that right odds fail the dice check
_MOST_FIGHTS = 20_000
_MOST_PLAYS = 120_000  # keeps the dice check to a few seconds when fights are long
_FIVE_MINUTES = 15_000_000  # plays


def fights_to_roll(fights: int | None, plays: float, no_limit: bool) -> int:
    """As many as were asked for, or a few seconds' worth, if each takes so many `plays`."""
    if fights and fights > (most := int(_FIVE_MINUTES / plays)) and not no_limit:
        raise SizeupError(
            f"{fights:,} fights would take over five minutes."
            f" Roll {most:,} at most, or go on with --no-limit."
        )
    return fights or max(100, min(_MOST_FIGHTS, int(_MOST_PLAYS / plays)))


def luck(odds: Odds, fights: int) -> float:
    """Bernstein's bound on a mean of fights. Unlike a normal one, it holds for rare upsets."""
    worths = np.array([ending.worth for ending in odds.contest.endings])
    variance = sum(chance * (end.worth - odds.score) ** 2 for end, chance in odds_by_ending(odds))
    surprise = math.log(2 / _FALSE_ALARM) / fights
    return math.sqrt(2 * variance * surprise) + 2 * float(np.ptp(worths)) * surprise / 3 + TOLERANCE


def by_nashpy(solved: Solved, position: Position) -> float:
    """With the look, the first mover picks among the one-line games that his moves leave."""
    matrix, sees = solved.matrix(position), solved.contest.turns[position.phase].sees
    if sees is Side.YOU:
        return _value(matrix[:, [matrix.max(axis=0).argmin()]])
    if sees is Side.FOE:
        return _value(matrix[[matrix.min(axis=1).argmax()]])
    return _value(matrix)


def _value(matrix: Floats) -> float:
    # Nashpy's tolerances are absolute, so give it payoffs that span 0 to 1.
    rows, columns = to_nashpy((matrix - matrix.min()) / (np.ptp(matrix) or 1)).linear_program()
    return float((rows / rows.sum()) @ matrix @ (columns / columns.sum()))
