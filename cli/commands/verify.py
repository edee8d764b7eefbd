from typing import Any

import click

from cli import options
from cli.played import played_option
from cli.reports.unknown import unknown_verification
from cli.reports.verification import verification_report
from cli.request import Request
from solver.fights.unknown.checks import UnknownVerification
from solver.questions.verify import verify


@options.command("verify", verify)
@options.you_and_foe
@click.option("--fights", metavar="N", help="How many to roll. Default: up to 20,000.")
@options.seed_option
@played_option
def command(request: Request, **own: Any) -> None:
    """Check the answer three ways. The exit status is 1 if a check fails.

    The strategy is checked by an exact best response, the matrices by Nashpy, and the odds by
    rolling fights with the rule that 'resolve' uses.

    \b
      sizeup verify masque louie
      sizeup verify masque louie --rule attack-accuracy=0 --seed 7
    """
    found = request.ask(verify, **own)
    if isinstance(found, UnknownVerification):
        request.answer(found, unknown_verification(found))
    else:
        request.answer(found, verification_report(found))
    if not all(found.checks.values()):
        click.get_current_context().exit(1)
