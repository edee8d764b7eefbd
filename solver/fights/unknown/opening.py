"""The turn at hand, which is solved with the candidates' true chances and the tie rule."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Bools, Floats
from solver.kernels.packed import Longs
from solver.kernels.unknown.program import PRESENT, ROWS, THREATS, program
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
from solver.matrix.tie_rule import best

_SIMPLER = 5e-5  # of the score, which may go for a plain maneuver in place of a mix


class Leads(NamedTuple):
    """Where some cells lead for one candidate, each as [..., way]."""

    chances: Floats
    boards: Longs
    slots: Longs


def leads(joint: Joint, board: int, phase: Longs | int, who: int, places: Longs) -> Leads:
    """Where one candidate's cells lead from a position. A place is row * WIDTH + column."""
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
    """The turn at hand, and how both sides play it."""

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
    """The first turn, if `sees` has the look and what follows is worth `values`."""
    height, width = joint.phases[phase, [HEIGHT, WIDTH]].tolist()
    places, everyone = np.arange(height * width).reshape(height, -1), np.arange(len(chances))
    ahead = (leads(joint, 0, phase, int(who), places) for who in everyone)
    payoffs = np.array([(chance * values[to, slot]).sum(axis=-1) for chance, to, slot in ahead])
    able = joint.able[joint.phases[phase, FIRST_COLUMN] :][:width]
    legal = (able >> everyone[:, None]) & 1 > 0
    joint = joint._replace(phases=joint.phases.copy())
    joint.phases[phase, SEES] = sees
    turn = FirstTurn(payoffs, legal, *_solve(joint, phase, values, chances))
    if sees == YOU:
        _prefer_single_replies(turn, chances)
    else:
        _prefer_a_single_move(turn, chances, is_seen=sees == FOE)
    if sees == FOE:
        turn.expected[:] = 0
        turn.expected[everyone, best([-turn.against])] = chances
    return turn


def _solve(joint: Joint, phase: int, values: Floats, chances: Floats) -> tuple[Floats, Floats]:
    """A FirstTurn's `answers` and `expected`, before ties are broken."""
    height, width = joint.phases[phase, [HEIGHT, WIDTH]].tolist()
    lp = program(len(chances), height, width)
    lp.counts[PRESENT], lp.slots[:], lp.weights[:] = len(chances), joint.slot_of[phase], chances
    begin(joint, phase, lp)
    settle(joint, values, 0, phase, lp)
    answers, expected = np.zeros((width, height)), np.zeros((len(chances), width))
    for place, (row, view) in enumerate(lp.rows[: lp.counts[ROWS]]):
        answers[lp.view_of == view, row] = lp.mix[place]
    answers[lp.view_of < 0, lp.answers[lp.view_of < 0]] = 1
    for threat, (column, _, maker) in enumerate(lp.threats[: lp.counts[THREATS]]):
        expected[maker, column] += lp.masses[threat]
    return answers, expected


def _prefer_single_replies(turn: FirstTurn, chances: Floats) -> None:
    """Answer each column with one row, wherever one gives up next to nothing against anyone."""
    margins = turn.payoffs - turn.scores[:, None, None]
    holds = np.where(turn.legal[:, None], margins, np.inf).min(axis=0) >= -_SIMPLER / 10
    totals, showing = _totals(turn, chances), chances @ turn.legal
    for column in np.flatnonzero(holds.any(axis=0)):
        scores = np.where(holds[:, column], totals[column] / showing[column], -np.inf)
        turn.answers[column] = 0
        turn.answers[column, best([scores, totals.mean(axis=0)])] = 1


def _prefer_a_single_move(turn: FirstTurn, chances: Floats, is_seen: bool) -> None:
    """Play the safest row, if the foe sees it or a mix would gain next to nothing."""
    sure = chances @ np.where(turn.legal[:, None], turn.payoffs, np.inf).min(axis=2)
    if is_seen or sure.max() >= chances @ turn.scores - _SIMPLER:
        turn.answers[:] = 0
        turn.answers[:, best([sure, _totals(turn, chances).mean(axis=0)])] = 1


def _totals(turn: FirstTurn, chances: Floats) -> Floats:
    """[column, row]: the payoffs of those who may play the column, times their chances, added."""
    totals: Floats = np.einsum("kic,kc->ci", turn.payoffs, turn.legal * chances[:, None])
    return totals
