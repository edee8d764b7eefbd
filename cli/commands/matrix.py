from dataclasses import replace

import click

from cli import options, parsing
from cli.request import Request
from cli.show.matrix import matrix_nfg, matrix_report
from cli.show.report import note
from solver.advice.advice import advise
from solver.advice.solution import matrix_at


@click.command("matrix", cls=parsing.Command)
@options.matchup
@options.all_option("Show every row and column. CSV, JSON and .nfg always do.")
@options.rule_options
@options.position_options
@options.objective_option
@options.solving_options
@options.format_options("nfg")
@options.with_request
def command(request: Request, you: str, foe: str, everything: bool) -> None:
    """YOU's score for every pair of maneuvers here, with perfect play after.

    \b
      sizeup matrix masque louie
      sizeup matrix masque louie --objective damage
      sizeup matrix masque louie --format csv -o opening.csv
    """
    bout = request.bout(you, foe)
    bout = replace(bout, state=bout.referee.leading(bout.state))
    matrix = matrix_at(bout.solved, bout.contest.start)
    if (
        request.format in ("csv", "nfg")
        and bout.contest.turns[bout.contest.start.phase].sees is not None
    ):
        note(
            "Here one side sees the other's move. 'sizeup solve' will take both to choose at once."
        )
    if request.format == "nfg":
        request.write(matrix_nfg(bout, matrix))
    else:
        advice = advise(bout.solved, bout.contest.start)
        request.show(matrix_report(bout, matrix, advice, everything))
