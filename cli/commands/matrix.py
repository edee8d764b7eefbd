"""`sizeup matrix`: a position's payoffs, as a table or a file."""

from collections.abc import Sequence
from typing import Literal

from cli import options
from cli.output.advice import brief
from cli.output.phrases import chances_in, rules_line, score_text
from cli.output.report import Block, Headline, Table, grid
from cli.request import Request
from payoffs.files.matrices.game import corner
from payoffs.files.matrices.nfg import nfg_text
from solver.questions.matrix import MatrixOptions, PayoffMatrix, matrix

_ROWS, _COLUMNS = 14, 7  # that fit one screen


@options.command("matrix", MatrixOptions, formats=["nfg"])
@options.you_and_foe
@options.all_option("Show every row and column. The other formats always do.")
def command(request: Request, you: str, foe: str, everything: bool) -> None:
    """YOU's score for every pair of maneuvers here, with perfect play after.

    \b
      sizeup matrix masque louie
      sizeup matrix masque louie --objective damage
      sizeup matrix masque louie --format csv -o opening.csv
    """
    found = request.ask(matrix, you, foe)
    if request.format == "nfg":
        rows, columns = list(map(str, found.rows)), list(map(str, found.columns))
        request.write(nfg_text(found.title, found.names, rows, columns, found.payoffs, found.sees))
    else:
        request.answer(found, _report(found, everything, request.format == "markdown"))


def _report(found: PayoffMatrix, everything: bool, one_table: bool) -> list[Block]:
    """With `one_table` every cell is in a single table, which `solve` can read back."""
    tables: Sequence[Block]
    if one_table or everything:
        table = _table(found, None, None)
        tables = [table] if one_table else grid(table)
    else:
        narrower = (_table(found, _ROWS, width) for width in range(_COLUMNS, 0, -1))
        table = next(each for each in narrower if len(grid(each)) == 1)
        tables = grid(table)
    what = f"{found.points} dealt less taken" if found.one_turn else "score"
    blocks: list[Block] = [
        Headline(f"{found.title}: {what} {score_text(found.score, found.one_turn)}.")
    ]
    if found.standing:
        blocks.append(found.standing)
    blocks += tables
    blocks.append(
        "* Best play." if found.one_turn else "* Best play. Each cell assumes best play afterwards."
    )
    if len(table.rows) < len(found.rows) or len(table.headers) <= len(found.columns):
        blocks.append(f"--all shows all {len(found.rows)} rows and {len(found.columns)} columns.")
    return blocks + rules_line(found)


def _table(found: PayoffMatrix, height: int | None, width: int | None) -> Table:
    """At most so many rows and columns, with best play starred."""
    down, across = _shown(found, "you", height), _shown(found, "foe", width)
    yours, his = chances_in(found.mix), chances_in(found.foe_mix)
    heads = [
        brief(move, found.labels["foe"]) + ("*" if move in his else "") for move in across.values()
    ]
    rows = [
        [
            found.labels["you"][move] + ("*" if move in yours else ""),
            *(score_text(found.payoffs[row, column], found.one_turn) for column in across),
        ]
        for row, move in down.items()
    ]
    return Table([corner(found.sees), *heads], rows, "l" + "r" * len(heads))


def _shown(found: PayoffMatrix, side: Literal["you", "foe"], most: int | None) -> dict[int, str]:
    """A side's moves by place. It keeps best play, then what spends all, then what is named."""
    moves = [str(move) for move in (found.rows if side == "you" else found.columns)]
    best, labels = chances_in(found.mix if side == "you" else found.foe_mix), found.labels[side]

    def rank(place: int) -> tuple[bool, bool, bool]:
        move = moves[place]
        return move not in best, move in found.holds_back[side], labels[move] == move

    return {place: moves[place] for place in sorted(sorted(range(len(moves)), key=rank)[:most])}
