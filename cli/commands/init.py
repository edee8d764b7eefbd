"""`sizeup init`: write a campaign file to start from."""

import os

import click

from cli import parsing
from cli.output.report import note
from payoffs.files.campaign import USUAL_FILE, starter
from payoffs.text.disk import write_whole
from payoffs.text.shell import command_line


@click.command("init", cls=parsing.Command)
@click.argument("file", default=USUAL_FILE, type=click.Path())
def command(file: str) -> None:
    """Write a commented campaign file to start from, never over an existing one.

    \b
      sizeup init
      sizeup init dojo.toml
    """
    path = os.path.join(file, USUAL_FILE) if os.path.isdir(os.path.expanduser(file)) else file
    write_whole(path, starter(), replace=False)
    use = [] if os.path.normpath(path) == USUAL_FILE else ["--campaign", path]
    example = command_line("sizeup", "advise", "bruno", "thug", *use)
    note(f"Wrote {path}. Edit it, or try: {example}")
