import click

from cli import options
from cli.reports.listings import listings_report
from cli.request import Request
from payoffs.text.spelling import look_up
from solver.questions.list import listings
from solver.questions.setup import Setup


@options.command("list", ("campaign", "contest", "rules", "scene"))
@click.argument("topic", required=False)
@options.all_option("Show the long tables too.")
def command(request: Request, topic: str | None, everything: bool) -> None:
    """Fighters, styles, and every rule with its value.

    TOPIC picks one table, such as fighters, maneuvers, temperaments or rules.

    \b
      sizeup list
      sizeup list maneuvers
      sizeup list rules --contest boxing
    """
    found = listings(request.ask(Setup).game)
    if topic is not None:
        found = [look_up(topic, {listing.key: listing for listing in found}, "topic")]
    request.show(listings_report(found, everything))
