"""Write the manual's list of commands from click's own help, so that the two cannot differ.

From the checkout's root: python -m docs.write_commands
"""

import inspect
from pathlib import Path

import click

from cli.main import COMMANDS, SECTIONS, sizeup
from cli.parsing import SharedOption

PAGE = Path(__file__).parent / "commands.md"
_START = """\
# Commands

<!-- Written by `python -m docs.write_commands`. Change the command's help, and run that. -->

`sizeup COMMAND --help` gives each entry in brief, and `--help-all` in full. A command takes only
the [shared options](#shared-options) that it honours. [Fighters](fighters.md) says how to write
YOU and FOE.
"""


def page() -> str:
    """The whole page: each command under its users, and then the options that they share."""
    root = click.Context(sizeup, info_name="sizeup")
    commands = {name: sizeup.get_command(root, name) for name in COMMANDS}
    parts = [_START]
    for title, names in SECTIONS.items():
        parts.append(f"## {title}\n")
        parts += [_entry(click.Context(commands[name], root, name)) for name in names]

    # `advise` takes them all.
    advise = click.Context(commands["advise"], root, "advise")
    shared = [param for param in advise.command.params if isinstance(param, SharedOption)]
    parts.append("## Shared options\n")
    for heading in sorted({option.heading for option in shared}, key=lambda h: ("Mega" in h, h)):
        parts.append(f"### {heading}\n")
        parts.append(_table([option for option in shared if option.heading == heading], advise))
    return "\n".join(parts)


def _entry(context: click.Context) -> str:
    """One command: its usage, its help, its own options, and the shared ones that it takes."""
    command = context.command
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    parts = [f"### {command.name}\n", f"`{usage}`\n"]
    for paragraph in inspect.cleandoc(command.help).split("\n\n"):
        if paragraph.startswith("\b"):  # click's mark for lines that are kept as they are
            parts.append(f"```text\n{inspect.cleandoc(paragraph[1:])}\n```\n")
        else:
            parts.append(f"{paragraph}\n")
    options = [p for p in command.params if isinstance(p, click.Option) and p.name != "help_all"]
    if own := [option for option in options if not isinstance(option, SharedOption)]:
        parts.append(_table(own, context))
    headings = dict.fromkeys(each.heading for each in options if isinstance(each, SharedOption))
    if headings:
        links = [f"[{heading}](#{heading.lower()})" for heading in headings]
        parts.append(f"Shared options: {', '.join(links)}.\n")
    return "\n".join(parts)


def _table(options: list[click.Option], context: click.Context) -> str:
    rows = ["| Option | Meaning |", "|---|---|"]
    for option in options:
        flags, meaning = option.get_help_record(context)
        rows.append(f"| `{flags.replace('|', '/')}` | {meaning} |")
    return "\n".join(rows) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
