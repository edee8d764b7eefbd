from cli import options
from cli.output.report import note
from cli.reports.matrix import matrix_nfg, matrix_report
from cli.request import Request
from solver.questions.matrix import matrix


@options.command("matrix", matrix, formats=["nfg"])
@options.you_and_foe
@options.all_option("Show every row and column. CSV, JSON and .nfg always do.")
def command(request: Request, you: str, foe: str, everything: bool) -> None:
    """YOU's score for every pair of maneuvers here, with perfect play after.

    \b
      sizeup matrix masque louie
      sizeup matrix masque louie --objective damage
      sizeup matrix masque louie --format csv -o opening.csv
    """
    found = request.ask(matrix, you, foe)
    if request.format in ("csv", "nfg") and found.advice.sees is not None:
        note(
            "Here one side sees the other's move. 'sizeup solve' will take both to choose at once."
        )
    if request.format == "nfg":
        request.write(matrix_nfg(found))
    else:
        request.answer(found, matrix_report(found, everything))
