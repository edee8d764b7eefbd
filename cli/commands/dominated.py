import click

from cli import options
from cli.reports.verdicts import review_report
from cli.request import Request
from solver.design.dominated import dominated
from solver.design.verdicts.verdict import THRESHOLD


@options.command("dominated", dominated)
@options.fighter_argument("you")
@options.fighter_argument("foes", metavar="FOE...", nargs=-1, required=True)
@options.all_option("Judge every pair, not just the named maneuvers, each on its own line.")
@click.option(
    "--threshold",
    metavar="SCORE",
    default=str(THRESHOLD),
    help=f"What a maneuver must be worth somewhere to be kept. Default: {THRESHOLD}.",
)
def command(
    request: Request, you: str, foes: tuple[str, ...], everything: bool, threshold: str
) -> None:
    """Which of YOU's maneuvers to use, which to save for a moment, and which to forget.

    Each is judged in this position and over the whole fight. With several foes, or a folder of
    them, it gets the kindest verdict that any gives.

    \b
      sizeup dominated louie masque
      sizeup dominated masque louie anvil "hard 14" --rule attack-accuracy=0
      sizeup dominated "skill 2" "skill 2 armor 1" --contest traveller
    """
    found = request.ask(dominated, you, foes, all=everything, threshold=threshold)
    request.answer(found, review_report(found, everything))
