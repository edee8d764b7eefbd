"""Read a side from text: `2x thug then boss`, or `sora and kim after ambush.json`."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NamedTuple, Self

from payoffs.system.lineup import check_counts, side_text
from payoffs.system.rulebook import Notes, Written
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import quote

_JOINT = re.compile(r"((?<![^\s,;])(?:and|then|after)(?![^\s,;]))", re.IGNORECASE)
_COUNT = re.compile(r"([+-]?\d{1,9})\s*[x\u00d7](?:\s*(.+))?", re.IGNORECASE | re.DOTALL)
_JOINTS_IN_A_NAME = 3
_LONGEST = 10_000
_PUNCTUATION = " ,;\t\n"


class WrittenSide(NamedTuple):
    """A side as it was read, wave by wave."""

    waves: tuple[tuple[Written, ...], ...]
    own_notes: Notes = ()  # beside those on its members
    name: str = ""

    @classmethod
    def of(cls, *members: Written) -> Self:
        """One wave."""
        return cls((members,))

    @property
    def members(self) -> list[Written]:
        return [member for wave in self.waves for member in wave]

    @property
    def alone(self) -> bool:
        return len(self.members) == 1

    @property
    def notes(self) -> Notes:
        on_members = (note for member in self.members for note in member.notes)
        return tuple(dict.fromkeys([*on_members, *self.own_notes]))

    @property
    def text(self) -> str:
        """Text that reads back as this side, from the working folder."""
        return side_text([member.text for member in wave] for wave in self.waves)


def names_several(text: str) -> bool:
    """Whether text has the words of a side. It may yet be one fighter, whose name has them."""
    return bool(_JOINT.search(text) or _COUNT.fullmatch(text.strip()))


def read_side(
    text: str,
    read_term: Callable[[str], WrittenSide],
    after: Callable[[WrittenSide, str], WrittenSide],
) -> WrittenSide:
    """The side that text stands for. The longest text that is one term stays so.

    `read_term` reads what stands between the joints, less any count. `after` takes all that comes
    before that word, with the path of the log that follows it.
    """
    if len(text) > _LONGEST:
        raise SizeupError(f"a side's text is at most {_LONGEST:,} characters.")

    @cache
    def term(words: str) -> WrittenSide:
        return _counted(words.strip(_PUNCTUATION), read_term)

    pieces = _JOINT.split(text)  # terms at the even places, joints between them
    if len(pieces) == 1:
        return term(text)
    with suppress(SizeupError):
        return term(text)
    side, end = _longest(pieces, 0, term, text)
    waved = len(side.waves) > 1  # whether the last term came in waves
    while end < len(pieces):
        joint = pieces[end].lower()
        if joint == "after":
            path, end = _log_path(pieces, end + 1, text)
            side = after(side, path)
            continue
        found, end = _longest(pieces, end + 1, term, text)
        if joint == "then":
            waves = side.waves + found.waves
        elif waved or len(found.waves) > 1:
            raise SizeupError(f"in {quote(text)}, 'and' joins a side that comes in waves.")
        else:
            waves = (*side.waves[:-1], side.waves[-1] + found.waves[0])
        check_counts(len(waves), len(waves[-1]))
        side, waved = WrittenSide(waves, side.own_notes + found.own_notes), len(found.waves) > 1
    return side


def _longest(
    pieces: list[str], place: int, term: Callable[[str], WrittenSide], text: str
) -> tuple[WrittenSide, int]:
    """The term that starts at a piece, and the place after its last."""
    for end in range(min(len(pieces), place + 1 + 2 * _JOINTS_IN_A_NAME), place + 1, -2):
        with suppress(SizeupError):
            return term("".join(pieces[place:end])), end
    if not pieces[place].strip(_PUNCTUATION):
        near = {piece.lower() for piece in pieces[max(0, place - 1) : place + 2]}
        joint, fault = ("and", "a stray 'and'") if "and" in near else ("then", "an empty wave")
        if joint not in near:
            raise SizeupError(f"{quote(text)} needs a side before 'after'.")
        raise SizeupError(
            f"{quote(text)} has {fault}: '{joint}' needs a fighter before it and after it, as in"
            " 'thug and thug then boss'."
        )
    if pieces[place].count("(") != pieces[place].count(")"):
        raise SizeupError(
            f"in {quote(text)}, brackets do not group fighters. Write each wave out, as in"
            " '2x thug and 2x dog then boss'."
        )
    return term(pieces[place]), place + 1


def _log_path(pieces: list[str], place: int, text: str) -> tuple[str, int]:
    """The path that starts at a piece, and the place after its last. It may have joints in it."""
    for end in range(place + 1, len(pieces) + 1, 2):
        path = "".join(pieces[place:end]).strip(_PUNCTUATION)
        if path.lower().endswith((".json", ".log")):
            break
    if not path:
        raise SizeupError(f"{quote(text)} needs a fight log after 'after'.")
    return path, end


def _counted(text: str, read_term: Callable[[str], WrittenSide]) -> WrittenSide:
    """A term, perhaps with a count before it."""
    try:
        return read_term(text)
    except SizeupError:
        if not (counted := _COUNT.fullmatch(text)):
            raise
    count, rest = int(counted[1]), counted[2]
    if count < 1 or not rest:
        raise SizeupError(
            f"{quote(text)} is an empty wave. Write a count and a fighter: '2x thug'."
        )
    try:
        each = read_term(rest)
    except SizeupError:
        if _COUNT.fullmatch(rest):
            raise SizeupError(f"{quote(text)} has two counts. Give one.") from None
        raise
    if len(each.waves) > 1:
        raise SizeupError(f"in {quote(text)}, a count stands before a side that comes in waves.")
    check_counts(1, count * len(each.members))
    return WrittenSide((each.waves[0] * count,), each.own_notes)
