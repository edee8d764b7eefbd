"""The turn at hand, which is solved with the candidates' true chances and the tie rule."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Bools, Floats
from solver.kernels.packed import Longs
from solver.kernels.unknown import program as lp_
from solver.kernels.unknown.tables import (
    EVENT,
    FIRST_CELL,
    FIRST_CHANCE,
    FIRST_COLUMN,
    FOE,
    HEIGHT,
    PHASE,
    SEES,
    WIDTH,
    YOU,
    Joint,
)
from solver.kernels.unknown.turn import begin, settle

_SIMPLER = 5e-5  # of the score, which may go for a plain maneuver in place of a mix
_TIE = 1e-9


class Leads(NamedTuple):
    """Where some cells lead for one candidate, each as [..., way]."""

    chances: Floats
    boards: Longs
    slots: Longs


def leads(joint: Joint, board: int, phase: Longs | int, who: int, places: Longs) -> Leads:
    """A place is row * WIDTH + column."""
    slot = joint.slots[joint.slot_of[phase, who]]
    at = slot[..., FIRST_CELL] + places
    steps = joint.steps[at]
    return Leads(
        joint.chances[slot[..., FIRST_CHANCE] + joint.cells[at]],
        joint.after[board, steps[..., EVENT]].astype(np.int64),
        joint.slot_of[steps[..., PHASE], who].astype(np.int64),
    )


@dataclass(frozen=True)
class FirstTurn:
    payoffs: Floats  # [candidate, row, column]: what YOU's strategy is sure of after each cell
    legal: Bools  # [candidate, column]
    answers: Floats  # [column, row]: YOU's mix, which differs by column only with the look
    expected: Floats  # [candidate, column]: the foe's play, times his chance

    @property
    def against(self) -> Floats:
        """[candidate, column]: YOU's score; inf where he cannot play it."""
        return np.where(self.legal, (self.payoffs * self.answers.T).sum(axis=1), np.inf)

    @property
    def scores(self) -> Floats:
        """What YOU is sure of against each candidate."""
        scores: Floats = self.against.min(axis=1).clip(0, 1)
        return scores


def opening(joint: Joint, phase: int, values: Floats, chances: Floats, sees: int) -> FirstTurn:
    """The first turn, if `sees` has the look."""
    height, width = joint.phases[phase, [HEIGHT, WIDTH]].tolist()
    places, everyone = np.arange(height * width).reshape(height, -1), np.arange(len(chances))
    ahead = (leads(joint, 0, phase, int(who), places) for who in everyone)
    payoffs = np.array([(chance * values[to, slot]).sum(axis=-1) for chance, to, slot in ahead])
    legal = (joint.able[joint.phases[phase, FIRST_COLUMN] :][:width] >> everyone[:, None]) & 1 > 0
    joint = joint._replace(phases=joint.phases.copy())
    joint.phases[phase, SEES] = sees
    answers, expected = _solve(joint, phase, values, chances)
    found = FirstTurn(payoffs, legal, answers, expected)
    # Of equal moves, the one that does best against a foe who picks at random.
    shares = legal * chances[:, None]
    means = np.einsum("kic,kc->ci", payoffs, shares)
    if sees == YOU:
        slack = np.where(legal[:, None], payoffs - found.scores[:, None, None], np.inf).min(axis=0)
        for column in range(width):
            if (holds := slack[:, column] >= -_SIMPLER / 10).any():
                answers[column] = _surely(
                    holds, means[column] / shares[:, column].sum(), means.mean(0)
                )
        return found
    sure = chances @ np.where(legal[:, None], payoffs, np.inf).min(axis=2)
    if sees == FOE or sure.max() >= chances @ found.scores - _SIMPLER:
        answers[:] = _surely(sure >= sure.max() - _TIE, means.mean(axis=0))
    if sees == FOE:
        expected[:] = 0
        expected[everyone, found.against.round(9).argmin(axis=1)] = chances
    return found


def _solve(joint: Joint, phase: int, values: Floats, chances: Floats) -> tuple[Floats, Floats]:
    height, width = joint.phases[phase, [HEIGHT, WIDTH]].tolist()
    lp = lp_.program(len(chances), height, width)
    lp.counts[lp_.PRESENT], lp.slots[:], lp.weights[:] = len(chances), joint.slot_of[phase], chances
    begin(joint, phase, lp)
    settle(joint, values, 0, phase, lp)
    answers, expected = np.zeros((width, height)), np.zeros((len(chances), width))
    for (row, view), chance in zip(lp.rows[: lp.counts[lp_.ROWS]], lp.mix, strict=False):
        answers[lp.view_of == view, row] = chance
    answers[lp.view_of < 0, lp.answers[lp.view_of < 0]] = 1
    for (column, _, maker), mass in zip(
        lp.threats[: lp.counts[lp_.THREATS]], lp.masses, strict=False
    ):
        expected[maker, column] += mass
    return answers, expected


def _surely(allowed: Bools, *merits: Floats) -> Floats:
    for merit in merits:
        allowed = allowed & (merit >= merit[allowed].max() - _TIE)
    return np.eye(1, len(allowed), int(allowed.argmax())).ravel()
