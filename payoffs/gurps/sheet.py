"""What a GURPS Character Sheet (.gcs) file says, in any of its versions from 2 on."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from payoffs.gurps.gear import weapon_of
from payoffs.gurps.rules import UNARMED, Levels
from payoffs.text.documents import parse_json
from payoffs.text.errors import SizeupError
from payoffs.text.numerals import as_float, numeral
from payoffs.text.spelling import SWITCHES, fold, plain, quote

NEWEST = 5
_DIFFICULTIES = {
    "e": "easy",
    "a": "average",
    "h": "hard",
    "vh": "hard",
    "w": "hard",  # a wildcard skill
}
# These carry the melee tag, but nobody fights a duel with them.
_NO_ARTS = {"shield", "fast-draw", "garrote", "cloak", "parry-missile-weapons"}
_TOO_OLD = "this sheet holds no computed levels. Open it in a current GCS and save it again."
_MOST_DISCOUNT = 0.8  # on an attribute's cost, for size or by a trait
_COMPARISONS: dict[str, Callable[[str, str], bool]] = {
    "is": operator.eq,
    "contains": operator.contains,
    "starts-with": str.startswith,
    "ends-with": str.endswith,
}
_NEGATIONS = {
    "is-not": "is",
    "does-not-contain": "contains",
    "does-not-start-with": "starts-with",
    "does-not-end-with": "ends-with",
}


class Skill(NamedTuple):
    """A skill that he has a level in."""

    name: str
    specialty: str
    difficulty: str
    level: int
    tactical: int
    is_art: bool
    optional_specialty: str = ""

    @property
    def title(self) -> str:
        return f"{self.name} ({self.specialty})" if self.specialty else self.name

    def __str__(self) -> str:
        return f"{self.title}, {self.difficulty} {self.level}"


class SheetAttack(NamedTuple):
    """One way to strike in melee."""

    source: str  # the trait, skill, spell or item that gives it
    usage: str
    level: int  # 0 if it has none
    damage: str
    skills: tuple[Skill, ...]  # those of his that it defaults to with no modifier
    natural: bool
    levels: Levels

    @property
    def title(self) -> str:
        if self.usage and (not self.source or fold(self.source) == "natural-attacks"):
            return self.usage
        if self.usage and fold(self.usage) != fold(self.source):
            return f"{self.source} ({self.usage})"
        return self.source or "an unnamed attack"

    @property
    def names(self) -> list[str]:
        """What it may be called by."""
        return [name for name in (self.title, self.usage, self.source) if name]

    @property
    def worth(self) -> int:
        """The damage of an all-out blow with it."""
        return self.art.tactical + (self.weapon or 0)

    @property
    def weapon(self) -> int | None:
        return weapon_of(self.damage)

    @property
    def art(self) -> Skill:
        """The attack as a skill: at its own level, and as hard as the best skill behind it."""
        best = max(self.skills, key=lambda skill: (skill.level, skill.tactical), default=None)
        difficulty = best.difficulty if best else "easy"
        tactical = self.levels.of(difficulty, self.level)
        return Skill(self.title, "", difficulty, self.level, tactical, True)


class GcsFile:
    """One sheet. A part that is missing, or of the wrong shape, reads as nothing."""

    def __init__(self, text: str, levels: Levels) -> None:
        self._top = top = _open(text)
        self._levels = levels
        self._check_figures(text)
        self.name = _text(_get(top, "profile", "name"))
        self.version = level_of(_get(top, "version"))
        found = filter(None, (_skill(row, levels) for row in _rows(_get(top, "skills"))))
        self.skills = sorted(found, key=lambda skill: (skill.tactical, skill.level), reverse=True)
        self.attacks = list(self._attacks())

    def value(self, attribute: str) -> object:
        """An attribute such as `ST`, as the file has it."""
        return _get(self._attribute(attribute), "calc", "value")

    def level(self, attribute: str) -> int:
        """The same as a whole number, or 0."""
        return level_of(self.value(attribute))

    @property
    def wounds(self) -> int:
        """The HP that he had lost when the sheet was saved."""
        points = self._attribute("hp")
        current = _get(points, "calc", "current")
        lost = 0 if current is None else self.level("hp") - level_of(current)
        return max(level_of(_get(points, "damage")), lost, 0)

    @property
    def armor(self) -> int:
        """The DR against all damage of the torso, or else of the place easiest to hit."""
        settings = _get(self._top, "settings")
        body = _get(settings, "body-type") or _get(settings, "hit-locations")
        torsos = [place for place in _locations(body) if fold(_text(_get(place, "id"))) == "torso"]
        places = torsos[:1] or _items(_get(body, "locations"))
        place = max(places, key=lambda each: level_of(_get(each, "hit-penalty")), default=None)
        dr = _get(place, "calc", "dr")
        return max(0, level_of(_get(dr, "all") if isinstance(dr, dict) else dr))

    def _attribute(self, key: str) -> object:
        return _row_with(_get(self._top, "attributes"), "attr-id", key)

    def _check_figures(self, text: str) -> None:
        """Refuse computed figures that the sheet's own inputs cannot give.

        GCS works them out afresh when it opens a file, so a converter can leave them wrong.
        """
        by_trait = re.search(r'(?i)"cost_reduction"', text)
        may_be_large = level_of(_get(self._top, "profile", "sm")) > 0 or '"sm"' in text
        for attribute in _items(_get(self._top, "attributes")):
            key = _text(_get(attribute, "attr-id"))
            rule = _row_with(_get(self._top, "settings", "attributes"), "id", key)
            raised = _number(_get(attribute, "adj")) or 0
            each, paid = _number(_get(rule, "cost-per-point")), _get(attribute, "calc", "points")
            if (points := _number(paid)) is None or (raised and each is None):
                continue
            full = raised * (each or 0)
            by_size = may_be_large and _get(rule, "cost-adj-percent-per-sm")
            least, most = sorted(
                [full, full * (1 - _MOST_DISCOUNT) if by_trait or by_size else full]
            )
            if not least - 1 < points < most + 1:
                raise SizeupError(
                    f"its figures are out of date: {key.upper()} {raised:+g} cannot cost"
                    f" {points:g} points. Open it in GCS and save it again."
                )

    def _attacks(self) -> Iterator[SheetAttack]:
        for part in ("traits", "advantages", "skills", "spells", "equipment"):
            for row in _rows(_get(self._top, part), _carried if part == "equipment" else _enabled):
                for weapon in filter(_is_melee, _items(_get(row, "weapons"))):
                    yield SheetAttack(
                        _filled(_get(row, "name") or _get(row, "description"), row),
                        _filled(_get(weapon, "usage"), row),
                        max(0, level_of(_get(weapon, "calc", "level"))),
                        _text(_get(weapon, "calc", "damage")),
                        tuple(self._defaults(weapon, row)),
                        part in ("traits", "advantages"),
                        self._levels,
                    )

    def _defaults(self, weapon: object, row: object) -> Iterator[Skill]:
        """His skills that a weapon defaults to with no modifier."""
        for default in _items(_get(weapon, "defaults")):
            name, specialty = _get(default, "name"), _get(default, "specialization")
            kind = fold(_text(_get(default, "type")))
            if not name or kind not in ("skill", "") or level_of(_get(default, "modifier")):
                continue
            for skill in self.skills:
                specialties = [each for each in (skill.specialty, skill.optional_specialty) if each]
                if _fits(name, [skill.name], row) and _fits(specialty, specialties or [""], row):
                    yield skill


def _fits(wanted: object, names: Sequence[str], row: object) -> bool:
    """Whether one of the names is as a default asks, by plain text or `{compare, qualifier}`."""
    if isinstance(wanted, dict):
        compare, text = fold(_text(_get(wanted, "compare"))), _get(wanted, "qualifier")
    else:
        compare, text = "is" if _text(wanted) else "any", wanted
    if (test := _COMPARISONS.get(_NEGATIONS.get(compare, compare))) is None:
        return True
    found = any(test(fold(name), fold(_filled(text, row))) for name in names)
    return not found if compare in _NEGATIONS else found


def _row_with(rows: object, key: str, value: str) -> object:
    """The first of the rows that has this value under this key, or None."""
    return next((row for row in _items(rows) if fold(_text(_get(row, key))) == fold(value)), None)


def _number(value: object) -> float | None:
    said = numeral(str(value))
    return None if said is None else as_float(said)


def level_of(value: object) -> int:
    """A level, rounded down as GURPS does; 0 for anything else, such as an unusable skill's."""
    number = _number(value) or 0
    return int(number) if abs(number) <= 10**9 else 0


def _open(text: str) -> object:
    """The parsed file, if it is a character sheet with computed levels."""
    if text.lstrip().startswith("<") and "<character" in text:
        raise SizeupError(_TOO_OLD)
    if text.strip() and not text.lstrip().startswith(("{", "//")):
        raise SizeupError("this is not a GCS character sheet.")
    sheet = parse_json(text)
    kind = fold(_text(_get(sheet, "type")))  # version 5 has none
    if kind not in ("", "character"):
        raise SizeupError(f"this is a GCS {quote(kind)} file, not a character sheet.")
    attributes = _items(_get(sheet, "attributes"))
    if not any(_get(attribute, "calc") for attribute in attributes):
        old = kind or attributes
        raise SizeupError(_TOO_OLD if old else "this is not a GCS character sheet.")
    return sheet


def _skill(row: object, levels: Levels) -> Skill | None:
    # A technique's difficulty is a bare letter, with no attribute before it.
    _, _, letters = _text(_get(row, "difficulty")).partition("/")
    name, level = _text(_get(row, "name")), level_of(_get(row, "calc", "level"))
    if not name or fold(letters) not in _DIFFICULTIES or level < 1:
        return None
    tags = [*_items(_get(row, "tags")), *_items(_get(row, "categories"))]
    melee = any("melee-combat" in fold(_text(tag)) for tag in tags)
    family = fold(name.partition("(")[0])
    is_art = family in UNARMED or (melee and family not in _NO_ARTS)
    specialty, difficulty = _filled(_get(row, "specialization"), row), _DIFFICULTIES[fold(letters)]
    tactical = levels.of(difficulty, level)
    optional = _filled(_get(row, "optional-specialization"), row)
    return Skill(_filled(name, row), specialty, difficulty, level, tactical, is_art, optional)


def _is_melee(weapon: object) -> bool:
    # Before version 5 a weapon has a type. Since, its id starts with w, or with W if ranged.
    kind = fold(_text(_get(weapon, "type")))
    melee = kind == "melee-weapon" if kind else _text(_get(weapon, "id")).startswith("w")
    return melee and not _is_set(weapon, "hide")


def _enabled(row: object) -> bool:
    return not _is_set(row, "disabled")


def _carried(row: object) -> bool:
    # GCS leaves out a quantity of 0, and before version 5 that of any container.
    if (quantity := _get(row, "quantity")) is None:
        return _is_set(row, "equipped") and bool(_get(row, "children"))
    return _is_set(row, "equipped") and (_number(quantity) or 0) > 0


def _is_set(row: object, key: str) -> bool:
    return SWITCHES.get(fold(_get(row, key)), False)


def _rows(rows: object, counts: Callable[[object], bool] = bool) -> Iterator[object]:
    """The rows that count, and theirs. A container that does not takes its contents with it."""
    for row in filter(counts, _items(rows)):
        yield row
        yield from _rows(_get(row, "children"), counts)


def _locations(body: object) -> Iterator[object]:
    for place in _items(_get(body, "locations")):
        yield place
        yield from _locations(_get(place, "sub-table"))


def _filled(value: object, row: object) -> str:
    """Text with each `@blank@` filled in."""
    return re.sub(
        "@([^@]+)@",
        lambda blank: _text(_get(row, "replacements", fold(blank[1]))) or blank[0],
        _text(value),
    )


def _get(table: object, *keys: str) -> object:
    """What lies under these keys, in any letter case; None if anything on the way is amiss."""
    for key in keys:
        if not isinstance(table, dict):
            return None
        if key not in table:
            key = next((spelled for spelled in table if fold(spelled) == key), key)
        table = table.get(key)
    return table


def _items(value: object) -> list[object]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _text(value: object) -> str:
    return plain(str(value)) if isinstance(value, str | int) else ""
