"""Read a side from text: `2x thug then boss`."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple, TypeAlias

from payoffs.notation.fighter_text import leading_name, split
from payoffs.system.lineup import check_counts
from payoffs.system.rulebook import Fields, Written
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import quote

Waves: TypeAlias = Sequence[Sequence[Fields]]

_JOINT = re.compile(r"((?<![^\s,;])(?:and|then)(?![^\s,;]))", re.IGNORECASE)
_COUNT = re.compile(r"([+-]?\d{1,9})\s*[x\u00d7](?:\s*(.+))?", re.IGNORECASE | re.DOTALL)
_JOINTS_IN_A_NAME = 3
_LONGEST = 10_000


class WrittenSide(NamedTuple):
    """Each fighter's fields, wave by wave, with what the user should be told about them."""

    waves: Waves
    notes: tuple[str, ...] = ()
    name: str = ""

    @property
    def alone(self) -> bool:
        return sum(map(len, self.waves)) == 1


def names_several(text: str, sides: Mapping[str, object]) -> bool:
    """Whether text has the words of a side. It may yet be one fighter, whose name has them."""
    counted = _COUNT.fullmatch(text.strip())
    return bool(_JOINT.search(text) or counted or leading_name(split(text), sides))


def read_side(
    text: str, read_one: Callable[[str], Written], sides: Mapping[str, WrittenSide]
) -> WrittenSide:
    """`sides` are those that have a name. The longest text that is one fighter stays him."""

    @cache
    def term(words: str) -> WrittenSide:
        return _term(words.strip(" ,;\t\n"), read_one, sides)

    if len(text) > _LONGEST:
        raise SizeupError(f"a side's text is at most {_LONGEST:,} characters.")
    pieces = _JOINT.split(text)  # fighters at the even places, joints between them
    if len(pieces) == 1:
        return term(text)
    with suppress(SizeupError):
        return term(text)
    waves: list[tuple[Fields, ...]] = []
    notes: list[str] = []
    place, waved = 0, False
    while place < len(pieces):
        found, end = _longest(pieces, place, term, text)
        if place and pieces[place - 1].lower() == "and":
            if waved or len(found.waves) > 1:
                raise SizeupError(f"in {quote(text)}, 'and' joins a side that comes in waves.")
            waves[-1] += tuple(found.waves[0])
        else:
            waves += map(tuple, found.waves)
        check_counts(len(waves), len(waves[-1]))
        notes += found.notes
        place, waved = end + 1, len(found.waves) > 1
    return WrittenSide(tuple(waves), tuple(dict.fromkeys(notes)))


def _longest(
    pieces: list[str], place: int, term: Callable[[str], WrittenSide], text: str
) -> tuple[WrittenSide, int]:
    """The fighter that starts at a piece, and the place after his last."""
    for end in range(min(len(pieces), place + 1 + 2 * _JOINTS_IN_A_NAME), place + 1, -2):
        with suppress(SizeupError):
            return term("".join(pieces[place:end])), end
    if not pieces[place].strip(" ,;\t\n"):
        near = [joint.lower() for joint in pieces[max(0, place - 1) : place + 2] if joint.strip()]
        fault = "a stray 'and'" if "and" in near else "an empty wave"
        raise SizeupError(
            f"{quote(text)} has {fault}: '{'and' if 'and' in near else 'then'}' needs a fighter"
            " before it and after it, as in 'thug and thug then boss'."
        )
    if pieces[place].count("(") != pieces[place].count(")"):
        raise SizeupError(
            f"in {quote(text)}, brackets do not group fighters. Write each wave out, as in"
            " '2x thug and 2x dog then boss'."
        )
    return term(pieces[place]), place + 1


def _term(
    text: str, read_one: Callable[[str], Written], sides: Mapping[str, WrittenSide]
) -> WrittenSide:
    """One fighter or a named side, perhaps with a count before it."""
    words = split(text)
    named = leading_name(words, sides)
    if named and named[1] == len(words):
        return named[0]
    try:
        written = read_one(text)
    except SizeupError:
        if named:
            raise SizeupError(
                f"{quote(named[0].name)} is a side of several, and takes no stats after it."
            ) from None
        if not (counted := _COUNT.fullmatch(text)):
            raise
    else:
        return WrittenSide(((written.fields,),), written.notes)
    if (count := int(counted[1])) < 1 or not counted[2]:
        raise SizeupError(
            f"{quote(text)} is an empty wave. Write a count and a fighter: '2x thug'."
        )
    if _COUNT.fullmatch(counted[2]) and not counted[2].lower().endswith(".gcs"):
        raise SizeupError(f"{quote(text)} has two counts. Give one.")
    each = _term(counted[2], read_one, sides)
    if len(each.waves) > 1:
        raise SizeupError(f"in {quote(text)}, a count stands before a side that comes in waves.")
    check_counts(1, count * len(each.waves[0]))
    return WrittenSide(([*each.waves[0]] * count,), each.notes)
