"""`sizeup serve`: its options, and what it prints as it starts."""

import io
import sys
from typing import Any

import click
import segno

from cli import options
from cli.commands.track import fight_options, show_summary
from cli.output.report import echo, note
from cli.request import Request
from cli.table.server import Server
from payoffs.text.spelling import whole
from solver.questions.track import PlayOptions, open_playthrough


@options.command("serve", PlayOptions)
@fight_options
@click.option("--lan", is_flag=True, help="Open it to the local network, and print a QR code.")
@click.option("--port", metavar="N", help="The port to listen on. Default: any that is free.")
@options.all_option("List every turn in the closing summary, not just the last.")
def command(
    request: Request,
    you: str | None,
    foe: str | None,
    lan: bool,
    port: str | None,
    everything: bool,
    **own: Any,
) -> None:
    """Follow a fight on a phone, and advise the NPC, who is YOU.

    It is 'track' as a web page, with the same advice and the same log. Open the address that it
    prints, or give --lan and scan the code with a phone on the same network. Ctrl-C ends it.

    \b
      sizeup serve louie masque
      sizeup serve "3x average 12" "masque and louie" --lan
      sizeup serve --resume ambush.json --lan
    """
    number = 0 if port is None else whole(port, "--port", 0, 65535)
    play = request.ask(open_playthrough, "track", you, foe, log_answers=True, **own)
    try:
        play.begin()
        server = Server(play, number, lan)
        _announce(server.addresses, lan)
        note(f"The log is {play.path}. Ctrl-C ends it.")
        server.run()
    finally:
        for trouble in play.close():
            note(trouble)
    show_summary(request, play, everything)


def _announce(addresses: list[str], lan: bool) -> None:
    """The address is the result, and goes to stdout. The rest is for the GM to read."""
    first, *others = addresses
    echo(f"{first}\n", sys.stdout)
    if not lan:
        note("Open that in a browser on this computer. For a phone, start it with --lan.")
        return
    code = io.StringIO()
    segno.make_qr(first).terminal(code, border=2, compact=True)
    echo(code.getvalue(), sys.stderr)
    note("It is open to the local network: whoever has the address can see the fight and play it.")
    note("Scan the code with a phone on the same network. It is also at:")
    for address in others:
        echo(f"  {address}\n", sys.stderr)
