"""Find one move, or one fixed mix, that is never worse than a move in any position.

All positions side by side would be a matrix of millions of columns. So a few columns propose a
mix, a sweep over them all looks for the ones that refute it, and those join the few.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from payoffs.contest import Floats
from solver.advice.advice import TIE
from solver.advice.verdicts.survey import LEVEL, Survey
from solver.matrix.dominance import dominance

_SAMPLE = 64  # columns taken from each batch to start with
_REFUTING = 4  # columns taken from each batch in a sweep


def outclassing(survey: Survey, moves: Sequence[int]) -> dict[int, Floats]:
    """For each of these moves that is dominated, the mix over all of YOU's moves that does it."""
    columns = _first_columns(survey, moves)
    found: dict[int, Floats] = {}
    while columns:
        proposals = {}
        for move, some in columns.items():
            rivals = survey.rivals(move)
            place = int(rivals.searchsorted(move))
            by = dominance(np.hstack(some), place, engine=survey.solved.engine, scale=1).by
            if by is not None:
                proposals[move] = np.zeros(survey.legal.shape[1])
                proposals[move][rivals] = by
        refuting, gains = _sweep(survey, proposals)
        found |= {m: mix for m, mix in proposals.items() if not refuting[m] and gains[m] > TIE}
        columns = {move: columns[move] + more for move, more in refuting.items() if more}
    return found


def _first_columns(survey: Survey, moves: Sequence[int]) -> dict[int, list[Floats]]:
    """Each move's rivals' edge over it: in a sample of columns, and added over all of them.

    The total tells a mix that gains somewhere from one that only ties. The zeros keep any mix
    from being strictly better, so that a single move is named wherever one will do.
    """
    rivals = {move: survey.rivals(move) for move in moves}
    columns = {move: [np.zeros((len(rivals[move]), 1))] for move in moves}
    totals = {move: np.zeros(len(rivals[move])) for move in moves}
    for batch in survey:
        shortfall = batch.matrices - batch.matrices.max(axis=1, keepdims=True)
        total, width = shortfall.sum(axis=(0, 2)), shortfall[:, 0].size
        boards, places = np.divmod(
            np.linspace(0, width - 1, _SAMPLE).astype(int), shortfall.shape[2]
        )
        sample = shortfall[boards, :, places].T
        for move in set(moves) & set(batch.rows.tolist()):
            rows, own = batch.rows.searchsorted(rivals[move]), batch.rows.searchsorted(move)
            totals[move] += total[rows] - total[own]
            if len(columns[move]) <= _SAMPLE:
                columns[move].append(sample[rows] - sample[own])
    for move, total in totals.items():
        # Rounding in so long a sum must not make a true tie look like a loss.
        total[np.abs(total) < TIE] = 0
        columns[move].append(total[:, None] / max(1, np.abs(total).max()))
    return columns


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
