"""Damage dice, as a sheet or a stat block gives them, turned into a fighter's weapon."""

import re

from payoffs.notation.fighter_text import DAMAGE, DICE
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import quote, tidy

_ROLL = re.compile(rf"(?<![\w.]){DICE}", re.IGNORECASE)


def weapon_of(damage: str) -> int | None:
    """The mean of the first dice, rounded down, less 1. None for words with no dice.

    >>> [weapon_of(damage) for damage in ("1d-2 cr", "1d+3", "2d+1 cut", "6dx2(2) cr", "HT-3 aff")]
    [0, 5, 7, 41, None]
    """
    if not (roll := _ROLL.search(tidy(damage))):
        return None
    adds = int(re.sub(r"\s", "", roll["adds"] or "0"))
    doubled = (int(roll["dice"]) * (int(roll["sides"] or 6) + 1) + 2 * adds) * int(
        roll["times"] or 1
    )
    return max(0, doubled // 2 - 1)


def typed_weapon(said: object) -> object:
    """A number stays as it is. A sheet's dice may run on, but typed ones must all be read."""
    if (weapon := weapon_of(str(said))) is None:
        return said
    if not re.fullmatch(DAMAGE, tidy(str(said)), re.IGNORECASE):
        raise SizeupError(f"weapon is a number or one roll, such as 2d+1, not {quote(said)}.")
    return weapon
