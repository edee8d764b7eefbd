"""The lines of a card for one against one.

The NPC is YOU. His moves are places in `Layout.moves`, and the foe's are places in `Layout.shown`.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias, get_args

FACES = 36  # of a d66; a d6 is the same in sixes

# What each thing to read or roll must add to the score, to earn its place on the card.
LINE_COST = 1e-4
BOUND_COST = 2e-5
_MOVE_COST = 5e-5
_D66_COST = 5e-4

Kind: TypeAlias = Literal["replies", "lapse", "exception", "usual"]
"""In the order that they are read. A card has at most one line of replies, and one lapse."""

Play: TypeAlias = tuple[tuple[int, int], ...]
"""Moves, each with its number of FACES. The likeliest is first."""


class When(NamedTuple):
    """A gauge reads from `least` to `most`. None leaves that end open."""

    gauge: str
    least: int | None
    most: int | None

    def holds(self, reading: int) -> bool:
        too_low = self.least is not None and reading < self.least
        too_high = self.most is not None and reading > self.most
        return not (too_low or too_high)


class Line(NamedTuple):
    """One rule. It fits when he has this kind of choice to make, and every condition holds.

    Replies fit only when he has the look and is shown one of their moves, and a lapse only when
    one of its faces comes up. The usual lines, between them, leave no choice without a move.
    """

    kind: Kind
    asks: str  # "maneuver", "blow"
    when: tuple[When, ...] = ()
    play: Play = ()
    replies: tuple[tuple[int, int], ...] = ()  # the foe's move, and his answer to it

    @property
    def moves(self) -> tuple[int, ...]:
        return (*(move for move, _ in self.play), *(reply for _, reply in self.replies))

    @property
    def die(self) -> str | None:
        if all(faces == FACES for _, faces in self.play):
            return None
        return "d66" if any(faces % 6 for _, faces in self.play) else "d6"

    @property
    def cost(self) -> float:
        """The trouble of reading and rolling it, in points of score."""
        bounds = sum(end is not None for _, *ends in self.when for end in ends)
        rolling = _D66_COST if self.die == "d66" else 0
        return LINE_COST + BOUND_COST * bounds + _MOVE_COST * (len(self.moves) - 1) + rolling


Card: TypeAlias = tuple[Line, ...]
"""The first line that fits is the one to follow."""


def card_of(lines: Iterable[Line]) -> Card:
    """Lines in the order of their kinds, each once.

    An exception with no condition becomes the usual move, since no line below it would be read.
    """
    card, settled = [], set()
    for line in sorted(dict.fromkeys(lines), key=_place):
        if line.asks in settled:
            continue
        if line.kind == "exception" and not line.when:
            settled.add(line.asks)
            line = line._replace(kind="usual")
        card.append(line)
    return tuple(sorted(card, key=_place))


def _place(line: Line) -> int:
    return get_args(Kind).index(line.kind)


def of_kind(card: Card, *kinds: Kind) -> Card:
    return tuple(line for line in card if line.kind in kinds)


def optional(card: Card) -> Card:
    """The lines that could be struck out."""
    return of_kind(card, "replies", "lapse", "exception")


def without(card: Card, line: Line) -> Card:
    return tuple(other for other in card if other != line)


def rewritten(card: Card, old: Line, new: Line) -> Card:
    return card_of(new if line == old else line for line in card)


def always(move: int) -> Play:
    return ((move, FACES),)


def play_of(faces: dict[int, int]) -> Play:
    """A play from each move's number of faces."""
    shares = [(move, count) for move, count in faces.items() if count]
    return tuple(sorted(shares, key=lambda share: (-share[1], share[0])))
