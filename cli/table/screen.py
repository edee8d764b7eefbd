"""A Screen: all that the page shows at one moment of a fight, as plain JSON.

fight-view.js draws a Screen, and sends back an Entry. Under `serve` the next Screen is made from a
Playthrough, in served_screens.py. The offline file makes its own, in fight-screens.js.
"""

from typing import Any, Literal, NotRequired, TypedDict

from payoffs.contest.dice import Roll
from payoffs.system.state import Chooser, Status


class Entry(TypedDict):
    """One thing that the GM does. `fighter` is a place in the screen's `fighters`.

    The offline file has more kinds, for its gauges, its card and its several fights.
    """

    kind: Literal["answer", "change", "split", "wound", "undo", "redo"]
    text: NotRequired[str]  # answer: as `track` takes it. change: the NPC's slip
    fighter: NotRequired[int]  # split, wound
    shares: NotRequired[list[int]]  # split: what each of his two pools loses
    pool: NotRequired[int]  # wound: a place among his pools
    left: NotRequired[int]  # wound: what is to be left of it


class Key(TypedDict):
    """A button."""

    label: str
    entry: Entry
    style: NotRequired[Literal["main", "usual"]]


class Maneuver(TypedDict):
    text: str  # "4/2"
    name: str  # in his style, if it has one
    family: str  # "4/": where there is no room for a key each, a family shares one
    cost: NotRequired[str]  # to the NPC's score


class Target(TypedDict):
    number: int
    name: str


class Usual(TypedDict):
    """A whole slip that one tap gives."""

    text: str
    label: str
    why: str  # "as last time"


class SlipQuestion(TypedDict):
    """What does one fighter play? The answer is a maneuver, and `at NUMBER` if he has targets."""

    kind: Literal["slip"]
    text: str
    who: str
    maneuvers: list[Maneuver]
    targets: list[Target]
    usual: Usual | None


class RollQuestion(TypedDict):
    """What was rolled? The answer is a total, a range such as `3-13`, or empty to roll it."""

    kind: Literal["roll"]
    text: str
    roll: dict[str, Any]  # see `roll_of`
    for_side: str  # the answer that rolls for all the NPCs, where there are several


class ChoiceQuestion(TypedDict):
    """Any other question, with a key for each answer."""

    kind: Literal["choice"]
    text: str
    keys: list[Key]


class MemberMove(TypedDict):
    who: str
    move: str


class Box(TypedDict):
    """What the NPC plays, or how the fight ended."""

    source: str  # "Best play for Louie"
    moves: list[MemberMove]
    detail: str
    over: bool


class Split(TypedDict):
    """Damage of the last turn that its victim may still share between his two pools."""

    fighter: int
    took: int
    least: int  # that must go on the second pool
    now: int  # that is on it now


class Passage(TypedDict):
    """One turn or correction of the story."""

    heading: str
    lines: list[str]


class Screen(TypedDict):
    version: str  # changes with the fight. An entry names the one that it answers
    clock: str
    odds: str
    fighters: list[Status]
    box: Box
    question: SlipQuestion | RollQuestion | ChoiceQuestion
    change: SlipQuestion | None  # for another move than the box's, while that is open
    splits: list[Split]
    story: list[Passage]
    note: str  # of the last entry: a mistake in it, or what else it did
    can_undo: bool
    can_redo: bool
    # Only the offline file has these: see `gaugesOf`, `waysToSet` and `mapOf` in fight-screens.js.
    gauges: NotRequired[list[Any]]
    offers: NotRequired[list[Key]]
    card: NotRequired[dict[str, Any]]


def maneuvers_of(chooser: Chooser) -> list[Maneuver]:
    """What a slip's question offers. Those written with the same attack are a family."""
    maneuvers = []
    for text, name in zip(map(str, chooser.maneuvers), chooser.names, strict=True):
        attack, slash, _ = text.partition("/")
        family = f"{attack}/" if slash and attack.isdecimal() else ""
        maneuvers.append(Maneuver(text=text, name="" if name == text else name, family=family))
    return maneuvers


def roll_of(roll: Roll) -> dict[str, Any]:
    """A Roll's fields and `needs`, with `succeeds` as the lowest and highest totals that do."""
    good = roll.succeeds
    ends = None if good is None else [good.start, good.stop - 1]
    return roll._asdict() | {"succeeds": ends, "needs": roll.needs}
