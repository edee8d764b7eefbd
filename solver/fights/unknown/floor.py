"""YOU's strategy against several candidates: it depends on the position and on who still fits.

At first each candidate who fits weighs what he did at the start. Then he is weighed by how often
he brings the fight there, and the play moves a step towards the best for those weights.
"""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from payoffs.contest.contest import Floats
from solver.engine.order import too_near_a_stall
from solver.fights.unknown.joint import JointLayout
from solver.kernels.compiler import direct, mode
from solver.kernels.unknown.floor import Plan, choose, flow
from solver.kernels.unknown.program import WORK, Program
from solver.kernels.unknown.tables import (
    CANDIDATE,
    FIRST_SLOT,
    LAST_SLOT,
    WIDTH,
    FoePlay,
    Play,
)
from solver.kernels.unknown.turn import add_threat, settle
from solver.progress import progress

_STEPS = 4  # between two exact valuations
_BLUFF = 0.02  # of a position's weight, kept for candidates who do not come there
_RARE = 1e-4  # of the fights; a position that fewer reach keeps its play
_BATCH = 16  # boards


class Floor:
    def __init__(self, layout: JointLayout, known: Floats, chances: Floats, lp: Program) -> None:
        self._joint, self._chances, self._lp = layout.joint, chances, lp
        self._start = layout.joint.slot_of[layout.start]
        self._usual = chances[layout.joint.slots[:, CANDIDATE]]
        self._system = np.zeros((int(np.diff(layout.joint.stages).max()) + 1,) * 2)
        places = len(known), layout.places
        self._plan = self.best = Plan(
            known.copy(),
            Play(np.zeros(places, np.int16), np.zeros(places)),
            FoePlay(np.zeros((*known.shape, 3), np.int16), np.zeros((*known.shape, 3), np.float32)),
            FoePlay(np.zeros((*known.shape, 1), np.int16), np.ones((*known.shape, 1), np.float32)),
        )
        self.reach, self._steps = np.zeros(known.shape), 0  # [board, slot], over the steps
        self._compile()
        self._sweep(np.tile(self._usual, (len(known), 1)), 1.0, True)

    @property
    def score(self) -> float:
        return float(self.best.values[0, self._start] @ self._chances)

    def improve(self, everywhere: bool = False) -> None:
        """`best` changes only for the better. `everywhere` mends rare positions too."""
        firsts, lasts = self._joint.phases[:, [FIRST_SLOT, LAST_SLOT]].T
        if self._plan is self.best:
            self._plan = deepcopy(self.best)
        for step in range(1, _STEPS + 1):
            totals = np.add.reduceat(self.reach, firsts, axis=1).repeat(lasts - firsts, axis=1)
            weights = np.where(totals > _RARE, self.reach + _BLUFF * totals * self._usual, 0.0)
            if everywhere and step == 1:  # each is weighed by how often he comes to the board
                candidates = self._joint.slots[:, CANDIDATE]
                come = self.reach @ np.eye(len(self._chances))[candidates]
                come += 1e-3 * come.sum(axis=1, keepdims=True) + 1e-9 * self._chances
                self._sweep(np.where(totals > _RARE, 0, come[:, candidates]), 0.5, False)
            self._sweep(weights, 2 / (self._steps + 3), step == _STEPS)
        if self._plan.values[0, self._start] @ self._chances > self.score:
            self.best = self._plan

    def _compile(self) -> None:
        """These kernels are compiled apart from the rest, since most questions do without them."""
        joint, plan, lp = self._joint, self._plan, self._lp
        examples: dict[Callable[..., Any], tuple[object, ...]] = {
            add_threat: (joint, plan.values, 0, 0, 0, 0, lp),
            settle: (joint, plan.values, 0, 0, lp),
            choose: (0, 0, 1.0, True, joint, self.reach, plan, lp, self._system),
        }
        with progress("Compiling for an unknown foe (once)", 4, nested=True) as advance:
            for kernel, example in examples.items() if mode.machine_code else ():
                direct(kernel, *example)
                advance(1)

    def _sweep(self, weights: Floats, pace: float, exact: bool) -> None:
        joint, plan = self._joint, self._plan
        with progress("Playing against them all", len(weights)) as advance:
            for last in range(len(weights) - 1, -1, -_BATCH):
                first = max(0, last + 1 - _BATCH)
                if not choose(
                    first, last, pace, exact, joint, weights, plan, self._lp, self._system
                ):
                    raise too_near_a_stall()
                advance(_BATCH)
        if exact:
            moves = (
                np.diff(joint.phases[:, FIRST_SLOT : LAST_SLOT + 1]).ravel()
                * joint.phases[:, WIDTH]
            )
            each = np.add.reduceat(moves, joint.stages[:, 0])
            self._lp.counts[WORK] += 3 * int(joint.occurs.sum(axis=0) @ each)
        arrivals = np.zeros((2, *weights.shape))
        arrivals[0, 0, self._start] = self._chances
        flow(joint, plan.play, plan.expected, 1e-7, arrivals)
        self._steps += 1
        self.reach += (arrivals[1] - self.reach) * 2 / (self._steps + 1)
