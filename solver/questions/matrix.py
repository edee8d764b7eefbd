"""All that `matrix` tells: one position's payoffs, and best play on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from payoffs.files.matrices.game import CORNER
from payoffs.game import Who
from solver.fights.advice import Advice, advice_at
from solver.fights.matchup import Matchup
from solver.fights.solution import Matrix, matrix_at
from solver.questions.old_answer import Answer, Record, mix_data, side_data
from solver.questions.setup import OBJECTIVE, POSITION, SOLVING, Setup, question


@dataclass(frozen=True, eq=False, repr=False)
class PayoffMatrix(Answer, Matrix):
    matchup: Matchup
    advice: Advice

    def records(self) -> Sequence[Record]:
        heads, rows = [CORNER, *map(str, self.columns)], zip(self.rows, self.payoffs, strict=True)
        return [dict(zip(heads, [str(move), *row.tolist()], strict=True)) for move, row in rows]

    def _gist(self) -> str:
        size = f"{len(self.rows)} x {len(self.columns)}"
        return f"{self.matchup.title}: {size}, with score {self.advice.score:.4f}."

    def _figures(self) -> Record:
        contest = self.matchup.contest
        return {
            "rows": list(map(str, self.rows)),
            "columns": list(map(str, self.columns)),
            "payoffs": self.payoffs.tolist(),
            "score": self.advice.score,
            "position": contest.shown(contest.start),
            "sees": side_data(self.advice.sees),
            "mix": mix_data(self.advice.mix),
            "foe_mix": mix_data(self.advice.foe_mix),
            **self.matchup.facts,
        }


@question(*OBJECTIVE, *SOLVING, *POSITION)
def matrix(setup: Setup, you: Who, foe: Who) -> PayoffMatrix:
    """The score of `you` for every pair of maneuvers here, with perfect play after.

    >>> import sizeup
    >>> sizeup.matrix("masque", "louie").payoffs.shape
    (28, 15)
    """
    matchup = setup.matchup(you, foe)
    matchup = replace(matchup, state=matchup.referee.leading(matchup.state))
    solved, start = matchup.solved, matchup.contest.start
    found = matrix_at(solved, start)
    return PayoffMatrix(found.rows, found.columns, found.payoffs, matchup, advice_at(solved, start))
