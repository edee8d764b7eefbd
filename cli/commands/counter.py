from typing import Any

import click

from cli import options
from cli.played import played_option
from cli.reports.counters import counters_report
from cli.reports.unknown import unknown_counters
from cli.reports.why import explained, why_option
from cli.request import Request
from solver.fights.unknown.answers import UnknownCounters
from solver.questions.counter import counter


@options.command("counter", counter)
@options.you_and_foe
@click.argument("seen", required=False)
@options.all_option("Show every slip on its own line, or every answer to SEEN.")
@why_option
@played_option
def command(
    request: Request, you: str, foe: str, seen: str | None, everything: bool, **own: Any
) -> None:
    """YOU has the look: what beats each slip, and what is the look worth?

    Give SEEN, the maneuver that FOE shows, to get the answer to that one alone.

    \b
      sizeup counter louie masque
      sizeup counter louie masque 5/1
      sizeup counter "skill 2" "skill 3" Haymaker --contest traveller
    """
    found = request.ask(counter, you, foe, seen, **own)
    if isinstance(found, UnknownCounters):
        return request.show(explained(found, unknown_counters(found, everything)))
    request.show(explained(found, counters_report(found, everything)))
