"""Read an effect from a campaign's table, or from text such as `stagger=2,lasts=2`."""

import re
from collections.abc import Mapping
from typing import Any

from payoffs.gurps.effects import CONDITION_KEYS, EFFECT_KEYS, SWITCH_KEYS, Effect
from payoffs.text.errors import SizeupError, within
from payoffs.text.sections import Section
from payoffs.text.spelling import fold, listing, look_up, quote, tidy

# People also leave the sign out: "stagger 2".
_EQUALS = re.compile(r"\s*[=:]\s*|(?<=[a-z])\s+(?=[-+]?\d|fight\b)", re.IGNORECASE)


def read_effect(name: str, section: Section) -> Effect:
    """The effect in a campaign's table."""
    section.allow([*EFFECT_KEYS, "note"])
    given = [key for key in EFFECT_KEYS if key in section or key == "cost"]
    values = {key: section.get(key, EFFECT_KEYS[key]) for key in given}
    with section.at("lasts"):
        _check_lasts(values)
    with section.at():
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
        _check_lasts(values)
        words = (
            key if value is True else f"{key}-{str(value).replace('-', 'minus-')}"
            for key, value in values.items()
            if key not in ("cost", "open") and value
        )
        return _effect("-".join(words) or "it", {"cost": 0, **values})


def _check_lasts(values: Mapping[str, object]) -> None:
    if "lasts" in values and not any(map(values.get, CONDITION_KEYS)):
        raise SizeupError(f"lasts needs a condition: {listing(CONDITION_KEYS)}.")


def _effect(name: str, values: Mapping[str, Any]) -> Effect:
    return Effect(name, **{fold(key).replace("-", "_"): value for key, value in values.items()})
