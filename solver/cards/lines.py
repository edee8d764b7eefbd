"""What a card says. The NPC is YOU, and moves are places in `Contest.moves`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

FACES = 36  # of a d66; a d6 is the same in sixes
MOST_CONDITIONS = 3
MOST_MIXED = 3
MOST_REPLIES = 6

# What each thing to read or roll must add to the score, to earn its place.
LINE_TOLL = 1e-4
BOUND_TOLL = 2e-5
_MOVE_TOLL = 5e-5
_D66_TOLL = 5e-4


class When(NamedTuple):
    """A gauge reads from `least` to `most`. None leaves that end open."""

    gauge: str
    least: int | None
    most: int | None


class Share(NamedTuple):
    move: int
    faces: int  # out of FACES


class CardReply(NamedTuple):
    seen: int
    reply: int


Box: TypeAlias = tuple[When, ...]
Play: TypeAlias = tuple[Share, ...]


class Line(NamedTuple):
    """One rule. It fits when he has this kind of choice to make, and every condition holds.

    A line with `replies` fits only when he has the look and is shown one of those moves. A line
    whose `play` leaves some faces over is a lapse, and fits only when one of its own comes up.
    """

    asks: str
    box: Box
    play: Play = ()
    replies: tuple[CardReply, ...] = ()

    @property
    def die(self) -> str | None:
        if all(share.faces == FACES for share in self.play):
            return None
        return "d66" if any(share.faces % 6 for share in self.play) else "d6"

    @property
    def toll(self) -> float:
        bounds = sum((c.least is not None) + (c.most is not None) for c in self.box)
        moves = len(self.play) + len(self.replies) - 1
        rolling = _D66_TOLL * (self.die == "d66")
        return LINE_TOLL + BOUND_TOLL * bounds + _MOVE_TOLL * moves + rolling


@dataclass(frozen=True)
class Card:
    """The first line that fits is the one to follow."""

    usual: tuple[Line, ...]  # between them, they leave no choice without a move
    exceptions: tuple[Line, ...] = ()
    strip: Line | None = None
    lapse: Line | None = None

    @property
    def lines(self) -> tuple[Line, ...]:
        return (*filter(None, (self.strip, self.lapse)), *self.exceptions, *self.usual)

    @property
    def optional(self) -> tuple[Line, ...]:
        return self.lines[: len(self.lines) - len(self.usual)]

    @property
    def toll(self) -> float:
        return sum(line.toll for line in self.lines)

    def rewritten(self, old: Line, new: Line | None) -> Card:
        """The card with one line changed, or struck out."""

        def swap(lines: tuple[Line, ...]) -> tuple[Line, ...]:
            return tuple(dict.fromkeys(filter(None, (new if n == old else n for n in lines))))

        strip, lapse = (new if line == old else line for line in (self.strip, self.lapse))
        return Card(swap(self.usual), swap(self.exceptions), strip, lapse)

    def inserted(self, place: int, line: Line) -> Card:
        """The card with an exception added, or moved."""
        others = [other for other in self.exceptions if other != line]
        return replace(self, exceptions=(*others[:place], line, *others[place:]))


def always(move: int) -> Play:
    return (Share(move, FACES),)


def shifted(play: Play, away: int, to: int, faces: int) -> Play:
    """A play with up to so many faces handed from one move to another."""
    counts = dict(play)
    faces = min(faces, counts[away])
    counts[away] -= faces
    counts[to] = counts.get(to, 0) + faces
    return ordered(counts)


def ordered(counts: dict[int, int]) -> Play:
    """The likeliest move first."""
    shares = (Share(*pair) for pair in counts.items() if pair[1])
    return tuple(sorted(shares, key=lambda share: (-share.faces, share.move)))
