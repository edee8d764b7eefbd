"""`sizeup roster`: its options, the wording of its answer, and its picture."""

from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import cast

from cli import options
from cli.output.phrases import rules_line
from cli.output.plots import Plot, score_grid, short_apart
from cli.output.report import WIDTH, Block, Headline, Table, grid
from cli.request import Request
from payoffs.text.errors import as_flag
from payoffs.text.spelling import counted, listing, percent
from solver.rosters.roster import Grid, Roster, RosterOptions, Standing, roster
from solver.rosters.scores import SkippedFile

NAME_WIDTH = 24
_MOST_ROWS, _MOST_COLUMNS = 12, 10  # that fit one screen
_SKIPS_NAMED = 3


@options.command("roster", RosterOptions)
@options.fighter_argument("fighters", nargs=-1, required=True, metavar="FIGHTER...")
@options.many_option(
    "--vs",
    "foes",
    metavar="FIGHTER...",
    shell_complete=options.complete_fighter,
    help="The foes: every fighter after it. Without it, all meet all.",
)
@options.all_option("Show the whole of a large grid, the draws, and every note on the sheets.")
@options.plot_option("the grid")
def command(
    request: Request,
    fighters: tuple[str, ...],
    foes: tuple[str, ...],
    everything: bool,
    plot: str | None,
) -> None:
    """Who beats whom? The score of each FIGHTER against each foe.

    A FIGHTER may also be a side ("2x thug then boss"), a folder of .gcs sheets, a .toml
    campaign, or a .txt file with one fighter on each line. A bad file is named and skipped.

    \b
      sizeup roster masque louie anvil goldstein
      sizeup roster party/ --vs npcs/ "hard 14 st 12"
      sizeup roster party/ --vs npcs/ --plot odds.png
    """
    found = request.ask(roster, fighters, vs=foes)
    if plot:
        _plot(found).save(plot)
    request.answer(found, _report(found, everything))


def _rough(percentage: str) -> str:
    """An estimate's mark. It claims no certainty, so `>99%` need not say that too."""
    return f"~{percentage.lstrip('<>')}"


def skipped_line(skipped: Sequence[SkippedFile]) -> list[Block]:
    """The files that could not be read, without their folders."""
    names = listing((PurePath(each["file"]).name for each in skipped), "and", _SKIPS_NAMED)
    return [f"Skipped: {names}."] if skipped else []


def _report(found: Roster, everything: bool) -> list[Block]:
    rows, columns = len(found.rows), len(found.columns)
    blocks = _verdict(found)
    if (rows == 1 and columns > _MOST_COLUMNS) or (columns == 1 and rows > _MOST_ROWS):
        blocks += _ranking(found, everything)
    else:
        blocks += _grids(found, everything)
    if found.margin is not None:
        points = f"{100 * found.margin:.1f} points"
        blocks.append(f"~ An estimate. Each such score is likely within {points}.")
    return [*blocks, *_unsolved(found), *skipped_line(found.skipped), *rules_line(found)]


def _plot(found: Roster) -> Plot:
    scores = [
        [None if _is_mirror(found, r, c) else score for c, score in enumerate(row)]
        for r, row in enumerate(found.scores)
    ]
    heading = "Each row's score against each column"
    if found.margin is not None:
        heading += " (some are estimates)"
    title = "\n".join([heading, *map(str, rules_line(found))])
    rows, columns = ([each.title for each in side] for side in (found.rows, found.columns))
    return score_grid(title, rows, columns, scores)


def _verdict(found: Roster) -> list[Block]:
    def told(standing: Standing, whose: str = "") -> str:
        average = percent(standing["average"], 0)
        if found.margin is not None:
            average = _rough(average)
        return f"{standing['fighter']} ({whose}{average})"

    rows, columns, (r, c) = found.row_standings, found.column_standings, found.closest[0]
    pair = f"{found.rows[r].title} against {found.columns[c].title}"
    if len(rows) == len(columns) == 1:
        return [Headline(f"{pair}: score {_figure(found, found.scores, r, c)}.")]
    lines = []
    if len(rows) > 1:
        lines.append(f"Best on average: {told(rows[0])}. Worst: {told(rows[-1])}.")
    if len(columns) > 1 and not found.among_themselves:
        hardest = told(columns[0], "your side scores ")
        lines.append(f"Hardest foe: {hardest}. Easiest: {told(columns[-1])}.")
    lines.append(f"Closest: {pair}, {_figure(found, found.scores, r, c, 0)}.")
    return [Headline(lines[0]), *lines[1:]]


def _ranking(found: Roster, everything: bool) -> list[Block]:
    """One fighter against many: how the scores spread, and the closest fights in order."""
    one_hero = len(found.rows) == 1
    shown = found.closest[: None if everything else _MOST_COLUMNS]
    shown.sort(key=lambda at: round(found.scores[at[0]][at[1]] or 0, 9), reverse=not one_hero)
    others = [found.columns[c].title if one_hero else found.rows[r].title for r, c in shown]
    grids = found.scores, found.wins, found.draws, found.losses
    rows = [
        [name, *(_figure(found, each, r, c) for each in grids)]
        for name, (r, c) in zip(short_apart(others, 2 * NAME_WIDTH - 8), shown, strict=True)
    ]

    who = found.rows[0].title if one_hero else "your side"
    spread = listing((f"{band} in {count:,}" for band, count in found.spread.items()), "and")
    line = f"Of {counted(len(found.closest), 'fight')}, {who} scores {spread}."
    hidden = len(found.closest) - len(shown)
    heads = ["Foe" if one_hero else "Fighter", "Score", "Win", "Draw", "Lose"]
    return [
        f"{line} The closest:" if hidden else line,
        Table(heads, rows, "lrrrr").and_more(hidden),
    ]


def _grids(found: Roster, everything: bool) -> list[Block]:
    """The scores, and with `everything` the draws. Columns are numbered if names would not fit."""
    rows = found.rows[: None if everything else _MOST_ROWS]
    columns = found.columns[: None if everything else _MOST_COLUMNS]
    names, heads = short_apart([f.title for f in rows], NAME_WIDTH), [f.title for f in columns]
    key = []
    if max(map(len, names)) + sum(len(head) + 4 for head in heads) > WIDTH:
        if found.among_themselves:
            names = [f"{number}: {name}" for number, name in enumerate(names, 1)]
        else:
            key = [f"Foes: {', '.join(f'({n}) {head}' for n, head in enumerate(heads, 1))}."]
        heads = [str(number) for number in range(1, len(heads) + 1)]

    def table(corner: str, figure: Callable[[int, int], str]) -> list[Block]:
        def cell(r: int, c: int) -> str:
            if _is_mirror(found, r, c):
                return "-"
            return "?" if found.scores[r][c] is None else figure(r, c).rstrip("%")

        body = [[name, *(cell(r, c) for c in range(len(heads)))] for r, name in enumerate(names)]
        return grid(Table([corner, *heads], body))

    def score(r: int, c: int) -> str:
        figure = _figure(found, found.scores, r, c, 0)
        return f"*{figure}" if _is_drawish(found, r, c) else figure

    blocks = [*table("Score in %", score), *key]
    if any(_is_drawish(found, r, c) for r, c in found.closest):
        blocks.append("* A draw is the likeliest end.")
    if everything:
        blocks += table("Draws in %", lambda r, c: _figure(found, found.draws, r, c, 0))
    elif (len(rows), len(columns)) != (len(found.rows), len(found.columns)):
        size = f"{counted(len(found.rows), 'row')} and {counted(len(found.columns), 'column')}"
        blocks.append(f"--all shows all {size}.")
    return blocks


def _figure(found: Roster, figures: Grid[float], r: int, c: int, places: int = 1) -> str:
    """One cell of a grid, as a percentage that is marked if it is an estimate."""
    figure = cast(float, figures[r][c])
    if found.intervals[r][c]:
        return _rough(percent(figure, places))
    return percent(figure, places, exact=figures is not found.scores)


def _is_mirror(found: Roster, r: int, c: int) -> bool:
    return found.among_themselves and r == c


def _is_drawish(found: Roster, r: int, c: int) -> bool:
    draw, win, loss = (each[r][c] or 0 for each in (found.draws, found.wins, found.losses))
    return draw > max(win, loss)


def _unsolved(found: Roster) -> list[Block]:
    gaps = found.unsolved
    if found.among_themselves:
        gaps = [gap for gap in gaps if gap["row"] != gap["column"]]
    if not gaps:
        return []
    first, *others = gaps
    pairs = f"{first['row']} against {first['column']}"
    if others:
        pairs += f", and {counted(len(others), 'other pair')}"
    return [f"? Not solved: {pairs}: {first['reason'].spelled(as_flag)}"]
