"""The contests of one against one that are decided by a tally: pursuit, tug and race.

`step` and `ending` work on arrays too, so the same lines fill the tables and play a turn.
"""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Ending, Numbers, Side
from payoffs.gurps.members import Bout, Member, Waves
from payoffs.gurps.rules import Rules
from payoffs.gurps.scoreboard import (
    AT_THE_LIMIT,
    DRAW,
    GOING,
    LOSS,
    WIN,
    Force,
    Scoreboard,
    compare,
    hits_needed,
)
from payoffs.gurps.turn import Amount
from payoffs.system.lineup import Lineup
from payoffs.system.state import Pool, State, Status


class Dial(NamedTuple):
    """One tally's gauge."""

    label: str
    readings: range  # those at which the contest goes on


class Tally(Scoreboard):
    """A contest in which a good roll earns points, and nobody is wounded."""

    def __init__(
        self, rules: Rules, lineups: Sequence[Lineup], waves: Sequence[Waves], evader: Side
    ) -> None:
        """Only a pursuit has an `evader`."""
        super().__init__(rules, lineups, waves)
        self.goal, self.evader = rules.goal or 0, evader
        self.names = [member.called for member in self.first.members]

    @property
    @abstractmethod
    def dials(self) -> dict[str, Dial]:
        """Its tallies, by their keys."""

    @abstractmethod
    def step(self, tallies: Sequence[Amount], yours: Amount, his: Amount) -> list[Amount]:
        """The tallies after each side has earned some points."""

    @abstractmethod
    def toward_goal(self, tallies: Sequence[Amount]) -> dict[Side, Amount]:
        """How far each side that has a goal has come."""

    def ending(self, tallies: Sequence[Amount], is_late: bool) -> Amount:
        """A place in `endings`, or GOING. Once anybody is at the goal, the one ahead wins."""
        come = self.toward_goal(tallies)
        yours, his = (come.get(side, 0) for side in Side)
        short = AT_THE_LIMIT + self.decision(yours - his) if is_late else GOING
        return np.where(np.maximum(yours, his) >= self.goal, compare(yours - his), short)

    @abstractmethod
    def decision(self, lead: Amount) -> Amount:
        """WIN, DRAW or LOSS when the turns run out, given how much further YOU has come."""

    def _tallies(self, state: State) -> list[int]:
        return [state[key] for key in self.dials]

    def scored(
        self, bout: Bout, state: State, harms: Sequence[tuple[int, int]], takes: tuple[str, str]
    ) -> State:
        (his, _), (yours, _) = harms
        tallies = self.step(self._tallies(state), yours, his)
        return {**state, **dict(zip(self.dials, map(int, tallies), strict=True))}

    def settled(self, bout: Bout, state: State) -> tuple[State, Ending | None]:
        ending = int(self.ending(self._tallies(state), self.is_late(state)))
        return (state, None) if ending == GOING else self.ended(state, self.endings[ending])

    def labels(self) -> dict[str, str]:
        return {key: dial.label for key, dial in self.dials.items()}

    def shape(self, bout: Bout) -> tuple[int, ...]:
        return tuple(len(dial.readings) for dial in self.dials.values())

    def axes(self, bout: Bout, state: State) -> list[int]:
        return [state[key] - dial.readings.start for key, dial in self.dials.items()]

    def readings(self, bout: Bout, axes: Sequence[Numbers]) -> dict[str, Numbers]:
        each = zip(self.dials.items(), axes, strict=True)
        return {key: axis + dial.readings.start for (key, dial), axis in each}

    def status(self, member: Member, wave: int, state: State) -> Status:
        status = super().status(member, wave, state)
        if (tally := self.toward_goal(self._tallies(state)).get(member.side)) is not None:
            status["pools"] = [Pool(name="tally", left=max(0, tally), full=self.goal)]
            status["gauges"] = [list(self.dials)[-1 if member.side else 0]]
        return status

    def needs(self, state: State, side: Side, force: Force) -> float:
        tally = self.toward_goal(self._tallies(state)).get(side)
        return math.inf if tally is None else hits_needed(self.goal - tally, force.now, force.later)


class Pursuit(Tally):
    """The evader's points raise one tally, and the pursuer's lower it."""

    nets = True
    hows = ("escape", "escape", "escape")
    hows_at_the_limit = ("no escape", "no escape", "no escape")

    @property
    def dials(self) -> dict[str, Dial]:
        return {"tally": Dial("evader's tally", range(self.goal))}

    def step(self, tallies: Sequence[Amount], yours: Amount, his: Amount) -> list[Amount]:
        gain = yours - his if self.evader is Side.YOU else his - yours
        return [np.maximum(0, tallies[0] + gain)]

    def toward_goal(self, tallies: Sequence[Amount]) -> dict[Side, Amount]:
        return {self.evader: tallies[0]}

    def decision(self, lead: Amount) -> Amount:
        return LOSS if self.evader is Side.YOU else WIN

    def status(self, member: Member, wave: int, state: State) -> Status:
        status = super().status(member, wave, state)
        status["tags"].insert(0, "fleeing" if member.side is self.evader else "pursuing")
        return status

    def standing(self, state: State) -> str:
        return f"{self.names[self.evader]} has {state['tally']} of the {self.goal} to escape."

    def cause(self, state: State, yours: Force, his: Force) -> str:
        need = self.goal - state["tally"]
        if self.evader is Side.FOE:
            return (
                f"Your foe needs {need} more to escape and gains up to {his.now},"
                f" while you take back up to {yours.now}"
            )
        return (
            f"You need {need} more to escape and gain up to {yours.now},"
            f" while your pursuer takes back up to {his.now}"
        )


class Tug(Tally):
    """Whoever earns more pulls the lead his way."""

    nets = True
    hows = ("lead", "lead", "lead")
    hows_at_the_limit = ("time", "time", "time")

    @property
    def dials(self) -> dict[str, Dial]:
        return {"tally": Dial("your lead", range(1 - self.goal, self.goal))}

    def step(self, tallies: Sequence[Amount], yours: Amount, his: Amount) -> list[Amount]:
        return [tallies[0] + yours - his]

    def toward_goal(self, tallies: Sequence[Amount]) -> dict[Side, Amount]:
        return {Side.YOU: tallies[0], Side.FOE: -tallies[0]}

    def decision(self, lead: Amount) -> Amount:
        return DRAW

    def standing(self, state: State) -> str:
        lead = state["tally"]
        leader = self.names[Side.YOU if lead > 0 else Side.FOE]
        ahead = f"{leader} leads by {abs(lead)}" if lead else "They are level"
        return f"{ahead}; a lead of {self.goal} wins."

    def cause(self, state: State, yours: Force, his: Force) -> str:
        return f"A lead of {self.goal} wins, and you pull up to {yours.now} against {his.now}"


class Race(Tally):
    """Each keeps a total of his own."""

    hows = ("finish", "dead heat", "finish")
    hows_at_the_limit = ("lead at time", "level at time", "lead at time")

    @property
    def dials(self) -> dict[str, Dial]:
        totals = range(self.goal)
        return {"tally": Dial("your total", totals), "foe_tally": Dial("foe's total", totals)}

    def step(self, tallies: Sequence[Amount], yours: Amount, his: Amount) -> list[Amount]:
        return [tallies[0] + yours, tallies[1] + his]

    def toward_goal(self, tallies: Sequence[Amount]) -> dict[Side, Amount]:
        return {Side.YOU: tallies[0], Side.FOE: tallies[1]}

    def decision(self, lead: Amount) -> Amount:
        return compare(lead)

    def standing(self, state: State) -> str:
        you, foe = self.names
        return f"{you} has {state['tally']} and {foe} {state['foe_tally']}, of {self.goal}."
