"""The likeliest position in which a move is really needed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from payoffs.contest import Bools, Floats, Position, Side
from solver.advice.verdicts.survey import Survey
from solver.engine.reach import likelihood
from solver.engine.solving import Solved
from solver.matrix.game import solve_matrix


class Moment(NamedTuple):
    position: Position
    worth: float  # what going without the move costs there, for that turn


class Moments(NamedTuple):
    """Groups of twins are known by their first moves."""

    special: dict[int, Moment]  # those that are ever worth the threshold
    idle: set[int]  # those that best play uses nowhere, whatever has gone before


def moments(survey: Survey, groups: Sequence[list[int]], threshold: float) -> Moments:
    solved = survey.solved
    suspects: dict[int, list[tuple[int, int]]] = {group[0]: [] for group in groups}
    idle = set(suspects)
    for batch in survey if groups else ():
        value = solved.values[batch.boards, batch.phase]
        # Best play that does not use the move loses nothing without it.
        choices = solved.strategy(Side.YOU).choices(batch.phase, batch.boards)
        sees = survey.contest.turns[batch.phase].sees
        played = choices.replied() if sees is Side.YOU else choices.mixes > 0
        for group in (group for group in groups if group[0] in batch.rows):
            own = np.isin(batch.rows, group)
            used = np.flatnonzero(played[:, own].any(axis=1))
            if not len(used):
                continue
            idle.discard(group[0])
            short = value[used] - _without(batch.matrices[used], own, sees) >= threshold
            suspects[group[0]] += [(b, batch.phase) for b in batch.boards[used[short]].tolist()]
    if not any(suspects.values()):
        return Moments({}, idle)
    visits = likelihood(survey.contest, solved.strategy(Side.YOU), solved.strategy(Side.FOE))
    found = {}
    for group in groups:
        for place in sorted(suspects[group[0]], key=lambda place: -visits[place]):
            if (worth := _worth(solved, Position(*place), group)) >= threshold:
                found[group[0]] = Moment(Position(*place), worth)
                break
    return Moments(found, idle)


def _without(matrices: Floats, own: Bools, sees: Side | None) -> Floats:
    """What the other moves make sure of, without mixing. With none left, he does as he can."""
    others = matrices[:, ~own] if (~own).any() else matrices
    floor: Floats = (
        others.max(axis=1).min(axis=1) if sees is Side.YOU else others.min(axis=2).max(axis=1)
    )
    return floor


def _worth(solved: Solved, position: Position, group: list[int]) -> float:
    turn, matrix = solved.contest.turns[position.phase], solved.matrix(position)
    own = np.isin(turn.rows, group)
    if own.all():
        return 0.0
    if turn.sees is None:
        left = solve_matrix(matrix[~own], engine=solved.engine).value
    else:
        left = float(_without(matrix[None], own, turn.sees)[0])
    return float(solved.values[position]) - left
