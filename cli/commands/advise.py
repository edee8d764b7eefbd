from typing import Any

import click

from cli import options
from cli.output import plot_option as plotting
from cli.played import played_option
from cli.reports.advice import advice_report
from cli.reports.maps import map_plot
from cli.reports.sides import estimate_report
from cli.reports.why import explained, why_option
from cli.request import Request
from payoffs.system.lineup import Lineup
from payoffs.text.errors import SizeupError
from solver.fights.brawl_briefing import EstimateBriefing
from solver.fights.unknown.asked import clues_for
from solver.questions.advise import Briefing, advise
from solver.questions.maps import map_of
from solver.questions.setup import Setup


@options.command("advise", advise)
@options.you_and_foe
@options.all_option("Show every maneuver, not just the runners-up.")
@why_option
@plotting.plot_option("the best maneuver and the odds, over both fighters' wounds,")
@click.option("--fights", metavar="N", help="Estimate a brawl from N fights, and do not solve it.")
@options.seed_option
@played_option
def command(
    request: Request, you: str, foe: str, everything: bool, plot: str | None, **own: Any
) -> None:
    """What should YOU play against FOE, and what are the odds?

    A fighter is a name from 'sizeup list', text such as "hard 13 st 12", or a .gcs sheet.
    A side is several: together with "and" or "2x", and in waves with "then".
    An unknown FOE is "this or that", ranges such as "hard 12-16", a folder, or "unknown".

    \b
      sizeup advise masque louie
      sizeup advise "hard 13" "easy 16 st 12" --damage 12 --foe-damage 5
      sizeup advise masque louie --rule bank=next-turn --why
      sizeup advise "hard 14" "2x easy 12 then louie" --rule rest=2
      sizeup advise masque "hard 12-14" --played "6/0 v 5/1: hit 6, took 5"
      sizeup advise anvil goldstein --contest boxing
      sizeup advise "skill 3" "skill 2" --contest traveller
    """
    if plot and request.keywords.get("objective") == "damage":
        raise SizeupError("--plot draws the whole contest, and --objective damage is one turn.")
    if plot and clues_for(Setup(**request.keywords), you, foe, own["played"]):
        raise SizeupError("--plot draws the fight against a known foe, with no turns played.")
    if plot and any(isinstance(Setup(**request.keywords).side(who), Lineup) for who in (you, foe)):
        raise SizeupError("--plot draws one against one, and takes no side of several.")
    found = request.ask(advise, you, foe, **own)
    if isinstance(found, EstimateBriefing):
        return request.show(explained(found, estimate_report(found, everything)))
    if not isinstance(found, Briefing):
        from cli.reports.unknown import unknown_advice  # a plain duel starts sooner

        return request.show(explained(found, unknown_advice(found, everything)))
    if plot:
        plotting.save(map_plot(found.matchup, map_of(found.matchup.solved)), plot)
    request.show(explained(found, advice_report(found, everything)))
