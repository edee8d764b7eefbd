"""The likeliest position in which a move is really needed."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Bools, Floats, Position, Side
from solver.design.verdicts.survey import Survey
from solver.engine.arrays import Indices
from solver.engine.backward_induction import Solved
from solver.engine.fast import needed_rows
from solver.matrix.zero_sum import solve_matrix


class Moment(NamedTuple):
    position: Position
    worth: float  # what going without the move costs there, for that turn


def moments(
    survey: Survey,
    groups: Sequence[list[int]],
    wanted: Collection[int],
    threshold: float,
    weights: Floats | Bools,
) -> dict[int, Moment]:
    """For each wanted move that is ever worth the threshold, its position of the greatest weight.

    `groups` are all the twins, and a group goes by its first move. `weights` is [board, phase].
    """
    solved, twins = survey.solved, {group[0]: group for group in groups}
    found: dict[int, Moment] = {}
    best = np.full(survey.legal.shape[1], np.inf)
    best[list(wanted)] = 0
    for phase, boards in survey.positions(whole=False):
        turn, weight = survey.contest.turns[phase], weights[boards, phase]
        own = np.isin(turn.rows, list(twins))
        rows = turn.rows[own]
        better = weight > best[rows].min()
        if len(rows) < 2 or not better.any():
            continue
        boards, weight = boards[better], weight[better]
        short = needed_rows(solved.contest, solved.flat, phase, boards, own, threshold)
        short &= weight[:, None] > best[rows]
        if turn.sees is None and len(asked := np.flatnonzero(short.any(axis=1))):
            short[asked] &= _played(solved, phase, boards[asked], [twins[row] for row in rows])
        for row in np.flatnonzero(short.any(axis=0)):
            move, places = int(rows[row]), np.flatnonzero(short[:, row])
            for place in places[np.argsort(-1.0 * weight[places], kind="stable")]:
                position = Position(int(boards[place]), phase)
                if (worth := _worth(solved, position, twins[move])) >= threshold:
                    found[move], best[move] = Moment(position, worth), weight[place]
                    break
    return found


def _played(solved: Solved, phase: int, boards: Indices, groups: Sequence[list[int]]) -> Bools:
    """[board, group]. A mix of the others makes up for a move that best play does not use."""
    members = [np.isin(solved.contest.turns[phase].rows, group) for group in groups]
    mixes = solved.strategy(Side.YOU).choices(phase, boards).mixes
    played: Bools = mixes @ np.transpose(members) > 0
    return played


def _worth(solved: Solved, position: Position, group: list[int]) -> float:
    turn = solved.contest.turns[position.phase]
    others = solved.matrix(position)[~np.isin(turn.rows, group)]
    if turn.sees is None:
        left = solve_matrix(others, engine=solved.engine).value
    else:
        left = others.max(axis=0).min() if turn.sees is Side.YOU else others.min(axis=1).max()
    return float(solved.value(position) - left)
