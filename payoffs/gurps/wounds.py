"""The contests that end in a collapse: the fight, and boxing."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Side
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.rules import Rules
from payoffs.gurps.scoreboards import (
    DRAW,
    GOING,
    Dial,
    Force,
    Numbers,
    Scoreboard,
    Strikes,
    compare,
    hits_needed,
    race_of_hits,
)
from payoffs.system.state import Pool, State

DOUBLE_KNOCK_OUT = "double knock-out"


class Body(NamedTuple):
    """One fighter's wounds, on two axes: damage that he may place, and damage forced onto HT.

    Where no blow can be forced onto HT, the total alone matters and the second axis stays at 0.
    """

    fighter: Fighter
    prefix: str  # of his gauges' keys
    apart: bool

    @property
    def shape(self) -> tuple[int, int]:
        fighter = self.fighter
        return (fighter.st, fighter.ht) if self.apart else (fighter.collapses_at, 1)

    @property
    def dials(self) -> dict[str, Dial]:
        whose, most = "foe's" if self.prefix else "your", self.fighter.collapses_at - 1
        dials = {f"{self.prefix}damage": Dial(f"{whose} damage", 0, most, self.fighter.damage)}
        if self.apart:
            dials[f"{self.prefix}ht_damage"] = Dial(f"{whose} HT lost", 0, self.fighter.ht - 1)
        return dials

    def lost(self, state: State) -> tuple[int, int]:
        """ST and HT lost. Unless the state says otherwise, he took all he could on ST, to 1."""
        damage = state[f"{self.prefix}damage"]
        on_st = state.get(f"{self.prefix}st_damage", self.fighter.st - 1)
        on_ht = max(state.get(f"{self.prefix}ht_damage", 0), damage - on_st)
        return damage - on_ht, on_ht

    def left(self, state: State) -> dict[str, int]:
        st, ht = self.lost(state)
        return {"st": max(0, self.fighter.st - st), "ht": max(0, self.fighter.ht - ht)}

    def pools(self, state: State) -> list[Pool]:
        left = self.left(state)
        return [
            Pool(name="ST", left=left["st"], full=self.fighter.st),
            Pool(name="HT", left=left["ht"], full=self.fighter.ht),
        ]

    def marked(self, state: State, st: int, ht: int) -> State:
        """The state with so much ST and HT lost. It holds only the keys that `lost` needs."""
        usual = max(0, st + ht - self.fighter.st + 1)
        marks = {
            "damage": st + ht,
            "ht_damage": ht if self.apart or ht > usual else None,
            "st_damage": st if st >= self.fighter.st else None,  # he chose to collapse
        }
        merged = {**state, **{self.prefix + key: mark for key, mark in marks.items()}}
        return {key: mark for key, mark in merged.items() if mark is not None}

    def axes(self, state: State) -> tuple[int, int]:
        return self.lost(state) if self.apart else (state[f"{self.prefix}damage"], 0)

    def lasts(self, state: State, against: Force) -> float:
        """The fewest hits that drop him, through all that he has or through his HT alone."""
        st, ht = self.lost(state)
        return min(
            hits_needed(self.fighter.collapses_at - st - ht, against.now, against.later),
            hits_needed(self.fighter.ht - ht, against.now_to_ht, against.later_to_ht),
        )

    def readings(self, free: Numbers, forced: Numbers) -> dict[str, Numbers]:
        return dict(zip(self.dials, (free + forced, forced), strict=False))

    def hurt(
        self, free: Numbers, forced: Numbers, points: Numbers, to_ht: Numbers
    ) -> tuple[Numbers, Numbers, Numbers]:
        """The two axes after some points, `to_ht` of them forced, and whether he collapses."""
        if not self.apart:
            return free + points, forced, free + points >= self.fighter.collapses_at
        on_st = np.minimum(points - to_ht, self.fighter.st - 1 - free)
        on_ht = forced + points - on_st
        return free + on_st, on_ht, on_ht >= self.fighter.ht

    def healed(self, free: Numbers, forced: Numbers, points: int) -> tuple[Numbers, Numbers]:
        """The two axes after some healing, on HT first."""
        to_ht = np.minimum(points, forced)
        return np.maximum(0, free - points + to_ht), forced - to_ht


class Fight(Scoreboard):
    points, hit, finishes = "damage", "hit", ("drops him", "drops you")
    hows = ("knock-out", DOUBLE_KNOCK_OUT, "knock-out")
    hows_at_the_limit = ("time", "time", "time")

    def __init__(
        self, rules: Rules, fighters: tuple[Fighter, Fighter], apart: tuple[bool, bool]
    ) -> None:
        super().__init__(rules, (fighters[0].title, fighters[1].title))
        self.bodies = (Body(fighters[0], "", apart[0]), Body(fighters[1], "foe_", apart[1]))

    def own_dials(self) -> dict[str, Dial]:
        return self.bodies[0].dials | self.bodies[1].dials

    def own_shape(self) -> tuple[int, ...]:
        return (*self.bodies[0].shape, *self.bodies[1].shape)

    def own_axes(self, state: State) -> list[int]:
        return [*self.bodies[0].axes(state), *self.bodies[1].axes(state)]

    def own_readings(self, axes: Sequence[Numbers]) -> dict[str, Numbers]:
        return self.bodies[0].readings(*axes[:2]) | self.bodies[1].readings(*axes[2:])

    def step(self, axes: Sequence[Numbers], strikes: Strikes) -> tuple[list[Numbers], Numbers]:
        *yours, down = self.bodies[0].hurt(axes[0], axes[1], strikes.taken, strikes.taken_to_ht)
        *his, foe_down = self.bodies[1].hurt(axes[2], axes[3], strikes.dealt, strikes.dealt_to_ht)
        lead = foe_down.astype(np.int8) - down
        return [*yours, *his], np.where(down | foe_down, compare(lead), np.int8(GOING))

    def judge(self, axes: Sequence[Numbers]) -> Numbers | int:
        return DRAW

    def standing(self, state: State) -> str:
        def health(body: Body) -> str:
            left = "ST {st}, HT {ht}".format(**body.left(state))
            return f"{body.fighter.title}: {sum(body.lost(state))} damage ({left})."

        return " ".join(health(body) for body in self.bodies)

    def cause(self, state: State, yours: Force, his: Force) -> str:
        return race_of_hits(self.needs(state, Side.YOU, yours), self.needs(state, Side.FOE, his))

    def needs(self, state: State, side: Side, force: Force) -> float:
        return self.bodies[side.other].lasts(state, force)

    def remarks(self) -> list[str]:
        if not self.bodies[0].apart:
            return []
        return [f"Take damage on ST, down to 1, before HT: {self.names[1]} can aim blows at HT."]

    def aftermath(self, before: State, after: State) -> list[str]:
        lines = []
        for body in self.bodies:
            pairs = zip(("ST", "HT"), body.lost(before), body.lost(after), strict=True)
            if marks := [f"{now - was} on {stat}" for stat, was, now in pairs if now > was]:
                lines.append(f"{body.fighter.title} takes {' and '.join(marks)}.")
        return lines


class Boxing(Fight):
    nets = True
    hows_at_the_limit = ("decision", "level cards", "decision")

    def judge(self, axes: Sequence[Numbers]) -> Numbers | int:
        return compare(axes[2] + axes[3] - axes[0] - axes[1])

    def cause(self, state: State, yours: Force, his: Force) -> str:
        return f"Only the harder punch counts, and yours does up to {yours.now} against {his.now}"

    def milestones(self, state: State) -> Mapping[str, int]:
        length, turns = self.rules.round_length, super().milestones(state).values()
        return {f"round {(state['turn'] + away - 2) // length + 1}": away for away in turns}

    def clock(self, state: State) -> str:
        return f"Round {(state['turn'] - 1) // self.rules.round_length + 1}, " + (
            super().clock(state).lower()
        )
