"""Whole commands on a fight of 1,036,000 positions, against `sizeup advise masque louie`."""

from collections.abc import Iterator

from benchmarks.commands import COMPILE_DUELS, over_advise
from benchmarks.measuring import Ratio, python

_FIGHT = "'hard 16' 'hard 15 st 14' --rule ht-only=3 --rule bank=next-turn"


def measure() -> Iterator[Ratio]:
    python(COMPILE_DUELS)
    names = "advise", "verify", "dominated"
    return over_advise({f"`{name}`": f"{name} {_FIGHT}" for name in names})
