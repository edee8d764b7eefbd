"""Maneuvers, and the styles that name them."""

from __future__ import annotations

import re
from dataclasses import dataclass

from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, quote, tidy

_PAIR = re.compile(r"([0-9]{1,3})\s*/\s*([0-9]{1,3})(?:\s*\+\s*(\S.*))?")


@dataclass(frozen=True)
class Maneuver:
    """What goes on the slip: points on attack, points on defense, and at most one effect."""

    attack: int
    defense: int
    effect: str = ""

    def __str__(self) -> str:
        return f"{self.attack}/{self.defense}" + (f"+{self.effect}" if self.effect else "")

    def __repr__(self) -> str:
        effect = f", {self.effect!r}" if self.effect else ""
        return f"Maneuver({self.attack}, {self.defense}{effect})"

    @staticmethod
    def parse(text: str) -> Maneuver:
        """Read `4/2` or `3/0+ht-only`."""
        if found := read_pair(text):
            return found
        raise SizeupError(f"{quote(text)} is no maneuver. Write attack/defense, such as 4/2.")


def read_pair(text: str) -> Maneuver | None:
    """The maneuver that some text spells out in figures; None if it does not."""
    found = _PAIR.fullmatch(tidy(text))
    return Maneuver(int(found[1]), int(found[2]), fold(found[3] or "")) if found else None


@dataclass(frozen=True)
class NamedManeuver:
    """A maneuver that a style teaches."""

    name: str
    maneuver: Maneuver
    skill: int = 0  # the least skill that may use it
    note: str = ""


@dataclass(frozen=True)
class Style:
    """A martial art: how hard it is to learn, and its names for maneuvers."""

    name: str
    difficulty: str
    maneuvers: tuple[NamedManeuver, ...] = ()
    note: str = ""
