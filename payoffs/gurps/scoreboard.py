"""What every tactical contest keeps track of: who is up, the turn, and how it can end.

What the points of a turn do is each contest's own affair. `gauntlet.py` has those that are fought
to a knock-out, and `tallies.py` the rest.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from payoffs.contest.builder import Numbering
from payoffs.contest.contest import ENDLESS, Ending, Numbers, Side
from payoffs.gurps.members import Bout, Member, Waves
from payoffs.gurps.rules import Rules
from payoffs.gurps.turn import Amount
from payoffs.system.lineup import Lineup
from payoffs.system.state import SIDE_WORDS, Clock, State, Status, clock_of, key_of
from payoffs.text.spelling import counted

# Places in `Scoreboard.endings`. The same three follow for a contest whose turns run out.
WIN, DRAW, LOSS = 0, 1, 2
AT_THE_LIMIT = 3
GOING = -1
WAVE_KEYS = ("wave", "foe_wave")


class Force(NamedTuple):
    """A fighter's hardest hit now, with his bank, and on later turns; and the same for HT alone."""

    now: int
    later: int
    now_to_ht: int
    later_to_ht: int


class Scoreboard(ABC):
    """The members of both sides, and the score between them."""

    nets = False  # whether the two fighters' points cancel
    hows: tuple[str, str, str]  # words for a win, a draw and a loss that come early
    hows_at_the_limit: tuple[str, str, str]
    points = "points"  # the commentary's words: what a hit earns
    hit = "good roll"
    finishes = ("gets you there", "gets him there")  # said of the last hit that a side needs

    def __init__(self, rules: Rules, lineups: Sequence[Lineup], waves: Sequence[Waves]) -> None:
        self.rules, self.lineups, self.waves = rules, lineups, waves
        self.conditions = waves[0][0][0].moves.conditions
        self.is_one_on_one = all(len(lineup.members) == 1 for lineup in lineups)
        self.first = self.whole((0, 0))
        self.endless = ENDLESS._replace(worth=rules.draw)
        self.endings: tuple[Ending, ...] = ()
        for win, draw, loss in (self.hows, self.hows_at_the_limit):
            self.endings += (Ending(1.0, "win", win), Ending(rules.draw, "draw", draw))
            self.endings += (Ending(0.0, "loss", loss),)

    # Who is up

    def whole(self, waves: tuple[int, int]) -> Bout:
        """The bout of two waves with nobody down."""
        return Bout(waves, self.waves[0][waves[0]] + self.waves[1][waves[1]])

    def present(self, state: State) -> Bout:
        """The two waves that are up, with their fallen."""
        return self.whole((state.get("wave", 1) - 1, state.get("foe_wave", 1) - 1))

    def bout(self, state: State) -> Bout:
        """Those who stand. One against one is the same bout to the end."""
        if self.is_one_on_one:
            return self.first
        waves, members = self.present(state)
        return Bout(waves, tuple(member for member in members if member.body.stands(state)))

    def next_bouts(self, bout: Bout) -> list[Bout]:
        """The other bouts that one turn can lead to."""
        return []

    def bouts(self, first: Bout) -> list[Bout]:
        """A bout and all that can follow it, each before those that it leads to."""
        found = Numbering([first])
        for bout in found.order:  # grows as bouts are found
            found.add(self.next_bouts(bout))
        return sorted(found, key=lambda bout: (sum(bout.waves), bout.waves, -len(bout.members)))

    def is_last_wave(self, bout: Bout, side: Side) -> bool:
        return bout.waves[side] + 1 == len(self.waves[side])

    def places(self) -> list[tuple[Side, int]]:
        """Each side and number that a state has keys for: those of the widest waves."""
        return [(side, n + 1) for side in Side for n in range(self.lineups[side].width)]

    def label(self, side: Side, number: int, noun: str) -> str:
        """A gauge's label: `your damage`, `foe's damage (Orc)`, or `foe's #2 damage`."""
        whose, waves = "foe's" if side else "your", self.waves[side]
        if self.lineups[side].width == 1:
            return f"{whose} {noun}"
        # Over several waves, one gauge serves several fighters.
        if len(waves) > 1 or (name := waves[0][number - 1].name).endswith(f" #{number}"):
            return f"{whose} #{number} {noun}"
        return f"{whose} {noun} ({name})"

    # States

    def opening(self, bout: Bout) -> dict[str, int]:
        """The state in which a bout's members have just stepped in, and the rest are down."""
        rules = self.rules
        state = {WAVE_KEYS[s]: bout.waves[s] + 1 for s in Side if len(self.waves[s]) > 1}
        if rules.last_turn:
            state["turn"] = 1
        state |= dict.fromkeys(self.labels(), 0)
        return state | dict.fromkeys(self.phase_keys(), 0)

    def phase_keys(self) -> list[str]:
        """The keys of the banks, the look and the conditions, as far as the rules have them."""
        keys = []
        if self.rules.bank != "off":
            keys += ["bank", "foe_bank"]
        if self.rules.sizing_up != "off":
            keys.append("sees")
        if len(self.conditions) > 1:
            keys += [key_of(side, number, "condition") for side, number in self.places()]
        return keys

    def is_late(self, state: State) -> bool:
        """Whether the turns have run out."""
        return state.get("turn", 0) > (self.rules.last_turn or 0)

    def ended(self, state: State, ending: Ending) -> tuple[State, Ending]:
        """The last state, and the ending. Looks, banks and conditions end with the contest."""
        return {**state, **dict.fromkeys(self.phase_keys(), 0)}, ending

    @abstractmethod
    def scored(
        self, bout: Bout, state: State, harms: Sequence[tuple[int, int]], takes: tuple[str, str]
    ) -> State:
        """The state with a turn's points marked: for each member, all against him and those to HT.

        `takes` is how each side splits its damage, if not the usual way.
        """

    @abstractmethod
    def settled(self, bout: Bout, state: State) -> tuple[State, Ending | None]:
        """What follows once points are marked: the end, or the state of the next turn."""

    # Boards. A bout's boards are the turn, and the points on some axes.

    def board_shape(self, bout: Bout) -> tuple[int, ...]:
        """The axes of a bout's boards. The turn is first, so a timed contest only moves onward."""
        return self.rules.last_turn or 1, *self.shape(bout)

    @abstractmethod
    def labels(self) -> dict[str, str]:
        """The gauges of the score: each key, with its label."""

    @abstractmethod
    def shape(self, bout: Bout) -> tuple[int, ...]:
        """How many readings each axis has while the bout goes on."""

    @abstractmethod
    def axes(self, bout: Bout, state: State) -> list[int]:
        """Where a state lies on each axis."""

    @abstractmethod
    def readings(self, bout: Bout, axes: Sequence[Numbers]) -> dict[str, Numbers]:
        """What the gauges show at some points of the axes."""

    # For people

    def statuses(self, state: State) -> list[Status]:
        """How every member of every wave stands."""
        return [
            self.status(member, wave, state)
            for side in Side
            for wave, members in enumerate(self.waves[side])
            for member in members
        ]

    def status(self, member: Member, wave: int, state: State) -> Status:
        """How a member stands, the score aside: each contest adds its own."""
        known, tags = member.moves, []
        if (condition := known.condition(state)).name:
            tags.append(f"{condition.name} for {condition.duration}")
        if bank := known.bank(state):
            tags.append(f"{bank} banked")
        if known.has_look(state):
            tags.append("has the look")
        return Status(
            side=SIDE_WORDS[member.side],
            wave=wave + 1,
            number=member.number,
            name=member.name,
            status="up",
            pools=[],
            damage=0,
            drops_at=None,
            gauges=[],
            tags=tags,
        )

    def clock(self, state: State, turns_played: int = 0) -> Clock:
        last = self.rules.last_turn
        return clock_of(min(state["turn"], last) if last else turns_played + 1, last)

    def milestones(self, state: State) -> Mapping[str, int]:
        """The turns still to come, each with how many turns away its end is."""
        if not self.rules.last_turn:
            return {}
        turns = range(state["turn"], self.rules.last_turn + 1)
        return {f"turn {turn}": away for away, turn in enumerate(turns, 1)}

    @abstractmethod
    def standing(self, state: State) -> str:
        """The score, in a sentence or a few."""

    @abstractmethod
    def needs(self, state: State, side: Side, force: Force) -> float:
        """The fewest unanswered hits with which a side ends a duel; infinite if none will."""

    def cause(self, state: State, yours: Force, his: Force) -> str:
        """Why the odds of a duel stand as they do, given each side's hardest hit."""

        def needs(verb: str, hits: float) -> str:
            if math.isinf(hits):
                return "cannot get there"
            return f"{verb} {counted(int(hits), self.hit)}"

        you, foe = self.needs(state, Side.YOU, yours), self.needs(state, Side.FOE, his)
        return f"At full force you {needs('need', you)} and your foe {needs('needs', foe)}"


def compare(lead: Amount) -> Amount:
    """WIN, DRAW or LOSS by the sign of YOU's lead."""
    return DRAW - np.sign(lead)


def hits_needed(distance: int, now: int, later: int) -> float:
    """How many hits cover a distance, if the first does `now` and the rest `later`."""
    if now >= distance:
        return 1
    return 1 + math.ceil((distance - now) / later) if later > 0 else math.inf
