"""`solver.solve`, for a Contest that was built in Python: solve it once, then ask about it.

The commands do not come this way. They ask a Fight.
"""

from dataclasses import dataclass, replace
from typing import Any

from payoffs.contest.builder import pruned
from payoffs.contest.contest import Contest, Floats, Move, Position, Side
from payoffs.text.errors import SizeupError
from solver.engine.backward_induction import Engine, Solved, solve_contest
from solver.engine.response import exploitability
from solver.fights.advice import Advice, Counters, advice_at, counters, ways
from solver.fights.matchup import Chances, chances_of, perfect_odds
from solver.matrix.zero_sum import to_nashpy


@dataclass(frozen=True, eq=False)
class Matrix:
    """YOU's score for each pair of moves in one position, with perfect play after."""

    rows: list[Move]
    columns: list[Move]
    payoffs: Floats

    def __repr__(self) -> str:
        return f"<Matrix of {len(self.rows)} rows and {len(self.columns)} columns>"

    def to_nashpy(self) -> Any:
        """The same matrix as a Nashpy game."""
        return to_nashpy(self.payoffs)


class Solution:
    """A solved contest.

    Each question is about the start, or about the position that its keywords describe:
    `solution.advice(damage=12, foe_damage=5, sees="you")`.
    """

    def __init__(self, solved: Solved) -> None:
        self._solved = solved

    def __repr__(self) -> str:
        return f"<Solution with score {self.score:.6f}>"

    @property
    def score(self) -> float:
        """YOU's chance of winning, plus a share of the chance of a draw."""
        return self._solved.score

    @property
    def gap(self) -> float:
        """The largest certificate gap of any matrix that was solved."""
        return self._solved.gap

    def advice(self, **position: int | str) -> Advice:
        """Best play for both sides, and what each other move would cost."""
        return advice_at(*self._choosing(position))

    def odds(self, **position: int | str) -> Chances:
        """How the contest ends under perfect play, and how long it takes."""
        solved, start = self._find(position)
        solved.value(start)  # refuses a position whose score is not proved
        return chances_of(perfect_odds(solved, start))

    def counters(self, **position: int | str) -> Counters:
        """The reply to each move that the foe could show."""
        return counters(*self._choosing(position))

    def matrix(self, **position: int | str) -> Matrix:
        """The payoff matrix of a position."""
        return matrix_at(*self._choosing(position))

    def exploitability(self) -> float:
        """What two exact best responses to this play would gain, added."""
        return exploitability(self._solved)

    def _find(self, asked: dict[str, int | str]) -> tuple[Solved, Position]:
        """A position, and a solution that holds it. One that was left out is solved now."""
        contest = self._solved.contest
        if contest.holds(position := contest.position(**asked)):
            return self._solved, position
        position = contest.entered(*position)
        return solve_contest(
            pruned(replace(contest, start=position)), self._solved.engine
        ), position

    def _choosing(self, asked: dict[str, int | str]) -> tuple[Solved, Position]:
        """A position in which there is something to choose."""
        solved, position = self._find(asked)
        contest = solved.contest
        first, *others = ways(contest, position)
        if others:
            now, then = contest.shown(position), contest.shown(first.position)
            example = next((f"{key}={then[key]!r}" for key in then if then[key] != now[key]), "")
            raise SizeupError(f"chance decides first. Say how it falls, such as {example}.")
        return solved, position


def solve(contest: Contest, *, engine: Engine = "fast") -> Solution:
    """Solve every position of a contest. `engine="highs"` is the slow, plain reference."""
    if not isinstance(contest, Contest):
        raise SizeupError("solve takes a Contest, such as fight(you, foe) gives.")
    return Solution(solve_contest(contest, engine))


def matrix_at(solved: Solved, position: Position) -> Matrix:
    """The payoff matrix of one position."""
    rows, columns = (solved.contest.options(side, position.phase) for side in Side)
    return Matrix(rows, columns, solved.matrix(position))
