"""The effects that a maneuver can carry, and the conditions that they leave.

To add a key, give `Effect` a field with `_key`, and use it in `blow`, in `turn.py`. There it may be
an array, so put it in no `if`, and clamp it with `np.maximum`. Campaigns, `price`, the tables, the
search and the commentary all follow. Only a key that acts outside `blow`, as `riposte` and
`stagger` do, must be taught to the search as well, in `packed.py`.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from typing import Any, NamedTuple

from payoffs.system.settings import MOST_TURNS, NOTHING, number
from payoffs.text.errors import Message, OptionName, SizeupError, within
from payoffs.text.sections import Reader, Section
from payoffs.text.spelling import counted, fold, listing, look_up, quote, tidy, whole, yes

HT_ONLY = "ht-only"
WHOLE_FIGHT = "fight"


def _key(read: Reader[object], says: str, *, condition: bool = False, bodily: bool = False) -> Any:
    """A field of Effect that does something.

    `says` is what it does, said to YOU, with {} for its value. A `condition` stays on the victim.
    What is `bodily` means nothing in a contest where nobody is wounded.
    """
    about = {"read": read, "says": says, "condition": condition, "bodily": bodily}
    return field(default=False if read is yes else 0, metadata=about)


def _lasts(value: object, key: object) -> int | str:
    if fold(str(value)) == WHOLE_FIGHT:
        return WHOLE_FIGHT
    try:
        return whole(value, str(key), 1, MOST_TURNS)
    except SizeupError:
        raise SizeupError(
            f'{key} must be from 1 to {MOST_TURNS} turns, or "fight", not {quote(value)}.'
        ) from None


@dataclass(frozen=True)
class Effect:
    """Something bought with tactical points. It changes this turn, or leaves a condition."""

    name: str
    cost: int = field(metadata={"read": number(0, 40)})
    extra_damage: int = _key(number(0, 400), "adds {} to a hit")
    ht_only: bool = _key(yes, "sends a hit to his HT alone", bodily=True)
    # Unless it is open, only a named maneuver that carries it may use it.
    open: bool = field(default=True, metadata={"read": yes})
    _: KW_ONLY
    accuracy: int = _key(number(-40, 40), "gives {:+} to your roll")
    pierce: int = _key(number(0, 400), "gets past up to {} of his armor")
    soak: int = _key(number(0, 400), "gives you {} more armor this turn")
    riposte: int = _key(number(0, 400), "does {} to a foe who misses you")
    stagger: int = _key(number(0, 40), "tactical level -{}", condition=True)
    daze: int = _key(number(0, 40), "skill -{}", condition=True)
    disarm: bool = _key(yes, "no weapon", condition=True, bodily=True)
    # How long the condition lasts: so many turns, or "fight".
    lasts: int | str = field(default=1, metadata={"read": _lasts})

    def __post_init__(self) -> None:
        if not (self.name or self.cost or self.does):
            return  # this is NO_EFFECT
        object.__setattr__(self, "name", fold(self.name))
        if not re.fullmatch(r"\w[\w'-]*", self.name):
            raise SizeupError(f"an effect's name is letters and digits, not {quote(self.name)}.")
        for key, read in EFFECT_KEYS.items():
            object.__setattr__(self, _FIELDS[key].name, read(self.value(key), key))
        if not self.does:
            raise SizeupError(f"{self.name} does nothing. Give it {listing(ACTING_KEYS)}.")
        if self.lasts != 1 and not self.leaves_condition:
            raise SizeupError(f"lasts needs a condition: {listing(CONDITION_KEYS)}.")

    def value(self, key: str) -> Any:
        """The value of a key, spelled as in a campaign: `extra-damage`."""
        return getattr(self, _FIELDS[key].name)

    @property
    def does(self) -> dict[str, int]:
        """The keys that do something, with their values."""
        return {key: self.value(key) for key in ACTING_KEYS if self.value(key)}

    @property
    def leaves_condition(self) -> bool:
        return any(self.value(key) for key in CONDITION_KEYS)

    def phrases(self, *, of_condition: bool) -> list[str]:
        """What it does at once, or else what its condition does: a phrase for each key."""
        return [
            _FIELDS[key].metadata["says"].format(value)
            for key, value in self.does.items()
            if (key in CONDITION_KEYS) == of_condition
        ]

    @property
    def text(self) -> str:
        """What it does, as `price` takes it: `daze=4,lasts=2`."""
        parts = [key if value is True else f"{key}={value}" for key, value in self.does.items()]
        if self.lasts != 1:
            parts.append(f"lasts={self.lasts}")
        return ",".join(parts)

    @property
    def facts(self) -> dict[str, object]:
        """Its figures for JSON."""
        usual = ("name", "cost", "extra_damage", "ht_only", "open")
        return {key: getattr(self, key) for key in usual} | {"does": self.text}

    def without(self, keys: Collection[str]) -> Effect | None:
        """The same but for some keys. None if it would then do nothing."""
        kept = [key for key in self.does if key not in keys]
        if not kept:
            return None
        lasts = self.lasts if any(key in CONDITION_KEYS for key in kept) else 1
        values = {_FIELDS[key].name: self.value(key) for key in kept}
        return Effect(self.name, self.cost, open=self.open, lasts=lasts, **values)


_FIELDS = {fold(each.name): each for each in fields(Effect) if each.metadata}
EFFECT_KEYS: dict[str, Reader[object]] = {key: f.metadata["read"] for key, f in _FIELDS.items()}
ACTING_KEYS = [key for key, each in _FIELDS.items() if "says" in each.metadata]
SWITCH_KEYS = [key for key, read in EFFECT_KEYS.items() if read is yes]
CONDITION_KEYS = [key for key in ACTING_KEYS if _FIELDS[key].metadata["condition"]]
BODILY_KEYS = [key for key in ACTING_KEYS if _FIELDS[key].metadata["bodily"]]
NO_EFFECT = Effect("", 0)


# As people write them

# People also leave the sign out: "stagger 2".
_EQUALS = re.compile(r"\s*[=:]\s*|(?<=[a-z])\s+(?=[-+]?\d|fight\b)", re.IGNORECASE)


def read_effect(name: str, section: Section) -> Effect:
    """The effect in a campaign's table."""
    section.allow([*EFFECT_KEYS, "note"])
    given = [key for key in EFFECT_KEYS if key in section or key == "cost"]
    values = {key: section.get(key, EFFECT_KEYS[key]) for key in given}
    is_stray = "lasts" in values and not any(map(values.get, CONDITION_KEYS))
    with section.at("lasts") if is_stray else section.at():
        return _effect(name, values)


def made_up_effect(text: str) -> Effect:
    """The effect that text describes. It is free unless a cost is given, and named by its keys."""
    values: dict[str, object] = {}
    with within(f"effect {quote(text)}"):
        for part in filter(None, re.split(r"[\s,;]+", _EQUALS.sub("=", tidy(text)))):
            word, equals, value = part.partition("=")
            key = look_up(word, {key: key for key in EFFECT_KEYS}, "key")
            if key in values:
                raise SizeupError(f"{key} is given twice.")
            if not equals and key not in SWITCH_KEYS:
                raise SizeupError(f"{key} needs a value, as in {key}=2.")
            values[key] = EFFECT_KEYS[key](value if equals else True, key)
        words = (
            key if value is True else f"{key}-{str(value).replace('-', 'minus-')}"
            for key, value in values.items()
            if key not in ("cost", "open") and value
        )
        return _effect("-".join(words) or "it", {"cost": 0, **values})


def _effect(name: str, values: Mapping[str, Any]) -> Effect:
    return Effect(name, **{_FIELDS[key].name: value for key, value in values.items()})


# Conditions


class Condition(NamedTuple):
    """What a hit has left on its victim."""

    effect: Effect = NO_EFFECT
    turns_left: int | None = None  # counting this one; None if it never wears off

    @property
    def name(self) -> str:
        """Its effect's name; empty for no condition."""
        return self.effect.name

    @property
    def word(self) -> str:
        """As a position gives it: `none`, `stun`, or `gouge:2` with its turns left."""
        if self.turns_left is None or self.effect.lasts == 1:
            return self.name or "none"
        return f"{self.name}:{self.turns_left}"

    @property
    def penalty(self) -> str:
        """`skill -4 and no weapon`."""
        return listing(self.effect.phrases(of_condition=True), "and")

    @property
    def duration(self) -> str:
        if self.turns_left is None:
            return "the rest of the fight"
        return counted(self.turns_left, "turn")

    @property
    def meaning(self) -> str:
        """`gouge (skill -4) for 2 turns`."""
        return f"{self.name} ({self.penalty}) for {self.duration}"


class Conditions(tuple[Condition, ...]):
    """Every condition that some effects can leave. A state holds a number in here; 0 is none."""

    @staticmethod
    def of(effects: Iterable[Effect]) -> Conditions:
        """Each effect's conditions follow one another, from its first turn to its last."""
        found = [Condition()]
        for effect in effects:
            if not effect.leaves_condition:
                continue
            if isinstance(effect.lasts, int):
                found += [Condition(effect, left) for left in range(effect.lasts, 0, -1)]
            else:
                found.append(Condition(effect))
        return Conditions(found)

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(condition.word for condition in self)

    def fresh(self, effect: str) -> int:
        """The condition that a hit with an effect leaves; 0 if none."""
        return next((n for n, condition in enumerate(self) if condition.name == effect), 0)

    def later(self, number: int) -> int:
        """What is left of a condition a turn later, if no hit replaces it."""
        left = self[number].turns_left
        if left is None:
            return number
        return number + 1 if left > 1 else 0

    def read(self, text: object, option: OptionName) -> int:
        """The number of a condition, from its `word`."""
        name, colon, turns = str(text).partition(":")
        names = {condition.name: self.fresh(condition.name) for condition in self[1:]}
        if fold(str(text)) in NOTHING and fold(name) not in names:
            return 0
        if not names:
            raise SizeupError(
                option,
                f" needs an effect in play that has {listing(CONDITION_KEYS)}."
                " A campaign defines them, and 'sizeup list effects' shows them.",
            )
        first = look_up(name, names | {"none": 0}, Message(option, " value"))
        left = self[first].turns_left
        if not colon or (left is None and fold(turns) == WHOLE_FIGHT):
            return first
        if left is None:
            alone = OptionName(option.name, fold(name))
            raise SizeupError(f"{fold(name)} does not wear off, so write ", alone, ".")
        return first + left - whole(turns, f"the turns left of {fold(name)}", 1, left)
