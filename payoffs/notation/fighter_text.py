"""Read a fighter from text: a name or a sheet, then any stats that override it."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from payoffs.system.rulebook import Fields, Rulebook, Written
from payoffs.text.disk import named
from payoffs.text.errors import SizeupError
from payoffs.text.sections import Section
from payoffs.text.sections import words as read_words
from payoffs.text.spelling import SWITCHES, fold, look_up, nearest, plain, quote, tidy

T = TypeVar("T")

DICE = (
    r"(?P<dice>\d{1,4})d(?P<sides>\d{1,3})?(?P<adds> ?[+-] ?\d{1,4}(?![\dd]))?"
    r"(?: ?[x\u00d7*] ?(?P<times>\d{1,4}))?"
)
# An armor divisor and a damage type are not modelled, but a stat block has them.
DAMAGE = (
    rf"(?P<roll>{DICE})(?: ?\([\d.]+\))?"
    r"(?: ?(?:cr(?:ushing)?|cut(?:ting)?|imp(?:aling)?|pi(?:ercing)?[+-]*|burn(?:ing)?"
    r"|cor(?:rosion)?|tox(?:ic)?|fat(?:igue)?))?"
)
_DAMAGE = re.compile(rf"(?i)(?<![^\W_])(?P<stat>weapon|damage)[\s:=]*{DAMAGE}(?![^\s,;)])")
_SHEET = re.compile(r"\s*(.*\.gc(?:s|a[45]))(?:[\s,;]+(.*))?", re.IGNORECASE | re.DOTALL)
_LONGEST = 1000
_NO_STATS = {  # words of a side, or slips for them
    **dict.fromkeys(["&", "+", "x"], "For several fighters, write 'thug and boss' or '2x thug'."),
    "or": "It makes an unknown foe, who cannot stand here.",
}


def read_fighter(
    text: str, rulebook: Rulebook, names: Mapping[str, Fields], folder: Path = Path()
) -> Written:
    """`folder` is where the path of a sheet starts from."""
    if len(text) > _LONGEST:
        raise SizeupError(f"a fighter's text is at most {_LONGEST:,} characters.")
    if sheet := _SHEET.fullmatch(text):
        if not sheet[1].lower().endswith(".gcs"):
            raise SizeupError(
                f"{named(folder / sheet[1])}: this is a GURPS Character Assistant file, which"
                f" Sizeup cannot read. Type the fighter instead, as in {rulebook.examples}."
            )
        return rulebook.sheet(folder / os.path.expanduser(sheet[1]), split(sheet[2] or ""))
    words = split(text)
    if not words:
        raise SizeupError(f"a fighter is a name or text such as {rulebook.examples}.")
    base, used = leading_name(words, names) or ({}, 0)
    if (short := rulebook.shorthand(words)) and short[1] > used:  # a fighter named like a style
        base, used = {}, 0
    if not used and not short and not leading_name(words, rulebook.stats):
        raise SizeupError(_unknown(text.strip(), words[0], rulebook, names, folder))
    return Written(rulebook.override(base, read_stats(words[used:], rulebook, rulebook.stats)))


def _unknown(text: str, word: str, rulebook: Rulebook, names: Collection[str], folder: Path) -> str:
    if os.path.isdir(folder / text):
        return (
            f"{quote(text)} is a folder, and this takes one fighter. 'sizeup roster' takes folders."
        )
    if os.path.isfile(folder / f"{text}.gcs"):
        return f"unknown fighter {quote(text)}. Did you mean {quote(f'{text}.gcs')}?"
    hint = nearest(word, [*names, *rulebook.shorthands(), "skill"])
    guess = hint if hint.endswith("?") else "'sizeup list' has the names."
    return f"unknown fighter {quote(text)}. {guess} Or write one, as in {rulebook.examples}."


def split(text: str) -> list[str]:
    """Words and numbers apart, however they were joined: `Hard-13, ST=12` gives four."""
    if found := _DAMAGE.search(text := tidy(text)):
        before, after = split(text[: found.start()]), split(text[found.end() :])
        return [*before, found["stat"], found["roll"], *after]
    text = re.sub(r"(?<=[^\W\d_])[-_]?(?=\d)|(?<=\w)[-_]+(?=[^\W\d_])", " ", text)
    return re.findall(r"[^\s,;:=()]+", text)


def leading_name(words: Sequence[str], known: Mapping[str, T]) -> tuple[T, int] | None:
    """What the longest name at the start stands for, and how many words it takes."""
    said = [fold(word) for word in words]
    best: tuple[T, int] | None = None
    for name, meaning in known.items():
        parts = [fold(part) for part in split(name)]
        if parts and said[: len(parts)] == parts and (best is None or len(parts) >= best[1]):
            best = meaning, len(parts)
    return best


def read_stats(words: list[str], rulebook: Rulebook, stats: Mapping[str, str]) -> dict[str, object]:
    fields: dict[str, object] = {}
    while words:
        # The longer reading wins, since a style's name may start like a stat.
        readings = filter(None, [_stat(words, rulebook, stats), rulebook.shorthand(words)])
        found = max(readings, key=lambda reading: reading[1], default=None)
        if found is None:
            if words[0].lstrip("+-").isdigit():
                raise SizeupError(f"say what {quote(words[0])} is, as in {rulebook.examples}.")
            if fold(words[0]) in rulebook.worded:
                raise SizeupError(f"{fold(words[0])} picks from a sheet, so put it after the file.")
            hint = nearest(words[0], [*stats, *rulebook.shorthands()])
            hint = _NO_STATS.get(fold(words[0]), hint)
            raise SizeupError(f"unknown stat {quote(words[0])}. {hint}")
        if twice := sorted(fields.keys() & found[0].keys()):
            said = words[0] if leading_name(words, stats) else twice[0]
            raise SizeupError(f"{plain(said)} is given twice.")
        fields |= found[0]
        words = words[found[1] :]
    return fields


def _stat(
    words: list[str], rulebook: Rulebook, stats: Mapping[str, str]
) -> tuple[Fields, int] | None:
    """A stat's name and its value. A worded value runs on to the next stat or shorthand."""
    if (found := leading_name(words, stats)) is None:
        return None
    field, start = found
    if field in rulebook.switches:
        said = fold(words[start]) if start < len(words) else ""
        return ({field: said}, start + 1) if said in SWITCHES else ({field: True}, start)
    if start == len(words):
        raise SizeupError(f"{quote(' '.join(words))} needs a value after it.")
    end = start + 1
    while field in rulebook.worded and end < len(words):
        rest = words[end:]
        used = (rulebook.shorthand(rest) or ({}, 0))[1]
        if leading_name(rest, stats) or any(char.isdigit() for char in "".join(rest[:used])):
            break
        end += 1
    return {field: " ".join(words[start:end])}, end


def stats_in(section: Section, rulebook: Rulebook, beside: Collection[str]) -> dict[str, object]:
    """A fighter written as a table, which may hold some other keys `beside` his stats."""
    fields: dict[str, object] = {}
    for key, value in section.allow([*beside, *rulebook.stats]).values.items():
        if fold(key) not in beside:
            with section.at(key):
                if (field := look_up(key, rulebook.stats, "key")) in fields:
                    raise SizeupError(f"{plain(key)} is given twice.")
                fields[field] = value if isinstance(value, int) else read_words(value, key)
    return fields
