from typing import Any

import click

from cli import options, parsing
from cli.output.report import note
from cli.reports.analysis import analysis_report
from cli.request import Request
from payoffs.files.matrices.matrix_file import LABELS, read_matrix
from solver.questions.setup import SOLVING
from solver.questions.solve import analyse, analyse_exactly


@options.command("solve", SOLVING)
@click.argument("file", type=click.Path(readable=False))
@click.option("--exact", is_flag=True, help="Give exact fractions.")
@click.option(
    "--labels",
    type=parsing.Word(LABELS),
    default="auto",
    help="Which edges of a CSV have names. Default: tell from the file.",
)
@click.option(
    "--blocks",
    type=parsing.Word(["auto", "first", "players", "one"]),
    default="auto",
    help="Of two matrices: solve the first, take one for each player, or join them.",
)
@click.option(
    "--comma",
    type=parsing.Word(["auto", "decimal", "thousands", "pair"]),
    default="auto",
    help="What the comma in a cell such as 60,40 is.",
)
@click.option("--skip", metavar="LABEL", multiple=True, help="Leave out this row or column.")
@click.option("--keep", metavar="LABEL", multiple=True, help="This row or column is a move.")
@options.all_option("Show every move of a large matrix, and long fractions.")
def command(request: Request, file: str, exact: bool, everything: bool, **reading: Any) -> None:
    """Solve a two-player zero-sum or constant-sum matrix, from CSV or Gambit's .nfg.

    Payoffs are the row player's, who wants them high. A table pasted from Markdown,
    NumPy, pandas, R or MATLAB will do too.

    \b
      sizeup solve game.csv
      sizeup solve game.nfg --exact
      sizeup solve prices.csv --labels both --json
    """
    matrix = read_matrix(file, **reading)
    for line in matrix.notes:
        note(line)
    if exact:
        analysis = analyse_exactly(matrix.fractions(), **request.keywords)
    else:
        analysis = analyse(matrix.payoffs, **request.keywords)
    request.show(analysis_report(matrix, analysis, everything))
