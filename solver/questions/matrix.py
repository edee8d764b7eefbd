"""`matrix`: one position's payoffs, and best play on them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from payoffs.contest.contest import Floats, Move, Side
from payoffs.files.matrices.game import corner
from payoffs.game import Who
from solver.fights.solution import matrix_at
from solver.matrix.zero_sum import to_nashpy
from solver.questions.answer import Record, mix_data
from solver.questions.fight_answer import (
    FightAnswer,
    Labels,
    fight_keys,
    labels_of,
    side_word,
    standing_of,
)
from solver.questions.options import ObjectiveOptions, PositionOptions, RuleOptions, SolvingOptions
from solver.questions.setup import Setup


class MatrixOptions(RuleOptions, PositionOptions, SolvingOptions, ObjectiveOptions):
    """The keywords of `matrix`."""


class PayoffMatrix(FightAnswer):
    """YOU's score for each pair of moves in one position, with perfect play after."""

    score: float
    rows: list[Move]
    columns: list[Move]
    payoffs: Floats
    position: Mapping[str, int | str]
    sees: str | None
    mix: list[dict[str, Any]]
    foe_mix: list[dict[str, Any]]
    one_turn: bool
    points: str  # what one turn's score counts
    labels: Labels
    holds_back: dict[str, list[str]]  # each side's moves that bid for the look
    standing: str | None

    def records(self) -> Sequence[Record]:
        heads = [corner(self.sees), *map(str, self.columns)]
        return [
            dict(zip(heads, [str(move), *row.tolist()], strict=True))
            for move, row in zip(self.rows, self.payoffs, strict=True)
        ]

    def to_nashpy(self) -> Any:
        """The same matrix as a Nashpy game."""
        return to_nashpy(self.payoffs)


def matrix(you: Who, foe: Who, **options: Unpack[MatrixOptions]) -> PayoffMatrix:
    """The score of `you` for every pair of maneuvers here, with perfect play after.

    >>> import sizeup
    >>> sizeup.matrix("masque", "louie").payoffs.shape
    (28, 15)
    """
    setup = Setup.of(options, MatrixOptions)
    fight = setup.fight(you, setup.side(foe))
    position = replace(fight.start, state=fight.start.referee.leading(fight.start.state))
    matchup = fight.solved(position)
    found, advice = matrix_at(matchup.solved, matchup.contest.start), fight.advice(position)

    def held(side: Side, moves: list[Move]) -> list[str]:
        known = position.referee.moves[side]
        return [str(move) for move in moves if known.holds_back(move, position.state)]

    return PayoffMatrix(
        **fight_keys(fight.game, position),
        score=advice.score,
        rows=found.rows,
        columns=found.columns,
        payoffs=found.payoffs,
        position=matchup.contest.shown(matchup.contest.start),
        sees=side_word(advice.sees),
        mix=mix_data(advice.mix),
        foe_mix=mix_data(advice.foe_mix),
        one_turn=fight.one_turn,
        points=position.referee.commentary.points,
        labels=labels_of(position, found.rows, found.columns),
        holds_back={"you": held(Side.YOU, found.rows), "foe": held(Side.FOE, found.columns)},
        standing=standing_of(fight, position),
        notes=setup.notes,
    )
