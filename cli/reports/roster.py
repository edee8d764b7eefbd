"""The report of `roster`, and its picture."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from cli.output.phrases import rules_line
from cli.output.plots import Plot, score_grid, short
from cli.output.report import WIDTH, Block, Headline, Table, grid
from payoffs.files.folders import Skipped
from payoffs.text.spelling import counted, listing, percent
from solver.rosters.roster import Meeting, Roster, Standing
from solver.rosters.scores import Result

_MOST_ROWS, _MOST_COLUMNS = 12, 10  # that fit one screen
_NAME = 24
_BANDS = ("under 10%", "10-35%", "35-65%", "65-90%", "over 90%")
_NAMED = 3  # skipped files


def roster_report(roster: Roster, everything: bool) -> list[Block]:
    one_and_many = (len(roster.rows) == 1 and len(roster.columns) > _MOST_COLUMNS) or (
        len(roster.columns) == 1 and len(roster.rows) > _MOST_ROWS
    )
    return [
        *_verdict(roster),
        *(_ranking if one_and_many else _grids)(roster, everything),
        *_estimates(roster),
        *_gaps(roster),
        *rules_line(roster.game),
    ]


def roster_plot(roster: Roster) -> Plot:
    scores = [
        [None if roster.is_mirror(r, c) else score for c, score in enumerate(row)]
        for r, row in enumerate(roster.scores)
    ]
    heading = "Each row's score against each column" + " (some are estimates)" * roster.estimated
    title = "\n".join([heading, *map(str, rules_line(roster.game))])
    return score_grid(
        title, [f.title for f in roster.rows], [f.title for f in roster.columns], scores
    )


def _verdict(roster: Roster) -> list[Block]:
    def told(standing: Standing, whose: str = "") -> str:
        average = percent(standing.average, 0)
        return (
            f"{standing.fighter.title} ({whose}{rough(average) if roster.estimated else average})"
        )

    rows, columns, closest = roster.row_standings(), roster.column_standings(), roster.closest()
    pair = f"{closest.row.title} against {closest.column.title}"
    if len(rows) == len(columns) == 1:
        return [Headline(f"{pair}: score {_score(closest.result)}.")]
    lines = []
    if len(rows) > 1:
        lines.append(f"Best on average: {told(rows[0])}. Worst: {told(rows[-1])}.")
    if len(columns) > 1 and not roster.among_themselves:
        hardest = told(columns[0], "your side scores ")
        lines.append(f"Hardest foe: {hardest}. Easiest: {told(columns[-1])}.")
    lines.append(f"Closest: {pair}, {_score(closest.result, 0)}.")
    return [Headline(lines[0]), *lines[1:]]


def _ranking(roster: Roster, everything: bool) -> list[Block]:
    """One fighter against many: how the scores spread, and the closest fights in order."""
    hero = len(roster.rows) == 1
    meetings = sorted(roster.meetings(), key=lambda each: round(abs(each.result.score - 0.5), 9))
    shown = meetings[: None if everything else _MOST_COLUMNS]
    shown.sort(key=lambda each: round(each.result.score, 9), reverse=not hero)

    def row(meeting: Meeting) -> list[str]:
        other, result = meeting.column if hero else meeting.row, meeting.result
        chances = (percent(chance, exact=not result.interval) for chance in result.chances[:3])
        return [short(other.title, 2 * _NAME - 8), _score(result), *chances]

    bands = Counter(bisect([0.1, 0.35, 0.65, 0.9], each.result.score) for each in meetings)
    spread = listing((f"{_BANDS[band]} in {bands[band]:,}" for band in sorted(bands)), "and")
    who = roster.rows[0].title if hero else "your side"
    table = Table(["Foe" if hero else "Fighter", "Score", "Win", "Draw", "Lose"], [], "lrrrr")
    table = table._replace(rows=[row(meeting) for meeting in shown])
    return [
        f"Of {counted(len(meetings), 'fight')}, {who} scores {spread}."
        + " The closest:" * (len(shown) < len(meetings)),
        table.and_more(len(meetings) - len(shown)),
    ]


def _grids(roster: Roster, everything: bool) -> list[Block]:
    """Columns are numbered where their names would not fit."""
    rows = roster.rows[: None if everything else _MOST_ROWS]
    columns = roster.columns[: None if everything else _MOST_COLUMNS]
    names, heads = [short(f.title, _NAME) for f in rows], [f.title for f in columns]
    key = []
    if max(map(len, names)) + sum(len(head) + 4 for head in heads) > WIDTH:
        if roster.among_themselves:
            names = [f"{number}: {name}" for number, name in enumerate(names, 1)]
        else:
            key = [f"Foes: {', '.join(f'({n}) {head}' for n, head in enumerate(heads, 1))}."]
        heads = [str(number) for number in range(1, len(heads) + 1)]

    def table(corner: str, cell: Callable[[Result], str]) -> list[Block]:
        def shown(r: int, c: int) -> str:
            result = roster.results[r][c]
            return (
                "-"
                if roster.is_mirror(r, c)
                else cell(result)
                if isinstance(result, Result)
                else "?"
            )

        body = [[name, *(shown(r, c) for c in range(len(heads)))] for r, name in enumerate(names)]
        return grid(Table([corner, *heads], body))

    def score(result: Result) -> str:
        return "*" * _drawish(result) + _score(result, 0).rstrip("%")

    def draw(result: Result) -> str:
        share = percent(result.chances.draw, 0, exact=True).rstrip("%")
        return f"~{share}" if result.interval else share

    blocks = [*table("Score in %", score), *key]
    if any(_drawish(meeting.result) for meeting in roster.meetings()):
        blocks.append("* A draw is the likeliest end.")
    if everything:
        blocks += table("Draws in %", draw)
    elif (len(rows), len(columns)) != (len(roster.rows), len(roster.columns)):
        size = f"{counted(len(roster.rows), 'row')} and {counted(len(roster.columns), 'column')}"
        blocks.append(f"--all shows all {size}.")
    return blocks


def _score(result: Result, places: int = 1) -> str:
    score = percent(result.score, places)
    return rough(score) if result.interval else score


def rough(percentage: str) -> str:
    """An estimate's mark. It claims no certainty, so `>99%` need not say that too."""
    return f"~{percentage.lstrip('<>')}"


def _estimates(roster: Roster) -> list[Block]:
    results = [each.result for each in roster.meetings()]
    return estimate_line((result.score, result.interval) for result in results)


def estimate_line(scores: Iterable[tuple[float, tuple[float, float] | None]]) -> list[Block]:
    """What the mark on an estimate means."""
    misses = [abs(score - end) for score, interval in scores for end in interval or ()]
    if not misses:
        return []
    return [
        "~ An estimate, not perfect play: each side gangs up on its most harmful foe, as advise"
        f" spells out. The 95% interval is within {100 * max(misses):.1f} points."
    ]


def _drawish(result: Result) -> bool:
    return result.chances.draw > max(result.chances.win, result.chances.loss)


def _gaps(roster: Roster) -> list[Block]:
    blocks: list[Block] = []
    unsolved = [
        (pair, refused)
        for pair, refused in roster.refusals()
        if not (roster.among_themselves and pair.you is pair.foe)
    ]
    if unsolved:
        (you, foe), refused = unsolved[0]
        others = f", and {counted(len(unsolved) - 1, 'other pair')}" * (len(unsolved) > 1)
        blocks.append(f"? Not solved: {you.title} against {foe.title}{others}: {refused.reason}")
    return [*blocks, *skipped_line(roster.skipped)]


def skipped_line(skipped: Sequence[Skipped]) -> list[Block]:
    names = listing((each.name for each in skipped), "and", _NAMED)
    return [f"Skipped: {names}."] if skipped else []
