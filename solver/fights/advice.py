"""What to play in one position, and what each other move would cost."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.contest import Contest, Floats, Move, Position, Side
from solver.engine.backward_induction import Solved

TIE = 1e-9
"""Scores nearer than this are the same."""

Mix: TypeAlias = dict[Move, float]
"""Moves with their chances, the likeliest first."""


class Option(NamedTuple):
    """One move, played now against the foe's best play, with perfect play after."""

    maneuver: Move
    score: float
    cost: float
    if_expected: float  # its score against a foe who knows that it is coming
    risky: bool  # it costs nothing, but only while the foe does not expect it


@dataclass(frozen=True)
class Advice:
    """Best play in one position.

    Whoever has the look should answer the move that he is shown. His mix here is his reply to
    the other's best move.
    """

    score: float
    mix: Mix
    foe_mix: Mix
    options: tuple[Option, ...] = field(repr=False)  # the recommended first, then the cheapest
    sees: Side | None


class Way(NamedTuple):
    """One way that a coin can fall."""

    chance: float
    position: Position


def beyond_tie(difference: float) -> float:
    """A gain or a cost, with no dust."""
    return difference if difference > TIE else 0.0


def advice_at(solved: Solved, position: Position) -> Advice:
    contest, matrix = solved.contest, solved.matrix(position)
    sees, score = contest.turns[position.phase].sees, solved.value(position)
    yours, his = (solved.strategy(side).mix(position) for side in Side)
    worst = matrix.min(axis=1)
    scores = worst if sees is Side.FOE else matrix @ his
    moves = contest.options(Side.YOU, position.phase)
    return Advice(
        score,
        as_mix(moves, yours),
        as_mix(contest.options(Side.FOE, position.phase), his),
        rank_options(moves, yours, score, scores, scores if sees is Side.YOU else worst, matrix),
        sees,
    )


def rank_options(
    moves: Sequence[Move], mix: Floats, best: float, scores: Floats, worst: Floats, matrix: Floats
) -> tuple[Option, ...]:
    costs = np.where(best - scores <= TIE, 0.0, best - scores)
    risky = (costs == 0) & (mix == 0) & (worst < best - TIE)
    order = np.lexsort((-matrix.mean(axis=1), risky, costs.round(12), -mix))
    return tuple(
        Option(moves[n], float(scores[n]), float(costs[n]), float(worst[n]), bool(risky[n]))
        for n in order
    )


def as_mix(moves: Sequence[Move], chances: Floats) -> Mix:
    return {moves[n]: float(chances[n]) for n in np.argsort(-chances, kind="stable") if chances[n]}


def ways(contest: Contest, position: Position) -> list[Way]:
    """The positions in which someone has a choice: this one, or those after a coin."""
    turn, outcomes = contest.turns[position.phase], contest.outcomes
    if any(turn.asks) or turn.length:
        return [Way(1.0, position)]
    return [
        Way(
            float(outcomes.chance[entry]),
            contest.entered(
                int(contest.after[position.board, outcomes.event[entry]]),
                int(outcomes.phase[entry]),
            ),
        )
        for entry in outcomes.entries(turn.cells[0, 0])
    ]
