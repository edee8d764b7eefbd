"""The plain data that a referee answers with: where a contest stands, and what a turn did."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, NoReturn, NotRequired, TypeAlias, TypedDict

from payoffs.contest.contest import Ending, Move, Side
from payoffs.text.errors import OptionName, SizeupError

SIDE_WORDS: tuple[Literal["you", "foe"], ...] = ("you", "foe")

LOOKS = ("nobody", "you", "foe")  # the readings of the gauge `sees`
SEERS = (None, Side.YOU, Side.FOE)  # the same as sides

Pair: TypeAlias = tuple[Move, Move]
"""YOU's move and the foe's."""
State: TypeAlias = Mapping[str, int]
"""A reading for each of the contest's gauges.

Which keys it holds is the rules' own affair, and may change in play: wounds that the players place
themselves add some. To learn how a fighter stands, ask `Referee.statuses`.
"""


def key_of(side: Side, number: int, noun: str) -> str:
    """The key of one fighter's reading: `damage`, `foe_damage`, or `foe_damage_2`."""
    key = f"foe_{noun}" if side else noun
    return f"{key}_{number}" if number > 1 else key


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
    drops_at: int | None  # the total that drops him; None where nobody is wounded
    gauges: list[str]  # the keys of his wounds or his tally among the contest's gauges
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
    names: list[str]  # his style's name for each; empty if it has none
    targets: dict[int, str]  # the foes' names by number; empty with one foe left


class Named(NamedTuple):
    """A move that has a name in a fighter's style."""

    move: Move
    name: str
    locked: str = ""  # what it needs, if he can never play it: "needs skill 14; he has 13"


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
    struck: State  # just after the blows, before anybody rests or steps in
    taken: Mapping[tuple[Side, int], tuple[int, int]]  # by side and number: points, and those to HT
    why: tuple[str, ...] = ()  # a sentence for each rule that changed a number, true on any board

    @property
    def margin(self) -> int:
        """What YOU dealt, less what he took."""
        return self.facts[0]["dealt"] - self.facts[1]["dealt"]


class Shape(NamedTuple):
    """How YOU stands when a wave has just fallen, before any rest."""

    damage: float  # on average, of all who still stand
    least: int  # and the range that holds eight fights in ten
    median: int
    most: int
    down: float  # how many of YOU's side have fallen, on average


class WaveOdds(NamedTuple):
    title: str
    reached: float  # it steps in
    cleared: float  # it falls, and the other side still has somebody
    shape: Shape | None = None  # for a wave of the foe's that can be cleared

    @property
    def facts(self) -> dict[str, object]:
        return {**self._asdict(), "shape": self.shape and self.shape._asdict()}


class Fall(TypedDict):
    """The chance that one fighter is down by the end. It is 1 if he is already."""

    side: Literal["you", "foe"]
    wave: int  # from 1
    number: int  # in his wave, from 1
    name: str
    chance: float


class Progress(NamedTuple):
    """How far each side gets. One against one has no waves."""

    waves: list[WaveOdds]  # the foe's
    your_waves: list[WaveOdds]
    drops: float  # the chance that at least one of YOU's side falls
    falls: list[Fall]  # everybody, in the order of `Referee.statuses`


def refuse_option(key: str, contest: str, known: Iterable[str]) -> NoReturn:
    """A position option that means nothing in a contest is a mistake, never ignored."""
    *first, last = map(OptionName, known)
    options = [part for option in first for part in (option, ", ")][:-1]
    refusal = f" does not apply to the {contest} contest; it takes "
    raise SizeupError(OptionName(key), refusal, *options, " and " if first else "", last, ".")
