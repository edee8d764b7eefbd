"""`sizeup verify`: each check, and what it found."""

from typing import Any

import click

from cli import options
from cli.commands.advise import played_option
from cli.output.phrases import estimate_words, rules_line
from cli.output.report import Block, Headline, Table
from cli.request import Request
from payoffs.text.spelling import listing
from solver.questions.options import FightOptions
from solver.questions.verify import Verification, verify


@options.command("verify", FightOptions)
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
    request.answer(found, _report(found))
    if not found.passed:
        click.get_current_context().exit(1)


def _report(found: Verification) -> list[Block]:
    claim, more = f"The score of {found.score:.7f}", []
    if found.foes:
        claim = f"The guarantee of {found.score:.7f}"
        more.append(f"No play is sure of more than {found.ceiling:.7f}.")
    elif found.interval:
        claim = f"The estimate ({estimate_words(found.score, found.interval)})"
    verdict = "passes all three checks" if len(found.checks) == 3 else "passes its checks"
    if not found.passed:
        verdict = f"fails on {listing((c['name'] for c in found.checks if not c['passed']), 'and')}"
    rows = [[c["name"], "pass" if c["passed"] else "FAIL", c["found"]] for c in found.checks]
    table = Table(["Check", "Result", "Found"], rows)
    return [Headline(f"{claim} {verdict}."), *more, table, *rules_line(found)]
