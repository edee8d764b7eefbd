from typing import Any

import click

from cli import options
from cli.output import plot_option as plotting
from cli.reports.price import price_plot, price_report
from cli.request import Request
from solver.design.price import ALL, price


@options.command("price", price)
@click.argument("what", default=ALL, metavar="[EFFECT|rank|all]")
@options.fighter_argument("fighters", nargs=-1, metavar="[FIGHTER]...")
@options.standard_option
@options.dx_option
@options.all_option("Show the tables too, when several things are priced.")
@plotting.plot_option("the effects' curves, or else the rank's,")
def command(
    request: Request,
    what: str,
    fighters: tuple[str, ...],
    everything: bool,
    plot: str | None,
    **own: Any,
) -> None:
    """What should an effect cost in tactical points, or a rank in character points?

    EFFECT is ht-only, one of the campaign's, or one made up from an effect's keys. With none, it
    prices them all and the rank. In MegaTraveller it is a move, whose price is its DF. It matches
    the fighters given, or else the campaign's own, or else a standard spread.

    \b
      sizeup price
      sizeup price ht-only --plot ht-only.png
      sizeup price extra-damage=3 "hard 12" "hard 13"
      sizeup price daze=4,lasts=2
      sizeup price haymaker --contest traveller
      sizeup price rank --rule edition=4
    """
    found = request.ask(price, what, fighters, **own)
    if plot:
        plotting.save(price_plot(found), plot)
    request.answer(found, price_report(found, everything))
