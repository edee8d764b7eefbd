"""Maneuvers, the effects that they can carry, and the styles that name them."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass
from typing import Any

from payoffs.system.settings import MOST_TURNS, number
from payoffs.text.errors import SizeupError
from payoffs.text.sections import Reader
from payoffs.text.spelling import fold, listing, quote, tidy, whole, yes

HT_ONLY = "ht-only"
WHOLE_FIGHT = "fight"
_TERMS = ("cost", "open", "lasts")  # the keys of an effect that do nothing by themselves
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
    found = _PAIR.fullmatch(tidy(text))
    return Maneuver(int(found[1]), int(found[2]), fold(found[3] or "")) if found else None


def _lasts(value: object, key: str) -> int | str:
    if fold(str(value)) == WHOLE_FIGHT:
        return WHOLE_FIGHT
    try:
        return whole(value, key, 1, MOST_TURNS)
    except SizeupError:
        raise SizeupError(
            f'{key} must be from 1 to {MOST_TURNS} turns, or "fight", not {quote(value)}.'
        ) from None


EFFECT_KEYS: dict[str, Reader[object]] = {
    "cost": number(0, 40),
    "extra-damage": number(0, 400),
    "ht-only": yes,
    "open": yes,
    "accuracy": number(-40, 40),
    "pierce": number(0, 400),
    "soak": number(0, 400),
    "riposte": number(0, 400),
    "stagger": number(0, 40),
    "daze": number(0, 40),
    "disarm": yes,
    "lasts": _lasts,
}


@dataclass(frozen=True)
class Effect:
    """Something bought with tactical points. It changes this turn, or leaves a condition."""

    name: str
    cost: int
    extra_damage: int = 0
    ht_only: bool = False
    open: bool = True  # else only a named maneuver that carries it may use it
    _: KW_ONLY
    accuracy: int = 0
    pierce: int = 0
    soak: int = 0
    riposte: int = 0
    stagger: int = 0
    daze: int = 0
    disarm: bool = False
    lasts: int | str = 1  # turns, or "fight"

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", fold(self.name))
        if not re.fullmatch(r"\w[\w'-]*", self.name):
            raise SizeupError(f"an effect's name is letters and digits, not {quote(self.name)}.")
        for key, read in EFFECT_KEYS.items():
            field = key.replace("-", "_")
            object.__setattr__(self, field, read(getattr(self, field), key))
        if not self.does:
            keys = (key for key in EFFECT_KEYS if key not in _TERMS)
            raise SizeupError(f"{self.name} does nothing. Give it {listing(keys)}.")
        if self.lasts != 1 and not self.leaves_condition:
            raise SizeupError("lasts needs a condition: stagger, daze or disarm.")

    @property
    def does(self) -> dict[str, int]:
        """The keys that do something, with their values."""
        keys = (key for key in EFFECT_KEYS if key not in _TERMS)
        return {key: value for key in keys if (value := getattr(self, key.replace("-", "_")))}

    @property
    def leaves_condition(self) -> bool:
        return bool(self.stagger or self.daze or self.disarm)

    @property
    def text(self) -> str:
        """What it does, as `price` takes it: `daze=4,lasts=2`."""
        parts = [key if value is True else f"{key}={value}" for key, value in self.does.items()]
        return ",".join(parts + [f"lasts={self.lasts}"] * (self.lasts != 1))

    @property
    def facts(self) -> dict[str, object]:
        usual = ("name", "cost", "extra_damage", "ht_only", "open")
        return {key: getattr(self, key) for key in usual} | {"does": self.text}

    def without(self, keys: Collection[str]) -> Effect | None:
        """The same but for some keys. None if it would then do nothing."""
        kept: dict[str, Any] = {
            key.replace("-", "_"): value for key, value in self.does.items() if key not in keys
        }
        lasts = self.lasts if kept.keys() & {"stagger", "daze", "disarm"} else 1
        return Effect(self.name, self.cost, open=self.open, lasts=lasts, **kept) if kept else None


@dataclass(frozen=True)
class NamedManeuver:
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
