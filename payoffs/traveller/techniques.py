"""Blows, grapples, defences and escapes, and how a campaign writes them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from payoffs.text.errors import SizeupError
from payoffs.text.sections import Reader, Section, words
from payoffs.text.spelling import fold, look_up, quote, share, yes
from payoffs.traveller.rules import AMOUNT, DICE, MODIFIER, PEN, TravellerRules

STAND_UP, WAIT, COIN = "Stand Up", "Wait", "Coin"
TRY = "try"
FLEE, DRAW, SHOOT, DISARM = "Try to Flee", "Try to Draw", "Try to Shoot", "Disarm"
PISTOL = "pistol"
NEVER = "--"


class Technique(NamedTuple):
    name: str
    kind: str  # blow, grapple, defence or escape; in a scene, try
    df: int = 0
    bonus: int = 0  # Atk, Def or Esc
    bal: int = 0  # imbalance to its user: Bal or DBal
    abal: int = 0  # imbalance to the attacker, from a defence
    pen: int = 0
    dv: int = 0
    points: int = 0  # of damage, added to the dice
    share: float = 0.0  # of the damage, that gets past a defence which succeeds
    stand: str = "Normal"  # where it lands on a standing fighter, or NEVER
    prone: str = "Normal"
    knockdown: bool = False  # these three befall the other fighter, when it works
    imbalance: int = 0
    hold: bool = False
    needs: str = ""  # a pistol, or the name of a weapon
    common: bool = False  # everyone knows it, whatever his art
    note: str = ""
    ruled: tuple[tuple[str, str], ...] = ()  # each field that a rule sets, with that rule
    disarm: bool = False  # the other fighter drops what he holds, when it works

    @property
    def attacks(self) -> bool:
        return self.kind in ("blow", "grapple")

    @property
    def only_disarms(self) -> bool:
        does_more = self.dv or self.points or self.knockdown or self.imbalance or self.hold
        return self.disarm and self.attacks and not does_more

    def location(self, prone: bool) -> str:
        return self.prone if prone else self.stand

    def under(self, rules: TravellerRules) -> Technique:
        values: dict[str, Any] = {field: rules.value(rule) for field, rule in self.ruled}
        return self._replace(**values)


# A move, to the solver, is a technique's name or one of these, which leave nothing to choose.
FILLERS = {
    STAND_UP: Technique(STAND_UP, "escape", common=True),
    WAIT: Technique(WAIT, "wait"),
    COIN: Technique(COIN, "wait"),
}


def scene_moves(rules: TravellerRules, known: Mapping[str, Technique]) -> dict[str, Technique]:
    """The known moves with the scene's. A campaign's own Disarm keeps its figures.

    The page tells both scenes but gives no figures, so all of these are our ruling.
    """
    if rules.scene == "off":
        return dict(known)
    attempt = Technique(FLEE, TRY, rules.try_penalty, bal=rules.try_bal, common=True, note="ours")
    shot = attempt._replace(name=SHOOT, pen=rules.pistol_pen, dv=rules.pistol_dv, needs=PISTOL)
    tries = [attempt] if rules.scene == "flee" else [attempt._replace(name=DRAW), shot]
    ours = Technique(
        DISARM, "grapple", rules.disarm_df, rules.disarm_atk, bal=1, common=True, note="ours"
    )
    disarm = next((move for move in known.values() if fold(move.name) == fold(DISARM)), ours)
    first = {move.name: move for move in tries}  # of equally good moves, he should try
    return first | dict(known) | first | {disarm.name: disarm._replace(disarm=True)}


# In a campaign


class _Column(NamedTuple):
    field: str
    read: Reader[object]
    rules: tuple[str, ...] = ()  # that it may name in place of a number


def _location(value: object, key: str) -> str:
    said = words(value, key)
    if fold(said) in ("-", "no", "false", "never", "none"):
        return NEVER
    return "Normal" if fold(said) in ("yes", "true") else said


_ALL = {
    "df": _Column("df", MODIFIER),
    "knockdown": _Column("knockdown", yes),
    "imbalance": _Column("imbalance", AMOUNT, ("feint-imbalance",)),
    "hold": _Column("hold", yes),
    "disarm": _Column("disarm", yes),
    "needs": _Column("needs", words),
    "common": _Column("common", yes),
    "note": _Column("note", words),
}
_ATTACK = {
    "pen": _Column("pen", PEN, ("pistol-pen",)),
    "dv": _Column("dv", DICE, ("pistol-dv",)),
    "points": _Column("points", AMOUNT, ("slap-damage",)),
    "atk": _Column("bonus", MODIFIER, ("feint-atk", "gutshot-atk")),
    "bal": _Column("bal", AMOUNT),
    "stand": _Column("stand", _location),
    "prone": _Column("prone", _location),
}
_DEFENCE = {
    "def": _Column("bonus", MODIFIER),
    "dbal": _Column("bal", AMOUNT),
    "abal": _Column("abal", AMOUNT),
    "share": _Column("share", share, ("block-share", "catch-share", "push-share", "parry-share")),
}
_ESCAPE = {"esc": _Column("bonus", MODIFIER), "bal": _Column("bal", AMOUNT)}
COLUMNS = {"blow": _ATTACK, "grapple": _ATTACK, "defence": _DEFENCE, "escape": _ESCAPE}
TABLES = {
    "blows": "blow",
    "weapons": "blow",
    "grapples": "grapple",
    "defences": "defence",
    "escapes": "escape",
}


def read_techniques(sources: Iterable[Section], weapons: Mapping[str, str]) -> dict[str, Technique]:
    """Every technique by name. A later source changes only the columns that it gives."""
    found: dict[str, Technique] = {}
    for source in sources:
        for table, kind in TABLES.items():
            for name, section in source.section(table).sections():
                blank = Technique(name, kind, needs=name if table == "weapons" else "")
                base = found.get(fold(name), blank)
                with section.at():
                    if fold(name) in map(fold, FILLERS) or base.kind != kind:
                        raise SizeupError(f"another move is called {quote(name)}. Rename this one.")
                found[fold(name)] = _read(base, section, weapons)
    return {technique.name: technique for technique in found.values()}


def _read(base: Technique, section: Section, weapons: Mapping[str, str]) -> Technique:
    columns = COLUMNS[base.kind] | _ALL
    section.allow(columns)
    values: dict[str, Any] = {}
    ruled = dict(base.ruled)
    for key, value in section.values.items():
        column = columns[fold(key)]
        ruled.pop(column.field, None)
        if fold(str(value)) in column.rules:
            ruled[column.field] = fold(str(value))
        else:
            values[column.field] = section.get(fold(key), column.read)
    if "needs" in values:
        with section.at("needs"):
            values["needs"] = look_up(values["needs"], {PISTOL: PISTOL, **weapons}, "weapon")
    technique = base._replace(**values, ruled=tuple(ruled.items()))
    if technique.stand == technique.prone == NEVER:
        with section.at():
            raise SizeupError(f"stand and prone are both {NEVER}, so it could never be thrown.")
    return technique
