"""Find one move, or one fixed mix, that is never worse than a move in any position.

All positions side by side would be a matrix of millions of columns. So a few columns propose a
mix, a sweep over them all looks for the ones that refute it, and those join the few.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.design.verdicts.survey import LEVEL, Survey
from solver.fights.advice import TIE
from solver.matrix.dominance import dominance

_SAMPLE = 64  # columns taken from each phase to start with
_REFUTING = 4  # columns taken from each batch in a sweep


def outclassing(survey: Survey, moves: Sequence[int]) -> dict[int, Floats]:
    """For each of these moves that is dominated, the mix over all of YOU's moves that does it."""
    sample = _sample(survey)
    columns: dict[int, list[Floats]] = {move: [] for move in moves}
    found: dict[int, Floats] = {}
    while columns:
        proposals = {}
        for move, some in columns.items():
            rivals = survey.rivals(move)
            place = int(rivals.searchsorted(move))
            edges = np.hstack([*_first_columns(survey, sample, move), *some])
            by = dominance(edges, place, engine=survey.solved.engine, scale=1).by
            if by is not None:
                proposals[move] = np.zeros(survey.legal.shape[1])
                proposals[move][rivals] = by
        refuting, gains = _sweep(survey, proposals)
        found |= {m: mix for m, mix in proposals.items() if not refuting[m] and gains[m] > TIE}
        columns = {move: columns[move] + more for move, more in refuting.items() if more}
    return found


class _Sample(NamedTuple):
    """What each move gives up against the best reply to a column. Rows are all of YOU's moves."""

    columns: dict[int, Floats]  # by phase: in a few columns
    totals: Floats  # [phase, move]: added over all the columns


def _sample(survey: Survey) -> _Sample:
    some: dict[int, list[Floats]] = {}
    totals = np.zeros(survey.legal.shape)
    for batch in survey:
        shortfall = batch.matrices - batch.matrices.max(axis=1, keepdims=True)
        totals[batch.phase, batch.rows] += shortfall.sum(axis=0).sum(axis=1)
        count = math.ceil(_SAMPLE * len(batch.boards) / survey.reached[:, batch.phase].sum())
        picked = np.linspace(0, shortfall[:, 0].size - 1, count).astype(int)
        boards, places = np.divmod(picked, shortfall.shape[2])
        columns = np.zeros((survey.legal.shape[1], count))
        columns[batch.rows] = shortfall[boards, :, places].T
        some.setdefault(batch.phase, []).append(columns)
    return _Sample({phase: np.hstack(parts) for phase, parts in some.items()}, totals)


def _first_columns(survey: Survey, sample: _Sample, move: int) -> list[Floats]:
    """A move's rivals' edge over it: in the sample of columns, and added over all of them.

    The total tells a mix that gains somewhere from one that only ties. The zeros keep any mix
    from being strictly better, so that a single move is named wherever one will do.
    """
    rivals, phases = survey.rivals(move), np.flatnonzero(survey.legal[:, move])
    total = (sample.totals[phases][:, rivals] - sample.totals[phases, move, None]).sum(axis=0)
    # Rounding in so long a sum must not make a true tie look like a loss.
    total[np.abs(total) < TIE] = 0
    return [
        np.zeros((len(rivals), 1)),
        *(sample.columns[phase][rivals] - sample.columns[phase][move] for phase in phases.tolist()),
        total[:, None] / max(1, np.abs(total).max()),
    ]


def _sweep(
    survey: Survey, proposals: dict[int, Floats]
) -> tuple[dict[int, list[Floats]], dict[int, float]]:
    """The columns where each proposal does worst, if it loses there, and the most that it gains."""
    refuting: dict[int, list[Floats]] = {move: [] for move in proposals}
    gains = dict.fromkeys(proposals, 0.0)
    for batch in survey if proposals else ():
        for move in proposals.keys() & set(batch.rows.tolist()):
            mix, own = proposals[move][batch.rows], batch.matrices[:, batch.rows.searchsorted(move)]
            used = np.flatnonzero(mix)
            edges = (mix[used] @ (batch.matrices[:, used] - own[:, None])).ravel()
            gains[move] = max(gains[move], float(edges.max()))
            # Twice the slack, so that a column which the proposal has passed is never added again.
            if edges.min() < -2 * LEVEL:
                worst = np.argpartition(edges, min(_REFUTING, len(edges) - 1))[:_REFUTING]
                boards, places = np.divmod(worst, own.shape[1])
                payoffs = batch.matrices[boards, :, places].T - own[boards, places]
                refuting[move].append(payoffs[batch.rows.searchsorted(survey.rivals(move))])
    return refuting, gains
