"""Words and numbers as people type them."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias, TypeVar

from payoffs.text.errors import Message, OptionName, SizeupError

T = TypeVar("T")
Subject: TypeAlias = str | OptionName | Message
"""What a value is for, as an error names it."""

SWITCHES = dict.fromkeys(["true", "yes", "on", "1"], True) | dict.fromkeys(
    ["false", "no", "off", "0"], False
)
_BRITISH = {"defence": "defense", "armour": "armor", "manoeuvre": "maneuver"}
_DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-")
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_IN_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([, '])[0-9]{3}(?:\1[0-9]{3})*")
# 1,500 and 1.500 are each a thousand times larger in some countries. No float prints as 1.500.
_TWO_WAYS = re.compile(r"\+?(?P<whole>[1-9][0-9]{0,2})(?P<part>,[0-9]{3}|\.[0-9]{2}0)")
_INVISIBLE = ("Cc", "Cs", "Zl", "Zp")
_REORDERING = {chr(code) for code in [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]}


def fold(word: object) -> str:
    """One spelling for all of a word's forms: `Defence_Weight ` gives `defense-weight`."""
    return _folded(str(word))


@lru_cache(maxsize=4096)
def _folded(word: str) -> str:
    word = re.sub(r"[\s_-]+", "-", tidy(word).casefold())
    for british, american in _BRITISH.items():
        word = word.replace(british, american)
    return word


def tidy(text: object) -> str:
    """Undo what a word processor does to dashes, digits and spaces."""
    return unicodedata.normalize("NFKC", str(text)).translate(_DASHES).strip()


def plain(text: str) -> str:
    """Text on one line that cannot steer a terminal. Every name read in passes through here."""
    if text.isprintable():  # as nearly all is
        return " ".join(text.split())
    kept = (
        " " if unicodedata.category(char) in _INVISIBLE or char in _REORDERING else char
        for char in _ESCAPES.sub("", text)
    )
    return " ".join("".join(kept).split())


def quote(value: object) -> str:
    """What the user wrote, short enough for a one-line message."""
    text = plain(str(value))
    return f"'{text if len(text) <= 40 else text[:37] + '...'}'"


def listing(words: Iterable[object], joint: str = "or", most: int | None = None) -> str:
    """`a, b or c`. Past `most` words, the rest are counted."""
    texts = [str(word) for word in words] or ["none"]
    if most is not None and len(texts) > most + 1:
        texts[most:] = [f"{len(texts) - most:,} more"]
    *first, last = texts
    return f"{', '.join(first)} {joint} {last}" if first else last


def letters(number: int) -> str:
    """A, B, ... Z, AA, AB, from 0."""
    higher, last = divmod(number, 26)
    return (letters(higher - 1) if higher else "") + chr(ord("A") + last)


def counted(number: int, noun: str) -> str:
    """`1 turn`, or `1,200 turns`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def nearest(word: object, known: Iterable[str]) -> str:
    """A sentence that offers the nearest valid spelling, or else the choices."""
    spelled = {fold(name): name for name in known}
    said = fold(word)[:60]
    holding = [name for name in spelled if len(said) > 2 and said in name]
    if close := difflib.get_close_matches(said, spelled, n=1) or holding:
        return f"Did you mean '{spelled[close[0]]}'?"
    names = list(spelled.values())
    if len(names) > 10:
        return f"The choices include {', '.join(names[:8])}."
    return f"Choose from {listing(names)}." if names else "None is defined."


def look_up(word: object, known: Mapping[str, T], what: Subject) -> T:
    """Find a word however it is spelled; `what` names its kind for the error."""
    wanted = fold(word)
    for name, found in known.items():
        if fold(name) == wanted:
            return found
    raise SizeupError("unknown ", what, f" {quote(word)}. {nearest(word, known)}")


def split(text: str) -> list[str]:
    """Words and numbers apart, however they were joined: `Hard-13, ST=12.` gives four."""
    text = re.sub(r"(?<=[^\W\d_])[-_]?(?=\d)|(?<=\w)[-_]+(?=[^\W\d_])", " ", tidy(text))
    return re.findall(r"[^\s,;:=()]+", re.sub(r"\.(?=\s|$)", " ", text))


def leading_name(words: Sequence[str], known: Mapping[str, T]) -> tuple[T, int] | None:
    """What the longest name at the start of some words stands for, and how many it takes."""
    said = tuple(map(fold, words))
    best: tuple[T, int] | None = None
    for name, meaning in known.items():
        parts = _folded_words(name)
        if parts and said[: len(parts)] == parts and (best is None or len(parts) >= best[1]):
            best = meaning, len(parts)
    return best


@lru_cache(maxsize=4096)
def _folded_words(name: str) -> tuple[str, ...]:
    return tuple(map(fold, split(name)))


def in_full(word: str, names: Collection[str]) -> str:
    """The one name that has these whole words in it: `cringe` for Combat Cringe. Else the word."""
    holding = [name for name in names if f"-{fold(word)}-" in f"-{fold(name)}-"]
    return holding[0] if len(holding) == 1 and word.strip() else word


def whole(value: object, what: Subject, least: int, most: int) -> int:
    """A whole number within limits, from a number or from text."""
    text = tidy(value)
    if _IN_THOUSANDS.fullmatch(text):
        text = re.sub(r"[, ']", "", text)
    found = re.fullmatch(r"([+-]?[0-9]{1,18})(?:[.,]0{1,2})?", text)
    if not found or not least <= int(found[1]) <= most:
        raise SizeupError(
            what, f" must be a whole number from {least} to {most:,}, not {quote(value)}."
        )
    return int(found[1])


def decimal(value: object, what: Subject, most: float) -> float:
    """A number from 0 up, written as 1.5, 1,5, 3/2, 1 1/2 or 150%."""
    if found := _TWO_WAYS.fullmatch(tidy(value)):
        large = found["whole"] + found["part"][1:]
        if found["part"].startswith(",") or int(large) <= most:
            raise SizeupError(
                what,
                f" {quote(value)} could mean {large} or {int(large) / 1000:g}."
                " Write the one you mean.",
            )
    text = re.sub(r"(?<=\d)([\u00bc-\u00be])", r" \1", str(value))  # else it would read 11/2
    text = tidy(text).replace(",", ".").replace("\u2044", "/")
    found = re.fullmatch(
        r"(?:([0-9]{1,9}) (?=[0-9]+/))?\+?([0-9]*\.?[0-9]+(?:[eE]-?[0-9]{1,3})?)"
        r" ?(%|/ ?[1-9][0-9]{0,8})?",
        text,
    )
    if found:
        part = float(found[2]) / float((found[3] or "/1").replace("%", "/100")[1:])
        if (number := int(found[1] or 0) + part) <= most:
            return number
    raise SizeupError(what, f" must be from 0 to {most:,g}, not {quote(value)}.")


def share(value: object, what: Subject) -> float:
    """A number from 0 to 1, such as 0.25 or 25%."""
    return decimal(value, what, 1)


def chance(value: object, what: Subject) -> float:
    """Odds as people say them: 70%, 0.7, or a bare 70."""
    try:
        number = decimal(value, what, 100)
        return number if number <= 1 else share(f"{value}%", what)
    except SizeupError:
        raise SizeupError(
            what, f" must be from 0% to 100%, such as 70%, not {quote(value)}."
        ) from None


def yes(value: object, what: Subject) -> bool:
    """A switch, from true or false, yes or no, on or off, 1 or 0."""
    if (word := fold(value)) not in SWITCHES:
        raise SizeupError(what, f" must be true or false, not {quote(value)}.")
    return SWITCHES[word]


def percent(share: float, places: int = 1, *, exact: bool = False) -> str:
    """A chance in words. It reads 0% or 100% only if `exact` says that no rounding made it so."""
    if exact and share in (0, 1):
        return f"{share:.0%}".lstrip("-")
    step = 0.1**places
    if share * 100 < step / 2 + 1e-12:
        return f"<{step:.{places}f}%"
    if share * 100 > 100 - step / 2 - 1e-12:
        return f">{100 - step:.{places}f}%"
    return f"{share:.{places}%}"


def score_text(score: float, one_turn: bool = False) -> str:
    """A score as a percentage, or for one turn as damage."""
    return f"{round(score, 2) + 0.0:+.2f}" if one_turn else percent(score)


def amount(difference: float, one_turn: bool = False) -> str:
    """A cost or a gain, which is often far smaller than a score."""
    if difference <= 0:
        return "nothing"
    if one_turn:
        return f"{difference:.2f}" if difference >= 0.005 else "<0.01"
    return percent(difference, 1 if difference >= 0.01 else 2)


def asked_odds(value: object) -> float:
    """The chance that `odds` asks for."""
    if isinstance(value, str) and value.strip() == "1":
        raise SizeupError(OptionName("odds", 1), " could mean 1% or 100%. Write the one you mean.")
    return chance(value, OptionName("odds"))
