import os
from typing import Any

import click

from cli import options
from cli.output.report import note
from cli.reports.tune import tune_report
from cli.request import Request
from payoffs.text.errors import SizeupError
from solver.design.tune import REGULARS, SHIFT, tune


@options.command("tune", tune, formats=["toml"])
@options.fighter_argument("you", metavar="FIGHTER")
@options.fighter_argument("foes", metavar="FOE...", nargs=-1, required=True)
@click.option("--keep", multiple=True, metavar="NAME", help="Leave a maneuver alone; repeat.")
@click.option(
    "--shift", metavar="POINTS", help=f"How far his score may move, of 100. Default: {SHIFT}."
)
@click.option(
    "--regulars",
    metavar="N",
    help="Add maneuvers until this many are played on 3% of turns."
    f" Default: {REGULARS}, for a style of {2 * REGULARS} or more.",
)
@click.option(
    "--write", type=click.Path(), metavar="FILE", help="Save the tuned campaign as a new file."
)
@options.all_option("Show the unchanged maneuvers too.")
def command(
    request: Request, you: str, foes: tuple[str, ...], everything: bool, **own: Any
) -> None:
    """Change a fighter's style, as little as it can, until every maneuver is worth having.

    It tries another split, then one of the campaign's effects, then a new maneuver, and drops one
    only last. In MegaTraveller it changes the table's columns.

    \b
      sizeup tune louie masque --campaign examples/repaired.toml --write new.toml
      sizeup tune masque louie anvil --keep "Penalty Box" --rule attack-accuracy=0
      sizeup tune "skill 3 pistol" "skill 2" --contest traveller
    """
    output = request.output not in (None, "-") and os.path.realpath(str(request.output))
    if output and own["write"] and output == os.path.realpath(own["write"]):
        raise SizeupError("--write and --output name the same file. Give one.")
    if output and request.format == "toml" and not own["write"]:
        own["write"], request.output, request.format = request.output, None, None
    found = request.ask(tune, you, foes, **own)
    if own["write"]:
        note(f"Wrote {own['write']}.")
    if request.format == "toml":
        request.write(found.campaign)
    else:
        request.answer(found, tune_report(found, everything, own["write"]))
