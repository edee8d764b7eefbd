from typing import Any

import click

from cli import options
from cli.reports.card import card_report, card_text
from cli.request import Request
from cli.table.card_page import card_page
from payoffs.text.errors import SizeupError
from solver.cards.card import card
from solver.fights.unknown.asked import clues_for
from solver.questions.setup import Setup


@options.command("card", card, formats=["html"])
@options.fighter_argument("fighters", nargs=-1, required=True, metavar="NPC FOE")
@options.many_option(
    "--vs",
    "foes",
    metavar="FOE...",
    shell_complete=options.complete_fighter,
    help="A card for each NPC before it against each foe after it. Takes folders.",
)
@click.option("--lines", metavar="N", help="The most lines to use. Default: 8.")
@click.option(
    "--temperament",
    metavar="NAME",
    help="Keep him in character: berserker, cautious, tactician, show-off or the campaign's own.",
)
@click.option("--odds", metavar="N%", help="Weaken his play until his own score is this.")
@click.option("--why", is_flag=True, help="Against an unknown FOE, say who gains by hiding.")
@options.all_option("Also show what each temperament would cost him.")
def command(
    request: Request, fighters: tuple[str, ...], foes: tuple[str, ...], everything: bool, **own: Any
) -> None:
    """How do I run NPC against FOE? His tactics, on an index card.

    The first line that fits says what he plays. The card's score is exact, and holds against a
    foe who has read it. In the options, YOU is the NPC. The HTML page runs the fight on a
    phone, offline, and prints as a card.

    \b
      sizeup card louie masque
      sizeup card "hard 13" "easy 16" --rule attack-accuracy=0
      sizeup card "hard 14 st 12" masque --temperament show-off --all
      sizeup card masque louie --odds 60%
      sizeup card louie "masque or anvil"
      sizeup card anvil goldstein --format html -o anvil.html
      sizeup card anvil npcs/ --vs party/ -o evening.html
    """
    asked = [fighters] if foes or len(fighters) != 2 else fighters
    if (
        request.format == "html"
        and len(asked) == 2
        and clues_for(Setup(**request.keywords), *fighters)
    ):
        raise SizeupError(
            "the page runs fights against known foes. List the candidates after --vs."
        )
    found = request.ask(card, *asked, vs=foes, all=everything, **own)
    if request.format == "html":
        request.write(card_page(found))
    elif request.format in (None, "table"):
        request.write(card_text(found))
    else:
        request.answer(found, card_report(found))
