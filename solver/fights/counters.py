"""The best reply to every move that the foe could show, and what seeing it is worth."""

from dataclasses import dataclass, field
from typing import NamedTuple

from payoffs.contest.contest import Move, Position, Side
from solver.engine.backward_induction import Solved
from solver.engine.tie_rule import best, surely
from solver.fights.advice import TIE, Option, beyond_tie, rank_options
from solver.matrix.zero_sum import solve_matrix


class Reply(NamedTuple):
    seen: Move
    reply: Move
    score: float
    keeps_look: bool  # YOU is sure to choose second next time too
    options: tuple[Option, ...]  # every answer to `seen`, the best first

    def __repr__(self) -> str:
        return f"<Reply to {self.seen}: {self.reply}, with score {self.score:.6f}>"


@dataclass(frozen=True)
class Counters:
    replies: tuple[Reply, ...] = field(repr=False)
    score: float  # when YOU sees, against the foe's best move
    look_worth: float  # that score, less the score when nobody sees


def counters(solved: Solved, position: Position) -> Counters:
    """Who sees changes only the order of play, so the position's one matrix answers it all."""
    contest, matrix = solved.contest, solved.matrix(position)
    cells, outcomes = contest.turns[position.phase].cells, contest.outcomes
    moves = contest.options(Side.YOU, position.phase)
    rows = best([matrix.T, matrix.mean(axis=1)[None]], TIE)
    replies = []
    for column, seen in enumerate(contest.options(Side.FOE, position.phase)):
        row, scores = rows[column], matrix[:, column]
        onward = outcomes.phase[outcomes.entries(cells[row, column])]
        keeps = all(contest.turns[phase].sees is Side.YOU for phase in onward)
        score, mix = float(scores[row]), surely(rows, len(moves))[column]
        options = rank_options(moves, mix, score, scores, scores, matrix)
        replies.append(Reply(seen, moves[row], score, keeps, options))
    seeing = float(matrix.max(axis=0).min())
    worth = seeing - solve_matrix(matrix, engine=solved.engine).value
    return Counters(tuple(replies), seeing, beyond_tie(worth))
