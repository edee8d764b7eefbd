from typing import Any

import click

from cli import options, parsing
from cli.reports.build import build_report
from cli.request import Request
from payoffs.gurps.points import RANKS
from solver.design.build import build


@options.command("build", build)
@options.fighter_argument("foes", nargs=-1, metavar="[FOE]...")
@click.option("--points", required=True, metavar="N", help="Character points, or skill levels.")
@options.dx_option
@click.option("--st", metavar="N", help="Default: 10. In MegaTraveller, Str: 7.")
@click.option("--ht", metavar="N", help="Default: 10. In MegaTraveller, End: 7.")
@click.option(
    "--ranks",
    type=parsing.Word(RANKS),
    help="A bought rank may replace the tactical level from skill (the default), add to it, be"
    " the only way to get one, or be left out.",
)
@options.many_option(
    "--vs",
    metavar="FOE...",
    shell_complete=options.complete_fighter,
    help="Another way to name the foes.",
)
@options.all_option("Show every build, and its score against each foe.")
def command(request: Request, foes: tuple[str, ...], everything: bool, **own: Any) -> None:
    """Where do my character points go: which art, how much skill, what rank?

    A FOE is a fighter, a folder of sheets, or a roster file. With none, the builds meet each
    other. Each build is fighter text, ready to paste. In MegaTraveller it spends skill levels,
    on skill and on an art's moves.

    \b
      sizeup build --points 24 --dx 12
      sizeup build --points 16 --dx 13 masque --ranks off
      sizeup build --points 30 --vs npcs/ "hard 14 st 12"
      sizeup build --points 3 --contest traveller guard
    """
    found = request.ask(build, foes, **own)
    request.answer(found, build_report(found, everything))
