"""Where a contest stands, the options that say so, and what one turn makes of it."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, NoReturn, NotRequired, TypeAlias, TypedDict

from payoffs.contest.contest import Ending, Move, Side
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold, listing

SIDE_WORDS: tuple[Literal["you", "foe"], ...] = ("you", "foe")

State: TypeAlias = Mapping[str, int]
"""A reading for each of the contest's gauges.

Which keys it holds is the rules' own affair, and may change in play: wounds that the players place
themselves add some. To learn how a fighter stands, ask `Referee.statuses`.
"""


class Pool(TypedDict):
    """Something that runs out, such as ST. A `tally` runs up instead, and `full` is its goal."""

    name: str  # "ST", "HT", "hits" or "tally"
    left: int
    full: int


class Status(TypedDict):
    """How one fighter stands."""

    side: Literal["you", "foe"]
    wave: int  # from 1
    number: int  # in his wave, from 1
    name: str
    status: Literal["up", "waiting", "down"]
    pools: list[Pool]
    damage: int  # all that he has taken
    tags: list[str]  # "stun", "2 banked", "has the look", "prone", "imbalance 3", "fleeing"


class Clock(TypedDict):
    """The turn about to be played, or the last once time is up. None where it does not apply."""

    turn: int | None
    last_turn: int | None
    round: int | None
    last_round: int | None
    text: str  # "Round 2 of 3, turn 7 of 15"


def clock_of(
    turn: int | None, last_turn: int | None, round: int | None = None, last_round: int | None = None
) -> Clock:
    """A clock with these readings, and the same in words."""
    parts = []
    for unit, now, last in (("round", round, last_round), ("turn", turn, last_turn)):
        if now is not None:
            parts.append(f"{unit} {now} of {last}" if last else f"{unit} {now}")
    text = ", ".join(parts).capitalize()
    return Clock(turn=turn, last_turn=last_turn, round=round, last_round=last_round, text=text)


class Choosing(NamedTuple):
    """How the next choice is made."""

    sees: Side | None  # who chooses second, knowing the other's move
    asks: tuple[str, str] = ("maneuver", "maneuver")  # what each side picks; "" if he only waits
    length: float = 1.0  # how much of a turn passes; 0 for a coin toss


class Chooser(NamedTuple):
    """One fighter who stands, with all that he may play now."""

    number: int
    name: str
    maneuvers: list[Move]  # best liked first
    labels: list[str]  # the same as people are shown them
    targets: dict[int, str]  # the foes' names by number; empty with one foe left


class Facts(TypedDict):
    """One side's part in a turn. In a brawl, all but `dealt` are its first member's."""

    modifier: int  # to his skill, or the DM
    roll: int | None
    hit: bool
    dealt: int
    # The tactical rules
    effective_skill: NotRequired[int]
    left: NotRequired[dict[str, int]]  # his "st" and "ht", where there are wounds
    condition: NotRequired[str]  # next turn's, where an effect can leave one
    members: NotRequired[list["MemberFacts"]]  # in a brawl
    # MegaTraveller
    margin: NotRequired[int | None]
    defended: NotRequired[bool]
    damage_roll: NotRequired[int | None]
    footing_roll: NotRequired[int | None]
    felled: NotRequired[bool]
    seized: NotRequired[bool]
    disarmed: NotRequired[bool]
    imbalance: NotRequired[int]  # what he gained


class MemberFacts(TypedDict):
    """One fighter's part in a turn of a brawl."""

    number: int
    name: str
    maneuver: str
    target: int  # his victim's number
    modifier: int
    effective_skill: int
    roll: int
    hit: bool
    dealt: int
    taken: int
    left: dict[str, int]
    condition: NotRequired[str]


class PositionOption(NamedTuple):
    """A keyword in Python, and a flag on the command line."""

    value: str  # as the help shows it: "N", "you|foe"
    meaning: str


class Played(NamedTuple):
    """One turn, resolved with dice."""

    state: State  # where things stand after it; not a position if it has ended
    ending: Ending | None
    facts: tuple[Facts, Facts]
    sees: Side | None  # who has the look next

    @property
    def margin(self) -> int:
        """What YOU dealt, less what he took."""
        return self.facts[0]["dealt"] - self.facts[1]["dealt"]


def refuse_option(key: str, contest: str, known: Iterable[str]) -> NoReturn:
    """A position option that means nothing in a contest is a mistake, never ignored."""
    options = listing((f"--{fold(name)}" for name in known), "and")
    raise SizeupError(f"--{fold(key)} does not apply to the {contest} contest; it takes {options}.")
