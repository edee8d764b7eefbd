"""Who beats whom: the odds of each of some fighters against each of some others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from payoffs.files.folders import Skipped
from payoffs.files.matrices.game import CORNER
from payoffs.game import Game
from payoffs.system.referee import Combatant
from payoffs.text.errors import SizeupError
from solver.questions.old_answer import Answer, Record
from solver.questions.setup import FOLDERS, SOLVING, Setup, Several, question
from solver.rosters.scores import Pair, Refused, Result, Scorer

T = TypeVar("T")
_ESTIMATES = "estimates (95% interval)"


class Meeting(NamedTuple):
    row: Combatant
    column: Combatant
    result: Result


class Standing(NamedTuple):
    fighter: Combatant
    average: float  # of the rows' scores, in his row or his column


@dataclass(frozen=True, eq=False, repr=False)
class Roster(Answer):
    """Results are the row's."""

    game: Game
    rows: Sequence[Combatant]
    columns: Sequence[Combatant]
    results: Sequence[Sequence[Result | Refused]]
    among_themselves: bool
    skipped: Sequence[Skipped]

    @property
    def scores(self) -> list[list[float | None]]:
        """None where a pair could not be solved."""
        return self._grid(lambda result: result.score)

    def records(self) -> Sequence[Record]:
        heads = [CORNER, *(foe.title for foe in self.columns)]
        rows = zip(self.rows, self.scores, strict=True)
        records = [dict(zip(heads, [you.title, *scores], strict=True)) for you, scores in rows]
        if self.estimated:
            for record, results in zip(records, self.results, strict=True):
                record[_ESTIMATES] = "; ".join(
                    "{}: {:.4f} to {:.4f}".format(foe.title, *result.interval)
                    for foe, result in zip(self.columns, results, strict=True)
                    if isinstance(result, Result) and result.interval
                )
        return records

    @property
    def estimated(self) -> bool:
        return any(any(row) for row in self._grid(lambda result: result.interval))

    def _gist(self) -> str:
        return "Each row's score against each column." + " Some are estimates." * self.estimated

    def _figures(self) -> Record:
        return {
            "rows": [fighter.title for fighter in self.rows],
            "columns": [fighter.title for fighter in self.columns],
            "scores": self.scores,
            "wins": self._grid(lambda result: result.chances.win),
            "draws": self._grid(lambda result: result.chances.draw),
            "losses": self._grid(lambda result: result.chances.loss),
            "exact": self._grid(lambda result: result.interval is None),
            "intervals": self._grid(lambda result: result.interval),
            "skipped": [each._asdict() for each in self.skipped],
            "unsolved": [
                {"row": pair.you.title, "column": pair.foe.title, "reason": refused.reason}
                for pair, refused in self.refusals()
            ],
            **self.game.facts,
        }

    def _grid(self, figure: Callable[[Result], T]) -> list[list[T | None]]:
        return [[figure(r) if isinstance(r, Result) else None for r in row] for row in self.results]

    def is_mirror(self, row: int, column: int) -> bool:
        return self.among_themselves and row == column

    def meetings(self) -> Iterator[Meeting]:
        """Every solved pair, less each fighter against himself."""
        for r, results in enumerate(self.results):
            for c, result in enumerate(results):
                if isinstance(result, Result) and not self.is_mirror(r, c):
                    yield Meeting(self.rows[r], self.columns[c], result)

    def refusals(self) -> list[tuple[Pair[Combatant], Refused]]:
        return [
            (Pair(row, column), result)
            for row, results in zip(self.rows, self.results, strict=True)
            for column, result in zip(self.columns, results, strict=True)
            if isinstance(result, Refused)
        ]

    def row_standings(self) -> list[Standing]:
        """The strongest first."""
        found = _averages([(meeting.row, meeting.result) for meeting in self.meetings()])
        return sorted(found, key=lambda standing: -round(standing.average, 9))

    def column_standings(self) -> list[Standing]:
        """The most dangerous first."""
        found = _averages([(meeting.column, meeting.result) for meeting in self.meetings()])
        return sorted(found, key=lambda standing: round(standing.average, 9))

    def closest(self) -> Meeting:
        return min(self.meetings(), key=lambda meeting: round(abs(meeting.result.score - 0.5), 9))


@question(*SOLVING, *FOLDERS)
def roster(setup: Setup, *fighters: Several, vs: Several = (), all_notes: bool = False) -> Roster:
    """Who beats whom? Each fighter meets each of `vs`, or else all meet all. It takes folders
    and sides.

    >>> import sizeup
    >>> [round(score, 2) for score in sizeup.roster(["masque", "louie", "anvil"]).scores[0]]
    [0.5, 0.97, 0.5]
    """
    yours, his = (setup.gather(*g, all_notes=all_notes, sides=True) for g in (fighters, [vs]))
    rows, foes = yours.fighters, his.fighters or yours.fighters
    if len(rows) < (1 if his.fighters else 2):
        raise SizeupError("a roster needs a second fighter: add one, or give foes with --vs.")
    skipped = list(dict.fromkeys(yours.skipped + his.skipped))
    pairs = [Pair(you, foe) for you in rows for foe in foes]
    found = Scorer.of(setup).results("Solving the roster", pairs)
    grid = [found[start : start + len(foes)] for start in range(0, len(found), len(foes))]
    made = Roster(setup.game, rows, foes, grid, not his.fighters, skipped)
    if next(made.meetings(), None) is None:
        raise SizeupError(made.refusals()[0][1].reason)
    return made


def _averages(results: Sequence[tuple[Combatant, Result]]) -> list[Standing]:
    fighters = {fighter.title: fighter for fighter, _ in results}
    scores: dict[str, list[float]] = {title: [] for title in fighters}
    for fighter, result in results:
        scores[fighter.title].append(result.score)
    return [Standing(fighters[title], sum(own) / len(own)) for title, own in scores.items()]
