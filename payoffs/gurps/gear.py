"""Damage dice and DR, as a sheet or a stat block gives them, turned into weapon and armor."""

import re

from payoffs.text.errors import SizeupError
from payoffs.text.spelling import quote, split, tidy

_DICE = (
    r"(?P<dice>\d{1,4})d(?P<sides>\d{1,3})?(?P<adds> ?[+-] ?\d{1,4}(?![\dd]))?"
    r"(?: ?[x\u00d7*] ?(?P<times>\d{1,4}))?"
)
_FROM_STRENGTH = r"(?:sw(?:ing)?|thr(?:ust)?)(?: ?[+-] ?\d{1,4})?"
_INJURY = (
    r"cr(?:ushing)?|cut(?:ting)?|imp(?:aling)?|pi(?:ercing)?[+-]*|burn(?:ing)?|cor(?:rosion)?"
    r"|tox(?:ic)?|sur(?:ge)?|exp?|inc|dbt|dkb|nkb|rad"
)
_NO_INJURY = r"kb|knockback|nw|ctrl|control|fat(?:igue)?|fp|mp"
# An armor divisor and damage types are not modelled, but a stat block has them.
_DAMAGE = (
    rf"(?:{_DICE}|(?P<from_strength>{_FROM_STRENGTH}))(?: ?\([\d.]+\))?"
    rf"(?: ?(?:{_INJURY}|{_NO_INJURY})(?![^\W\d_]))*"
)
# A split DR, a star for flexible armor, and a remark in brackets that holds no stat.
_DR = (
    r"(?P<dr>\d{1,9})\*?(?:/\d{1,9}\*?)*"
    r"(?: ?\((?!fresh\b|belt\b|style\b|art\b|attack\b)[^()\d]*\))?"
)
_STAT_BLOCK = re.compile(
    rf"(?<![^\W_])(?:(?P<arm>weapon|damage)[\s:=]*(?P<damage>{_DAMAGE})"
    rf"|(?P<guard>dr|armou?r)[\s:=]*(?P<armor>{_DR}))(?=[\s,;)]|\.?$|\.\s)",
    re.IGNORECASE,
)
_ROLL = re.compile(rf"(?<![\w.]){_DICE}", re.IGNORECASE)


def stat_block_words(text: str) -> list[str]:
    """Fighter text cut into words, where a roll of damage or a DR stays one word."""
    text, words, place = tidy(text), [], 0
    for found in _STAT_BLOCK.finditer(text):
        words += split(text[place : found.start()])
        words += [found["arm"] or found["guard"], found["damage"] or found["armor"]]
        place = found.end()
    return words + split(text[place:])


def weapon_of(damage: str) -> int | None:
    """The mean of the first dice, rounded down, less 1. None if no dice do injury.

    >>> [weapon_of(damage) for damage in ("1d-2 cr", "1d+3", "6dx2(2) cr", "HT-3 aff", "3d kb")]
    [0, 5, 41, None, None]
    """
    damage = tidy(damage)
    if not (roll := _ROLL.search(damage)):
        return None
    kind = _ROLL.split(damage[roll.end() :])[0]  # later dice, such as a poison's, have their own
    if re.search(rf"\b(?:{_NO_INJURY})\b", kind, re.IGNORECASE):
        return None
    dice, sides, times = int(roll["dice"]), int(roll["sides"] or 6), int(roll["times"] or 1)
    adds = int((roll["adds"] or "0").replace(" ", ""))
    twice_the_mean = (dice * (sides + 1) + 2 * adds) * times
    return max(0, twice_the_mean // 2 - 1)


def is_roll(said: object) -> bool:
    """Whether a typed value is damage as a stat block gives it, and no plain number."""
    return bool(_ROLL.search(str(said)) or re.match(_FROM_STRENGTH, str(said), re.IGNORECASE))


def typed_weapon(said: object) -> object:
    """The weapon that typed damage stands for. A number stays as it is."""
    if not is_roll(said):
        return said
    found = re.fullmatch(_DAMAGE, tidy(str(said)).removesuffix("."), re.IGNORECASE)
    if not found:
        raise SizeupError(f"weapon is a number or one roll, such as 2d+1, not {quote(said)}.")
    if found["from_strength"]:
        raise SizeupError(
            f"{quote(said)} needs GURPS' damage table, which Sizeup does not have."
            " Give the dice, as in 'weapon 2d+1'."
        )
    if (weapon := weapon_of(found[0])) is None:
        raise SizeupError(f"{quote(said)} does no injury, so it is no weapon.")
    return weapon


def typed_armor(said: object) -> object:
    """The armor that a typed DR stands for: the first figure of `6/3*`."""
    found = re.fullmatch(_DR, tidy(str(said)).removesuffix("."), re.IGNORECASE)
    return found["dr"] if found else said
