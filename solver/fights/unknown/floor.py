"""YOU's strategy against several candidates: it depends on the position and on who still fits.

At first each candidate who fits weighs what he did at the start. Then he is weighed by how often
he brings the fight there, and the play moves a step towards the best for those weights.
"""

from copy import deepcopy

import numpy as np

from payoffs.contest.contest import Floats
from solver.engine.order import too_near_a_stall
from solver.fights.unknown.crew import Band, Crew
from solver.fights.unknown.joint import JointLayout
from solver.kernels.packed import Longs
from solver.kernels.unknown.floor import Plan, Sweep, flow, improve_play
from solver.kernels.unknown.tables import CANDIDATE, FIRST_SLOT, LAST_SLOT, FoePlay, Play

_STEPS = 4  # between two exact valuations
_BLUFF = 0.02  # of a position's weight, kept for candidates who do not come there
_RARE = 1e-4  # of the fights; a position that fewer reach keeps its play
_DUST = 1e-7  # a chance too small to follow


class Floor:
    """`best` is the best plan so far, and `reach` [board, slot] how often play comes to each."""

    def __init__(self, layout: JointLayout, known: Floats, chances: Floats, crew: Crew) -> None:
        self._joint, self._chances, self._crew = layout.joint, chances, crew
        self._start = layout.joint.slot_of[layout.start]
        self._candidates = layout.joint.slots[:, CANDIDATE]
        self._usual = chances[self._candidates]
        self._plan = self.best = _blank_plan(known, layout.places)
        self.reach, self._sweeps = np.zeros(known.shape), 0
        self._sweep(Sweep(np.tile(self._usual, (len(known), 1)), pace=1.0, exact=True))

    @property
    def score(self) -> float:
        """What the best plan is sure of, from the start."""
        return self._score_of(self.best)

    def improve(self, everywhere: bool = False) -> None:
        """Take a few more steps. `best` changes only for the better.

        With `everywhere`, the play at positions that are rarely reached is mended too.
        """
        firsts, lasts = self._joint.phases[:, [FIRST_SLOT, LAST_SLOT]].T
        if self._plan is self.best:
            self._plan = deepcopy(self.best)
        for step in range(1, _STEPS + 1):
            totals = np.add.reduceat(self.reach, firsts, axis=1).repeat(lasts - firsts, axis=1)
            weights = np.where(totals > _RARE, self.reach + _BLUFF * totals * self._usual, 0.0)
            if everywhere and step == 1:
                rare = np.where(totals > _RARE, 0.0, self._weights_by_board())
                self._sweep(Sweep(np.ascontiguousarray(rare), pace=0.5, exact=False))
            self._sweep(Sweep(weights, pace=2 / (self._sweeps + 3), exact=step == _STEPS))
        if self._score_of(self._plan) > self.score:
            self.best = self._plan

    def _score_of(self, plan: Plan) -> float:
        return float(plan.values[0, self._start] @ self._chances)

    def _weights_by_board(self) -> Floats:
        """[board, slot]: how often its candidate comes to the board in any phase, but never 0."""
        come = self.reach @ np.eye(len(self._chances))[self._candidates]
        come += 1e-3 * come.sum(axis=1, keepdims=True) + 1e-9 * self._chances
        weights: Floats = come[:, self._candidates]
        return weights

    def _sweep(self, sweep: Sweep) -> None:
        """Change the play, and then average into `reach` where it now leads."""
        joint, plan = self._joint, self._plan
        size = int(np.diff(joint.stages).max()) + 1

        def improve_band(band: Band, boards: Longs) -> None:
            system = np.zeros((size, size))
            if not improve_play(boards, band.stages, sweep, joint, plan, band.lp, system):
                raise too_near_a_stall()

        self._crew.sweep("Playing against them all", improve_band)
        if sweep.exact:
            self._crew.charge(3 * self._crew.columns)
        arrivals = np.zeros((2, *self.reach.shape))
        arrivals[0, 0, self._start] = self._chances
        flow(joint, plan.play, plan.expected, _DUST, arrivals)
        self._sweeps += 1
        self.reach += (arrivals[1] - self.reach) * 2 / (self._sweeps + 1)


def _blank_plan(known: Floats, places: int) -> Plan:
    """A plan with no play yet, and the known-foe values."""
    own, mixed, single = (len(known), places), (*known.shape, 3), (*known.shape, 1)
    return Plan(
        values=known.copy(),
        play=Play(np.zeros(own, np.int16), np.zeros(own)),
        expected=FoePlay(np.zeros(mixed, np.int16), np.zeros(mixed, np.float32)),
        worst=FoePlay(np.zeros(single, np.int16), np.ones(single, np.float32)),
    )
