from typing import Any

import click

from cli import options
from cli.reports.match import match_report
from cli.request import Request
from solver.rosters.match import match


@options.command("match", match)
@options.fighter_argument("pc")
@click.option("--odds", required=True, metavar="N%", help="PC's score: 70%, 70 or 0.7.")
@click.option("--style", metavar="NAME", help="The foe's style, difficulty or art.")
@click.option("--count", metavar="N", help="How many foes. Default: 3.")
@options.many_option(
    "--from",
    "from_",
    metavar="FOLDER|FIGHTER...",
    shell_complete=options.complete_fighter,
    help="Build groups and gauntlets from these monsters: every one after it.",
)
@options.all_option("Show every note on the monsters' sheets.")
def command(request: Request, pc: str, everything: bool, **own: Any) -> None:
    """Which foe gives PC these odds?

    The odds are PC's score: the chance of a win, with a draw as half of one unless the rules say
    otherwise. Each foe is text that any other command takes. PC may be a party: fighters joined
    by "and", or a folder.

    \b
      sizeup match masque --odds 70%
      sizeup match sora.gcs --odds 60% --style normjitsu --count 5
      sizeup match "skill 3" --odds 70% --contest traveller
      sizeup match "mei.gcs and tam.gcs" --odds 80% --from monsters/
    """
    found = request.ask(match, pc, all_notes=everything, **own)
    request.answer(found, match_report(found))
