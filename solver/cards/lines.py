"""The lines of a card. The NPC is YOU, and moves are numbered by their places in a list."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar, get_args

T = TypeVar("T")

FACES = 36  # of a d66; a d6 is the same in sixes
MOST_MIXED = 3  # moves in one roll

# What each thing to read or roll must add to the score, to earn its place on the card.
LINE_COST = 1e-4
BOUND_COST = 2e-5
_MOVE_COST = 5e-5
_D66_COST = 5e-4

Kind: TypeAlias = Literal["replies", "lapse", "exception", "usual"]
"""In the order that they are read. A choice has at most one line of replies, and one lapse."""

Play: TypeAlias = tuple[tuple[int, int], ...]
"""Moves, each with its number of FACES. The likeliest is first."""


class When(NamedTuple):
    """A gauge reads from `least` to `most`. None leaves that end open."""

    gauge: str
    least: int | None
    most: int | None

    def holds(self, reading: Any) -> Any:
        """Whether it holds for a reading, or for each of an array."""
        high_enough = self.least is None or reading >= self.least
        return high_enough & (self.most is None or reading <= self.most)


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
        """None if nothing is rolled."""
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


def shifted(play: Play, giver: int, taker: int, faces: int) -> Play:
    """A play with up to so many faces handed from one move to another."""
    counts = dict(play)
    faces = min(faces, counts[giver])
    counts[giver] -= faces
    counts[taker] = counts.get(taker, 0) + faces
    return play_of(counts)


def better(merit: Callable[[T], float], card: T, others: Sequence[T]) -> T:
    """The best of the others, if it is better than the card by more than rounding."""
    rival = max(others, key=merit, default=card)
    return rival if merit(rival) > merit(card) + 1e-9 else card


def around(cards: Sequence[T], score: Callable[[T], float], target: float) -> Sequence[T]:
    """Of cards whose scores fall one after another, the two on either side of a target."""
    below = bisect_left(cards, -target, key=lambda card: -score(card))
    return cards[max(below - 1, 0) : below + 1]
