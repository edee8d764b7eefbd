"""A fight of sides as plain arrays, for a search that has no room for a table of every position.

A position is an int16 array with a row for each place in the widest wave of the first side, then
of the second, and a last row for the clock. A plan is an int32 array with an order for each place.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias, cast

from numpy.typing import NDArray

from payoffs.contest.contest import Ending, Floats, Ints, Move, Side
from payoffs.system.referee import Referee, Repertoire
from payoffs.system.state import Progress, State

Array: TypeAlias = NDArray[Any]

# A fighter's row. LEFT is the damage that would drop him, and 0 for one who is down or absent.
KIND, LEFT, HT_LEFT, CONDITION, BANK = range(5)
FIELDS = 5
# The clock's row: each side's wave and the turn, all from 1, and 1 + the side that has the look.
WAVE, TURN, SEES = 1, 3, 4
# An option is a maneuver as one kind of fighter plays it, under one condition and with one bank.
STRIKE, GUARD, TO_HT, RIPOSTE, LEAVES, NEXT_BANK, CLAIM, MANEUVER = range(8)
# An order is `option * PLACES + the target's place`.
PLACES = 16
# How a fight stands for the first side, in the order of `Brawl.endings`.
WON, BOTH_DOWN, LOST, OUT_OF_TIME, ENDLESS, GOING = range(6)


class BrawlRules(NamedTuple):
    """All that a turn needs. Fighters of one side who differ only in wounds are of one kind."""

    entrances: Array  # [wave - 1]: a position in which that wave of each side has just stepped in
    unhurt: Ints  # [kind, LEFT or HT_LEFT]
    options: Ints  # [option, STRIKE ... MANEUVER]
    menus: Ints  # [kind, condition, 0 in a brawl or 1 + his bank in a duel]: start and stop
    chance: Floats  # [the striker's STRIKE, the victim's GUARD]: to hit
    points: Ints  # the same: what a hit does
    looks: Ints  # [the first side's CLAIM, the second's]: SEES on the next turn of a duel
    fading: Ints  # [condition]: what is left of it a turn later
    split: int  # the second side's first place
    waves: int  # of the first side
    second_waves: int
    last_turn: int  # 0 for no limit
    rest: int
    draw: float  # its worth to the first side


class Brawler(NamedTuple):
    """One member, with what he may play while three or more stand."""

    moves: Repertoire
    maneuvers: list[Move]  # under any condition
    options: list[list[int]]  # [condition]: places in `maneuvers`
    numbers: list[int]  # [place in `maneuvers`]: the MANEUVER of its options
    wave: int  # from 1
    place: int  # in a position
    kind: int


class Brawl(Protocol):
    """The arrays, and the way between them and a Referee's states and moves.

    Sides and members are put in an order that depends only on their figures. So the arrays are
    the same however the members were listed, and whichever side is YOU.
    """

    rules: BrawlRules
    first: Side  # the side that comes first in the arrays
    start: Array  # the position that it was made for
    is_mirrored: bool  # the sides are alike there, and value a draw alike
    endings: Sequence[Ending]  # for YOU
    conditions: Sequence[str]  # the word for each

    def position(self, state: State) -> Array: ...

    def shown(self, state: State) -> dict[str, int | str]:
        """A state by the options that would name it, as `Contest.shown` gives it."""

    def move(self, position: Array, side: Side, plan: Array) -> Move:
        """A side's part of a plan."""

    def plan(self, position: Array, side: Side, move: Move) -> Array:
        """A plan with a side's legal move in its places."""

    def brawlers(self, side: Side) -> list[Brawler]:
        """The members of all of a side's waves, as they were listed."""

    def progress(self, start: Array, before: Array, struck: Array, weights: Floats) -> Progress:
        """Add up turns from a start on: positions before them and once their blows had landed."""


class _Packing(Protocol):
    def packed(self, state: State) -> Brawl: ...


def pack(referee: Referee, state: State) -> Brawl:
    """The arrays of a fight from a state on. The referee must be one whose `has_brawl` is true."""
    return cast(_Packing, referee).packed(state)
