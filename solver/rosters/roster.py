"""Who beats whom: the odds of each of some fighters against each of some others."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import TypeAlias, TypedDict, TypeVar, Unpack

from payoffs.files.matrices.game import CORNER
from payoffs.system.referee import Combatant
from payoffs.text.errors import Message, OptionName, SizeupError
from solver.fights.fight import Forecast
from solver.questions.answer import Answer, Record, key
from solver.questions.options import FolderOptions, RuleOptions, SolvingOptions
from solver.questions.setup import Setup, Several, several
from solver.rosters.scores import Refused, Scorer, SkippedFile, skipped_files

T = TypeVar("T")
Grid: TypeAlias = list[list[T | None]]
"""A figure for each row and column, or None where the pair could not be solved."""

_ESTIMATES = "estimates (likely range)"
_BANDS = ("under 10%", "10-35%", "35-65%", "65-90%", "over 90%")
_BAND_EDGES = (0.1, 0.35, 0.65, 0.9)


class RosterOptions(RuleOptions, SolvingOptions, FolderOptions):
    """The keywords of `roster` and `bracket`."""


class Unsolved(TypedDict):
    """A pair that has no score."""

    row: str
    column: str
    reason: Message


class Standing(TypedDict):
    """The average of the rows' scores, in one fighter's row or column."""

    fighter: str
    average: float


def _titles(fighters: Iterable[Combatant]) -> list[str]:
    return [fighter.title for fighter in fighters]


class Roster(Answer):
    """Each row's score against each column."""

    rows: Sequence[Combatant] = key(json=_titles)
    columns: Sequence[Combatant] = key(json=_titles)
    scores: Grid[float]
    wins: Grid[float]
    draws: Grid[float]
    losses: Grid[float]
    exact: Grid[bool]
    intervals: Grid[tuple[float, float]]  # of the estimates
    skipped: list[SkippedFile]
    unsolved: list[Unsolved]
    # The rest leave out each fighter's meeting with himself.
    among_themselves: bool  # the columns are the rows
    row_standings: list[Standing]  # the strongest first
    column_standings: list[Standing]  # the most dangerous first
    closest: list[tuple[int, int]]  # the row and column of each fight, from 0, the closest first
    spread: dict[str, int]  # how many scores fall in each band
    margin: float | None  # the furthest that an estimate's range reaches from it
    contest: str
    role: str | None
    rules: Mapping[str, str]

    def records(self) -> Sequence[Record]:
        """The grid of scores, with a last column that names any estimates."""
        foes, records = _titles(self.columns), []
        estimated = any(map(any, self.intervals))
        for you, scores, intervals in zip(self.rows, self.scores, self.intervals, strict=True):
            record: dict[str, object] = {CORNER: you.title, **dict(zip(foes, scores, strict=True))}
            if estimated:
                record[_ESTIMATES] = "; ".join(
                    f"{foe}: {interval[0]:.4f} to {interval[1]:.4f}"
                    for foe, interval in zip(foes, intervals, strict=True)
                    if interval
                )
            records.append(record)
        return records


def roster(*fighters: Several, vs: Several = (), **options: Unpack[RosterOptions]) -> Roster:
    """Who beats whom? Each fighter meets each of `vs`, or else all meet all.

    Any of them may be a side, or a folder or list of fighters.

    >>> import sizeup
    >>> [round(score, 2) for score in sizeup.roster(["masque", "louie", "anvil"]).scores[0]]
    [0.5, 0.97, 0.5]
    """
    setup = Setup.of(options, RosterOptions)
    scorer, game = Scorer.of(setup), setup.game
    own, others = [who for group in fighters for who in several(group)], several(vs)
    scorer.check_count(game.count(own) * game.count(others or own))
    yours, theirs = setup.gather_both(own, others)
    rows, columns = yours.fighters, theirs.fighters or yours.fighters
    if len(rows) < (1 if others else 2):
        raise SizeupError(
            "a roster needs a second fighter: add one, or give foes with ", OptionName("vs"), "."
        )

    cells = [(r, c) for r in range(len(rows)) for c in range(len(columns))]
    results = scorer.results("Solving the roster", [(rows[r], columns[c]) for r, c in cells])
    solved, unsolved = {}, []
    for (r, c), result in zip(cells, results, strict=True):
        if isinstance(result, Refused):
            unsolved.append(
                Unsolved(row=rows[r].title, column=columns[c].title, reason=result.reason)
            )
        else:
            solved[r, c] = result
    met = {(r, c): result.score for (r, c), result in solved.items() if others or r != c}
    if not met:
        raise SizeupError(unsolved[0]["reason"])

    def grid(figure: Callable[[Forecast], T | None]) -> Grid[T]:
        return [
            [figure(solved[r, c]) if (r, c) in solved else None for c in range(len(columns))]
            for r in range(len(rows))
        ]

    scores = {cell: score.value for cell, score in met.items()}
    by_row = _standings((rows[r], score) for (r, _), score in scores.items())
    by_column = _standings((columns[c], score) for (_, c), score in scores.items())
    bands = Counter(bisect(_BAND_EDGES, score) for score in scores.values())
    reaches = (abs(end - score.value) for score in met.values() for end in score.interval or ())
    return Roster(
        rows=rows,
        columns=columns,
        scores=grid(lambda result: result.score.value),
        wins=grid(lambda result: result.chances.win),
        draws=grid(lambda result: result.chances.draw),
        losses=grid(lambda result: result.chances.loss),
        exact=grid(lambda result: result.score.interval is None),
        intervals=grid(lambda result: result.score.interval),
        skipped=skipped_files(yours, theirs),
        unsolved=unsolved,
        among_themselves=not others,
        row_standings=sorted(by_row, key=lambda each: -round(each["average"], 9)),
        column_standings=sorted(by_column, key=lambda each: round(each["average"], 9)),
        closest=sorted(scores, key=lambda cell: round(abs(scores[cell] - 0.5), 9)),
        spread={_BANDS[band]: bands[band] for band in sorted(bands)},
        margin=max(reaches, default=None),
        contest=game.contest,
        role=game.role,
        rules=game.differences,
        notes=setup.notes,
    )


def _standings(scores: Iterable[tuple[Combatant, float]]) -> list[Standing]:
    """Each fighter's average, from his scores."""
    by_title = defaultdict(list)
    for fighter, score in scores:
        by_title[fighter.title].append(score)
    return [Standing(fighter=title, average=fmean(own)) for title, own in by_title.items()]
