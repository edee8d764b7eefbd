"""The answer of `card`, which has the same form in every kind of fight."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NotRequired, TypedDict

from payoffs.system.state import Pool
from solver.questions.answer import Record, key
from solver.questions.fight_answer import FightAnswer


class Condition(TypedDict):
    """A gauge reads from `least` to `most`. None leaves that end open."""

    gauge: str
    least: int | None
    most: int | None


class Share(TypedDict):
    """One move of a line, and the faces of the die that give it."""

    maneuver: str
    chance: float
    on: str | None


class Reply(TypedDict):
    seen: str
    reply: str


class CardLine(TypedDict):
    """One line of a card, in words and as data."""

    text: str
    heading: str  # of the lines that it is among: "His blow", "Ogre"; "" if all are alike
    conditions: list[str]  # the text before the colon, in parts that read best unbroken
    moves: list[str]  # the same for the text after it
    kind: str  # replies, lapse, exception or usual; in a brawl also opening, order, weak or share
    choose: str  # "maneuver", "blow", "target"
    when: list[Condition]
    mix: list[Share]
    die: str | None
    replies: list[Reply]
    worth: float | None  # what the card would lose without it; None if it cannot go, or in a brawl
    targets: NotRequired[list[str]]  # an order of targets, by name


class Temperament(TypedDict):
    """The best that he can do in character, and what that costs him; or why he cannot have it."""

    name: str
    meaning: str | None
    score: float | None
    cost: float | None
    problem: str | None


class Track(TypedDict):
    """What one fighter has left, to tick off."""

    name: str
    pools: list[Pool]


class StatBlock(TypedDict):
    """One kind of fighter on the NPC's side, with a track for each of that kind."""

    name: str
    stats: dict[str, int | str]  # by their labels: "skill", "tactical level", "ST"
    tracks: list[Track]


class Axis(TypedDict):
    """One of the two main gauges, over which a card's lines can be drawn as a map."""

    gauge: str
    label: str
    least: int
    most: int


class NpcCard(FightAnswer):
    """An NPC's tactics, on an index card.

    With `vs`, `cards` has each pair's, and the other fields are those of the first.
    """

    score: float  # by the solver's own play, with no card
    guaranteed: float  # by the card, against the best play of a foe who has read it
    exact: bool = True  # else both scores are estimates
    interval: tuple[float, float] | None = None  # the likely range of an estimated `guaranteed`
    standing: str | None  # where the fight stands, unless it is the start
    preface: list[str]  # how to read the lines
    lines: list[CardLine]
    remarks: list[str]  # what their words mean, and how to use the tracks
    stat_blocks: list[StatBlock]
    axes: Sequence[Axis] = ()
    readings: dict[str, int]  # of every gauge, at his first choice
    temperament: Temperament | None = None
    temperaments: Sequence[Temperament] = ()
    target: float | None = None  # the odds that were asked for
    reached: bool | None = None

    # Against an unknown foe, `foes` has each candidate's figures. With `vs`, it has the names.
    ceiling: float | None = key(default=None)
    if_told: float | None = key(default=None)
    why: list[str] | None = key(default=None)
    foes: list[Any] | None = key(default=None)
    npcs: list[str] | None = key(default=None)
    cards: list[NpcCard] | None = key(default=None)
    skipped: list[dict[str, str]] | None = key(default=None)

    def records(self) -> Sequence[Record]:
        if self.cards:
            return [record for card in self.cards for record in card.records()]
        npc, foe = self.names
        shared = {"score": self.score, "guaranteed": self.guaranteed, "npc": npc, "foe": foe}
        records: list[Record] = [
            {
                "line": number,
                "choose": line["choose"],
                "when": " ".join(line["conditions"]).removesuffix(":"),
                "play": " ".join(line["moves"]),
                "worth": line["worth"],
                **shared,
                "heading": line["heading"],
                "exact": self.exact,
            }
            for number, line in enumerate(self.lines, 1)
        ]
        for each in self.temperaments:
            records.append({"temperament": each["name"], "cost": each["cost"], **shared})
        return records
