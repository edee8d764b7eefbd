import re
from typing import Any

import click

from cli import options
from cli.reports.audit import audit_report
from cli.reports.audit_page import audit_page
from cli.request import Request, read_rules
from solver.design.audit import audit


@options.command("audit", audit, formats=["html"])
@options.fighter_argument("fighters", nargs=-1, metavar="[FIGHTER]...")
@click.option(
    "--compare",
    multiple=True,
    metavar="KEY=VALUE",
    shell_complete=options.complete_rule,
    help="Set other rules beside these. Join changes with commas; repeat for more columns.",
)
@click.option("--suggest", is_flag=True, help="Search for the smallest repairs.")
@click.option(
    "--sweep", is_flag=True, help="Also play for one turn's damage, at all skills from 6 to 24."
)
@options.standard_option
@options.dx_option
@options.all_option("Show every match and every repair.")
def command(
    request: Request,
    fighters: tuple[str, ...],
    compare: tuple[str, ...],
    everything: bool,
    **own: Any,
) -> None:
    """Are the rules sound? Do choices matter, do fights end, and do the arts balance?

    It matches the fighters given, or else the campaign's own, or else a standard spread.

    \b
      sizeup audit
      sizeup audit masque louie
      sizeup audit --compare bank=next-turn,defense-absorbs=1
      sizeup audit --suggest --format html -o audit.html
    """
    # A comma parts two changes only before a key, since `draw=0,5` is one.
    columns = [read_rules(re.split(r"\s*,\s*(?=[^\W\d])", text), "--compare") for text in compare]
    found = request.ask(audit, fighters, compare=columns, **own)
    if request.format == "html":
        request.write(audit_page(found))
    else:
        request.answer(found, audit_report(found, everything))
