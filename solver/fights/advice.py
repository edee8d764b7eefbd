"""What to play in one position of a solved contest, with the look or without, and the costs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.contest import Contest, Floats, Move, Position, Side
from solver.engine.backward_induction import Solved
from solver.matrix.tie_rule import TIE as TIE
from solver.matrix.zero_sum import solve_matrix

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


class Reply(NamedTuple):
    """YOU's answer to a move that the foe has shown."""

    seen: Move
    reply: Move
    score: float
    keeps_look: bool  # YOU is sure to choose second next time too
    options: tuple[Option, ...]  # every answer to `seen`, the best first
    mix: Mix  # `reply` alone, unless the move may be an unknown foe's bluff

    def __repr__(self) -> str:
        return f"<Reply to {self.seen}: {self.reply}, with score {self.score:.6f}>"


@dataclass(frozen=True)
class Counters:
    """YOU's answer to every move that the foe could show."""

    replies: tuple[Reply, ...] = field(repr=False)
    score: float  # when YOU sees, against the foe's best move
    look_worth: float  # that score, less the score when nobody sees


class Way(NamedTuple):
    """One way that a coin can fall."""

    chance: float
    position: Position


def beyond_tie(difference: float) -> float:
    """A gain or a cost, with no dust."""
    return difference if difference > TIE else 0.0


def advice_at(solved: Solved, position: Position) -> Advice:
    """Best play for both sides, and what each other move of YOU's would cost."""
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


def counters(solved: Solved, position: Position) -> Counters:
    """YOU's reply to each of the foe's moves, and what the look is worth."""
    # Who sees changes only the order of play, so the position's one matrix answers it all.
    contest, matrix = solved.contest, solved.matrix(position)
    cells, outcomes = contest.turns[position.phase].cells, contest.outcomes
    moves = contest.options(Side.YOU, position.phase)
    rows = solved.replies(position, Side.YOU)
    replies = []
    for column, seen in enumerate(contest.options(Side.FOE, position.phase)):
        row, scores = rows[column], matrix[:, column]
        onward = outcomes.phase[outcomes.entries(cells[row, column])]
        keeps = all(contest.turns[phase].sees is Side.YOU for phase in onward)
        score, mix = float(scores[row]), np.eye(1, len(moves), row)[0]
        options = rank_options(moves, mix, score, scores, scores, matrix)
        replies.append(Reply(seen, moves[row], score, keeps, options, {moves[row]: 1.0}))
    seeing = float(matrix.max(axis=0).min())
    worth = seeing - solve_matrix(matrix, engine=solved.engine).value
    return Counters(tuple(replies), seeing, beyond_tie(worth))


def rank_options(
    moves: Sequence[Move], mix: Floats, value: float, scores: Floats, worst: Floats, matrix: Floats
) -> tuple[Option, ...]:
    """Every move with its cost: those of the mix first, then the cheapest and the safest."""
    costs = np.where(value - scores <= TIE, 0.0, value - scores)
    risky = (costs == 0) & (mix == 0) & (worst < value - TIE)
    order = np.lexsort((-matrix.mean(axis=1), risky, costs.round(12), -mix))
    return tuple(
        Option(moves[n], float(scores[n]), float(costs[n]), float(worst[n]), bool(risky[n]))
        for n in order
    )


def as_mix(moves: Sequence[Move], chances: Floats) -> Mix:
    """The moves that have a chance, the likeliest first."""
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
