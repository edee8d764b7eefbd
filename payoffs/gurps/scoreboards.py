"""What the points of a turn do in each contest, and when it ends.

A board is a point on a few axes. `advance` works on whole arrays of boards and strikes, so that
the same lines fill the `after` table and move one fight along.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from payoffs.contest.contest import Ending, Side
from payoffs.gurps.rules import Rules
from payoffs.system.state import State
from payoffs.text.spelling import counted

Numbers: TypeAlias = NDArray[Any]
GOING = -1
WIN, DRAW, LOSS = 0, 1, 2


class Strikes(NamedTuple):
    """What both fighters did in a turn."""

    dealt: Numbers
    taken: Numbers
    dealt_to_ht: Numbers  # how much of it must go to HT
    taken_to_ht: Numbers


class Force(NamedTuple):
    """A fighter's hardest hit now, with his bank, and on later turns; and the same for HT alone."""

    now: int
    later: int
    now_to_ht: int
    later_to_ht: int


class Dial(NamedTuple):
    """A gauge of the scoreboard, with the readings at which the contest still goes on."""

    label: str
    least: int
    most: int
    start: int = 0


class Scoreboard(ABC):
    """The turn is the first axis, so a timed contest always moves to a later board."""

    points = "points"
    hit = "good roll"
    finishes = ("gets you there", "gets him there")  # said of the last hit that a side needs
    nets = False  # whether the two fighters' points cancel
    hows: tuple[str, str, str]  # words for a win, a draw and a loss that come early
    hows_at_the_limit: tuple[str, str, str]

    def __init__(self, rules: Rules, names: tuple[str, str]) -> None:
        self.rules = rules
        self.names = names
        self.last_turn = rules.last_turn

    @abstractmethod
    def own_dials(self) -> dict[str, Dial]: ...

    @abstractmethod
    def step(self, axes: Sequence[Numbers], strikes: Strikes) -> tuple[list[Numbers], Numbers]:
        """The axes after a turn, and WIN, DRAW, LOSS or GOING."""

    @abstractmethod
    def judge(self, axes: Sequence[Numbers]) -> Numbers | int:
        """The result when the turns run out."""

    @abstractmethod
    def standing(self, state: State) -> str: ...

    @abstractmethod
    def cause(self, state: State, yours: Force, his: Force) -> str:
        """Why the odds stand as they do, given each side's hardest hit."""

    @abstractmethod
    def needs(self, state: State, side: Side, force: Force) -> float:
        """The fewest unanswered hits with which a side ends it; infinite if none will."""

    def own_shape(self) -> tuple[int, ...]:
        return tuple(dial.most - dial.least + 1 for dial in self.own_dials().values())

    def own_axes(self, state: State) -> list[int]:
        return [state[key] - dial.least for key, dial in self.own_dials().items()]

    def own_readings(self, axes: Sequence[Numbers]) -> dict[str, Numbers]:
        dials = self.own_dials().items()
        return {key: axis + dial.least for axis, (key, dial) in zip(axes, dials, strict=True)}

    def remarks(self) -> list[str]:
        return []

    def aftermath(self, before: State, after: State) -> list[str]:
        """What the players should write down after a turn."""
        return []

    @property
    def dials(self) -> dict[str, Dial]:
        clock = {"turn": Dial("turn", 1, self.last_turn)} if self.last_turn else {}
        return clock | self.own_dials()

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.last_turn or 1, *self.own_shape())

    @property
    def endings(self) -> tuple[Ending, ...]:
        return tuple(
            ending
            for win, draw, loss in (self.hows, self.hows_at_the_limit)
            for ending in (
                Ending(1.0, "win", win),
                Ending(self.rules.draw, "draw", draw),
                Ending(0.0, "loss", loss),
            )
        )

    def axes(self, state: State) -> list[int]:
        return [state.get("turn", 1) - 1, *self.own_axes(state)]

    def readings(self, axes: Sequence[Numbers]) -> dict[str, Numbers]:
        return ({"turn": axes[0] + 1} if self.last_turn else {}) | self.own_readings(axes[1:])

    def advance(self, axes: Sequence[Numbers], strikes: Strikes) -> tuple[list[Numbers], Numbers]:
        """The next board, and which of `endings` was reached, or GOING."""
        own, result = self.step(axes[1:], strikes)
        if not self.last_turn:
            return [axes[0], *own], result
        turn = axes[0] + 1
        late = (result == GOING) & (turn == self.last_turn)
        return [turn, *own], np.where(late, len(self.hows) + self.judge(own), result)

    def milestones(self, state: State) -> Mapping[str, int]:
        if not self.last_turn:
            return {}
        turns = range(state["turn"], self.last_turn + 1)
        return {f"turn {turn}": away for away, turn in enumerate(turns, 1)}

    def clock(self, state: State) -> str:
        return f"Turn {state['turn']} of {self.last_turn}. " if self.last_turn else ""


def compare(lead: Numbers) -> Numbers:
    """WIN, DRAW or LOSS by the sign of YOU's lead."""
    result: Numbers = DRAW - np.sign(lead)
    return result


def hits_needed(distance: int, now: int, later: int) -> float:
    if now >= distance:
        return 1
    return 1 + math.ceil((distance - now) / later) if later > 0 else math.inf


def race_of_hits(yours: float, his: float, hit: str = "hit") -> str:
    def needs(verb: str, hits: float) -> str:
        return "cannot get there" if math.isinf(hits) else f"{verb} {counted(int(hits), hit)}"

    return f"At full force you {needs('need', yours)} and your foe {needs('needs', his)}"
