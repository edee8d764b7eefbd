"""`sizeup resolve`: one turn's arithmetic."""

from typing import Any

import click

from cli import options
from cli.output.phrases import rules_line
from cli.output.report import Block, Headline, by_sentence
from cli.request import Request
from solver.questions.resolve import Resolution, ResolveOptions, resolve


@options.command("resolve", ResolveOptions)
@options.you_and_foe
@click.argument("move")
@click.argument("foe_move")
@options.many_option(
    "--rolls",
    fits=r"-?[\d,]+",
    metavar="N...",
    help="The totals rolled, in the order that the turn calls for them: YOU's, then FOE's."
    " Without it, Sizeup rolls.",
)
@click.option(
    "--takes",
    metavar="SPLIT",
    help='How YOU splits the damage that he takes, such as "1 st 3 ht". Default: ST first.',
)
@click.option("--foe-takes", metavar="SPLIT", help="How the foe splits his.")
@options.seed_option
def command(request: Request, **own: Any) -> None:
    """Do the GM's arithmetic for one turn.

    \b
      sizeup resolve masque louie 4/2 "combat cringe" --rolls 7 14
      sizeup resolve masque louie 4/2 0/4 --rolls 7 14 --foe-takes "1 st 3 ht"
      sizeup resolve masque louie 2/4 2/1 --seed 1
      sizeup resolve "skill 3" "skill 2" haymaker block --contest traveller
    """
    found = request.ask(resolve, **own)
    request.answer(found, _report(found))


def _report(turn: Resolution) -> list[Block]:
    you, foe = (
        together if len(side.get("members", ())) > 1 else side["name"]
        for side, together in ((turn.you, "your side"), (turn.foe, "the foe's side"))
    )
    if you == foe:
        you, foe = f"{you} (you)", f"{foe} (foe)"
    headline = (
        f"{turn.points.title()} by {you}: {turn.you['dealt']}. By {foe}: {turn.foe['dealt']}."
    )
    standing = Headline(turn.standing) if turn.ending else turn.standing
    return [Headline(headline), *by_sentence([*turn.told, standing]), *rules_line(turn)]
