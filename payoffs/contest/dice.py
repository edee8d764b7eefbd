"""Six-sided dice: their exact odds, and where rolls come from."""

import random
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from payoffs.contest.contest import Side
from payoffs.text.errors import OptionName, SizeupError
from payoffs.text.spelling import quote, tidy, whole

MOST_SEED = 10**17


@cache
def ways(dice: int) -> Mapping[int, int]:
    """For each total, how many of the 6 ** dice throws give it."""
    if dice == 0:
        return {0: 1}
    totals: Counter[int] = Counter()
    for total, count in ways(dice - 1).items():
        totals.update({total + face: count for face in range(1, 7)})
    return dict(totals)


class Roll(NamedTuple):
    """A roll that the rules call for."""

    side: Side
    dice: int
    purpose: str  # "to hit"
    who: str = ""  # his name, on a side of several
    modifier: int | None = None  # to his skill, or the DM
    succeeds: range | None = None  # the totals that do; None if it cannot fail, as for damage
    why: str = ""  # what an effect or a condition does to the modifier: "-4 under gouge"
    margin_counts: bool = False  # whether it matters by how much it succeeds
    verdicts: tuple[str, str] = ("Success", "Failure")  # what the table calls the two

    @property
    def needs(self) -> str:
        """`13 or less`, or `9 or more`; empty unless the total decides."""
        good = self.succeeds
        if not good or len(good) > 5 * self.dice:
            return ""
        return f"{good[-1]} or less" if good[0] == self.dice else f"{good[0]} or more"

    def read(self, total: object) -> int:
        """Check a total that someone rolled at the table."""
        return whole(total, f"a roll of {self.dice}d6 {self.purpose}", self.dice, 6 * self.dice)


Dice: TypeAlias = Callable[[Roll], int]
"""Whatever answers a call for a roll: chance, a list, or a GM at a prompt."""


def thrown(rng: random.Random) -> Dice:
    """Dice that chance answers."""
    return lambda roll: sum(int(rng.random() * 6) + 1 for _ in range(roll.dice))


def totals_in(text: str) -> list[str]:
    """The rolls in `7 14` or `7, 14`."""
    return text.replace(",", " ").split()


class Unnoted(int):
    """A roll of which only the range is known. It counts as the lowest, and is told as `3-13`."""

    highest: int

    def __str__(self) -> str:
        return f"{int(self)}-{self.highest}"


class Given:
    """Rolls already made, handed out in order.

    With `ranges`, `3-13` stands for a roll whose total nobody noted, since all of those are alike.
    """

    def __init__(self, totals: Sequence[object], ranges: bool = False) -> None:
        self._totals, self._ranges = totals, ranges
        self.read: list[int | str] = []

    def __call__(self, roll: Roll) -> int:
        if len(self.read) == len(self._totals):
            whose = f"{roll.who}'s" if roll.who else ("your", "the foe's")[roll.side]
            raise SizeupError(f"too few rolls: next comes {whose} {roll.dice}d6 {roll.purpose}.")
        given = self._totals[len(self.read)]
        span = self._ranges and re.fullmatch(r"(\d+) ?- ?(\d+)", tidy(str(given)))
        totals = sorted(map(roll.read, span.groups() if span else [given]))
        low, high, good = totals[0], totals[-1], roll.succeeds or ()
        if (low in good) != (high in good):
            raise SizeupError(f"{quote(given)} could succeed or fail: it needs {roll.needs}.")
        if low == high:
            self.read.append(low)
            return low
        unnoted = Unnoted(low)
        unnoted.highest = high
        self.read.append(str(unnoted))
        return unnoted

    def finish(self) -> None:
        """Refuse any rolls that were left over."""
        if len(self.read) < len(self._totals):
            raise SizeupError(
                f"too many rolls: this turn takes {len(self.read)}, not {len(self._totals)}."
            )


def read_seed(seed: object) -> int | None:
    """A seed as the user gave it, checked."""
    return None if seed is None else whole(seed, OptionName("seed"), -MOST_SEED, MOST_SEED)
