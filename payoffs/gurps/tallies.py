"""The contests that are decided by a tally: pursuit, tug and race."""

import math
from collections.abc import Sequence

import numpy as np

from payoffs.contest.contest import Side
from payoffs.gurps.rules import Rules
from payoffs.gurps.scoreboards import (
    DRAW,
    GOING,
    LOSS,
    WIN,
    Dial,
    Force,
    Numbers,
    Scoreboard,
    Strikes,
    compare,
    hits_needed,
    race_of_hits,
)
from payoffs.system.state import State


class Tally(Scoreboard):
    @property
    def goal(self) -> int:
        return self.rules.goal or 0


class Pursuit(Tally):
    nets = True
    hows = ("escape", "escape", "escape")
    hows_at_the_limit = ("no escape", "no escape", "no escape")

    def __init__(self, rules: Rules, names: tuple[str, str], evader: Side) -> None:
        super().__init__(rules, names)
        self.evader = evader

    def own_dials(self) -> dict[str, Dial]:
        return {"tally": Dial("evader's tally", 0, self.goal - 1)}

    def step(self, axes: Sequence[Numbers], strikes: Strikes) -> tuple[list[Numbers], Numbers]:
        lead = strikes.dealt - strikes.taken
        tally = np.maximum(0, axes[0] + (-lead if self.evader else lead))
        return [tally], np.where(tally >= self.goal, LOSS if self.evader else WIN, GOING)

    def judge(self, axes: Sequence[Numbers]) -> Numbers | int:
        return WIN if self.evader else LOSS

    def standing(self, state: State) -> str:
        return f"{self.names[self.evader]} has {state['tally']} of the {self.goal} to escape."

    def needs(self, state: State, side: Side, force: Force) -> float:
        gap = self.goal - state["tally"]
        return hits_needed(gap, force.now, force.later) if side is self.evader else math.inf

    def cause(self, state: State, yours: Force, his: Force) -> str:
        need = self.goal - state["tally"]
        if self.evader:
            return (
                f"Your foe needs {need} more to escape and gains up to {his.now},"
                f" while you take back up to {yours.now}"
            )
        return (
            f"You need {need} more to escape and gain up to {yours.now},"
            f" while your pursuer takes back up to {his.now}"
        )


class Tug(Tally):
    nets = True
    hows = ("lead", "lead", "lead")
    hows_at_the_limit = ("time", "time", "time")

    def own_dials(self) -> dict[str, Dial]:
        return {"tally": Dial("your lead", 1 - self.goal, self.goal - 1)}

    def step(self, axes: Sequence[Numbers], strikes: Strikes) -> tuple[list[Numbers], Numbers]:
        axis = axes[0] + strikes.dealt - strikes.taken
        lead = axis + 1 - self.goal
        return [axis], np.where(np.abs(lead) >= self.goal, compare(lead), GOING)

    def judge(self, axes: Sequence[Numbers]) -> Numbers | int:
        return DRAW

    def standing(self, state: State) -> str:
        lead = state["tally"]
        ahead = f"{self.names[lead < 0]} leads by {abs(lead)}" if lead else "They are level"
        return f"{ahead}; a lead of {self.goal} wins."

    def needs(self, state: State, side: Side, force: Force) -> float:
        lead = -state["tally"] if side else state["tally"]
        return hits_needed(self.goal - lead, force.now, force.later)

    def cause(self, state: State, yours: Force, his: Force) -> str:
        return f"A lead of {self.goal} wins, and you pull up to {yours.now} against {his.now}"


class Race(Tally):
    hows = ("finish", "dead heat", "finish")
    hows_at_the_limit = ("lead at time", "level at time", "lead at time")

    def own_dials(self) -> dict[str, Dial]:
        return {
            "tally": Dial("your total", 0, self.goal - 1),
            "foe_tally": Dial("foe's total", 0, self.goal - 1),
        }

    def step(self, axes: Sequence[Numbers], strikes: Strikes) -> tuple[list[Numbers], Numbers]:
        yours, his = axes[0] + strikes.dealt, axes[1] + strikes.taken
        over = np.maximum(yours, his) >= self.goal
        return [yours, his], np.where(over, compare(yours - his), GOING)

    def judge(self, axes: Sequence[Numbers]) -> Numbers | int:
        return compare(axes[0] - axes[1])

    def standing(self, state: State) -> str:
        you, foe = self.names
        return f"{you} has {state['tally']} and {foe} {state['foe_tally']}, of {self.goal}."

    def cause(self, state: State, yours: Force, his: Force) -> str:
        needs = self.needs(state, Side.YOU, yours), self.needs(state, Side.FOE, his)
        return race_of_hits(*needs, self.hit)

    def needs(self, state: State, side: Side, force: Force) -> float:
        total = state["foe_tally" if side else "tally"]
        return hits_needed(self.goal - total, force.now, force.later)
