"""The report of `matrix`."""

from collections.abc import Sequence

from cli.output.phrases import rules_line, score_text
from cli.output.report import Block, Headline, Table, grid
from payoffs.contest.contest import Move, Side
from payoffs.files.matrices.game import CORNER
from payoffs.files.matrices.nfg import nfg_text
from solver.fights.advice import Mix
from solver.fights.matchup import Matchup
from solver.questions.matrix import PayoffMatrix

_ROWS, _COLUMNS = 14, 7  # that fit one screen


def matrix_report(matrix: PayoffMatrix, everything: bool) -> list[Block]:
    matchup, advice = matrix.matchup, matrix.advice
    rows, columns = [str(m) for m in matrix.rows], [str(m) for m in matrix.columns]
    down = _shown(matchup, Side.YOU, matrix.rows, advice.mix, None if everything else _ROWS)

    def tables(width: int | None) -> list[Block]:
        across = _shown(matchup, Side.FOE, matrix.columns, advice.foe_mix, width)
        heads = (columns[c] + "*" * (matrix.columns[c] in advice.foe_mix) for c in across)
        body = [
            [
                matchup.referee.moves[Side.YOU].label(matrix.rows[r])
                + "*" * (matrix.rows[r] in advice.mix),
                *(score_text(matrix.payoffs[r, c], matchup.one_turn) for c in across),
            ]
            for r in down
        ]
        return grid(Table([CORNER, *heads], body))

    width = None if everything else next(n for n in range(_COLUMNS, 0, -1) if len(tables(n)) == 1)
    you, foe = matchup.names
    what = f"{matchup.referee.commentary.points} dealt less taken" if matchup.one_turn else "score"
    blocks: list[Block] = [
        Headline(f"{you} against {foe}: {what} {score_text(advice.score, matchup.one_turn)}."),
        *matchup.standing,
        *tables(width),
        "* Best play." + ("" if matchup.one_turn else " Each cell assumes best play afterwards."),
    ]
    if len(down) < len(rows) or (width or len(columns)) < len(columns):
        blocks.append(f"--all shows all {len(rows)} rows and {len(columns)} columns.")
    return [*blocks, *rules_line(matchup.game)]


def matrix_nfg(matrix: PayoffMatrix) -> str:
    matchup = matrix.matchup
    rows, columns = [str(m) for m in matrix.rows], [str(m) for m in matrix.columns]
    return nfg_text(matchup.title, matchup.names, rows, columns, matrix.payoffs)


def _shown(
    matchup: Matchup, side: Side, moves: Sequence[Move], best: Mix, most: int | None
) -> list[int]:
    """Best play comes first, then what spends every point, then what has a name."""
    referee = matchup.referee

    def rank(n: int) -> tuple[bool, bool, bool]:
        move = moves[n]
        return (
            move not in best,
            referee.moves[side].holds_back(move, matchup.state),
            not referee.moves[side].name(move),
        )

    return sorted(sorted(range(len(moves)), key=rank)[:most])
