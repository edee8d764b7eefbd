"""Check a guarantee against an unknown foe, by methods that did not make it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from payoffs.contest.contest import Floats, Side
from solver.engine.response import best_response
from solver.fights.checks import TOLERANCE, by_nashpy, fights_to_roll, luck
from solver.fights.unknown.answers import AgainstUnknown, foes_data, outlook_for
from solver.fights.unknown.asked import standing
from solver.fights.unknown.clues import Clues
from solver.fights.unknown.fights import simulate
from solver.fights.unknown.opening import leads
from solver.fights.unknown.outlook import BlindOutlook
from solver.kernels.unknown.tables import (
    FIRST_COLUMN,
    FIRST_PLAY,
    FITS,
    FOE,
    MIX,
    REPLY,
    SEES,
    WIDTH,
    YOU,
)
from solver.progress import progress
from solver.questions.old_answer import Record
from solver.questions.setup import Setup

_SETTLED = 1e-11


@dataclass(frozen=True, eq=False, repr=False)
class UnknownVerification(AgainstUnknown):
    held: Sequence[float]  # what each suspect's best response holds the strategy to
    nashpy_score: float  # `if_told`, by Nashpy
    nashpy_difference: float  # the largest for any candidate
    simulated: float
    fights: int
    luck: float
    _columns = "exploitability nashpy_score simulated fights luck"

    @property
    def exploitability(self) -> float:
        """How far any candidate's best response is from the guarantee against him."""
        return float(np.abs(np.subtract(self.held, self.outlook.scores)).max())

    @property
    def checks(self) -> dict[str, bool]:
        return {
            "guarantee": self.exploitability <= TOLERANCE,
            "matrix": self.nashpy_difference <= TOLERANCE,
            "odds": abs(self.simulated - self.outlook.score) <= self.luck,
        }

    def records(self) -> Sequence[Record]:
        outlook, own = self.outlook, ("nashpy_score", "nashpy_difference", "simulated", "fights")
        return [
            {
                **{key: getattr(outlook, key) for key in ("score", "ceiling", "if_told")},
                **{key: getattr(self, key) for key in ("exploitability", *own, "luck")},
                "nashpy_positions": len(outlook.field.matchups),
                "gap": max(each.solved.gap for each in outlook.field.matchups),
                "passed": all(self.checks.values()),
            }
        ]

    def _gist(self) -> str:
        verdict = "passes" if all(self.checks.values()) else "fails"
        return f"{self.title}: the guarantee of {self.outlook.score:.7f} {verdict}."

    def _figures(self) -> Record:
        outlook = self.outlook
        foes = foes_data(outlook.clues, score=outlook.scores, if_told=outlook.told, held=self.held)
        return {**self.records()[0], **self._guess(), "foes": foes, **self.matchup.facts}


def verify_unknown(
    setup: Setup, clues: Clues, fights: int | None, seed: int
) -> UnknownVerification:
    outlook = outlook_for(setup, standing(setup, clues), times=2)
    field = outlook.field
    fights = fights_to_roll(fights, outlook.odds.turns, setup.no_limit)
    held = held_to(outlook)
    told = [
        by_nashpy(m.solved, start) for m, start in zip(field.matchups, field.starts, strict=True)
    ]
    return UnknownVerification(
        outlook,
        [float(held[k]) for k in field.numbers],
        float(field.chances @ told),
        float(np.abs(field.told - told).max()),
        simulate(outlook, fights, seed),
        fights,
        luck(outlook.odds, fights),
    )


def held_to(outlook: BlindOutlook) -> Floats:
    """Each candidate's best response to the strategy, by value iteration on every column."""
    field = outlook.field
    known = [
        best_response(m.contest, m.solved.strategy(Side.YOU), engine=m.engine).values
        for m in field.matchups
    ]
    if outlook.alone:
        return np.array([known[0][field.starts[0]]])
    layout, plan, first = field.layout, outlook.bounds.plan, outlook.opening
    joint, values = layout.joint, field.values(known)
    places = np.argwhere(joint.occurs)
    with progress("Finding the best responses", len(places)) as advance:
        for board, stage in places[np.lexsort((places[:, 1], -places[:, 0]))].tolist():
            _respond(outlook, values, plan.values, board, np.arange(*joint.stages[stage]))
            advance(1)
    cells, held = np.arange(first.payoffs[0].size).reshape(len(outlook.rows), -1), []
    for k, legal in enumerate(first.legal):
        chances, boards, slots = leads(joint, 0, layout.start, k, cells)
        payoffs = (chances * values[boards, slots]).sum(axis=-1)
        held.append((payoffs * first.answers.T).sum(axis=0)[legal].min())
    return np.array(held)


def _respond(
    outlook: BlindOutlook, values: Floats, claimed: Floats, board: int, phases: np.ndarray
) -> None:
    """Value one stage. It starts from the claimed values, and leaves them if they are wrong."""
    joint, play = outlook.field.layout.joint, outlook.bounds.plan.play
    widths = joint.phases[phases, WIDTH]
    firsts = np.cumsum(widths) - widths
    phase, column = phases.repeat(widths), np.arange(widths.sum()) - firsts.repeat(widths)
    shape = joint.phases[phase]
    sees = shape[:, SEES, None] == YOU
    places = (
        shape[:, FIRST_PLAY, None] + np.where(sees, column[:, None] * REPLY, 0) + np.arange(MIX)
    )
    used = np.arange(MIX) < np.where(sees, REPLY, MIX)
    mixes = np.where(used, play.chances[board].take(places, mode="clip"), 0)
    slip, n = np.nonzero(mixes)
    cells = play.rows[board, places[slip, n]] * shape[slip, WIDTH] + column[slip]
    shown = shape[slip, SEES] == FOE
    present = int(joint.phases[phases[0], FITS] & joint.standing[board])
    for k in (k for k in range(present.bit_length()) if present >> k & 1):
        chances, boards, slots = leads(joint, board, phase[slip], k, cells)
        barred = np.where(joint.able[shape[:, FIRST_COLUMN] + column] >> k & 1, 0, np.inf)
        own, change = joint.slot_of[phases, k], np.inf
        values[board, own] = claimed[board, own]
        while change > _SETTLED:
            each = (chances * values[boards, slots]).sum(axis=1)
            scores = np.bincount(slip, mixes[slip, n] * each, len(column))
            np.minimum.at(scores, slip[shown], each[shown])  # a mix hides nothing from one who sees
            least = np.minimum.reduceat(scores + barred, firsts)
            change, values[board, own] = np.abs(least - values[board, own]).max(), least
