"""The `sizeup` command. Nothing heavy is imported until a command is chosen."""

from __future__ import annotations

import gc
import glob
import importlib
import io
import os
import sys
import textwrap
from collections.abc import Sequence
from typing import NoReturn

import click

from cli import VERSION

SECTIONS = {
    "For players": {
        "advise": "What do I play, and what are my odds?",
        "counter": "I sized him up: what beats each slip?",
        "exploit": "How do I punish a habit?",
        "spar": "Practise against the solver.",
        "build": "Where do my character points go?",
    },
    "For GMs": {
        "card": "How do I run this villain?",
        "match": "Which foe gives her those odds?",
        "roster": "Who beats whom?",
        "bracket": "Who takes the title?",
        "resolve": "The arithmetic for one turn.",
        "track": "Follow a fight at the table.",
        "serve": "The same, on a phone.",
    },
    "For rule designers": {
        "dominated": "Which maneuvers are traps?",
        "tune": "How do I make every maneuver of his style worth having?",
        "audit": "Are the rules sound?",
        "price": "What is an effect or a rank worth?",
        "matrix": "The payoff matrix of a position.",
        "verify": "Is the answer right?",
        "solve": "Solve any zero-sum matrix from a file.",
    },
    "Setting up": {
        "list": "Fighters, styles, and every rule with its value.",
        "init": "Write a campaign file to start from.",
        "completion": "Print the script for shell completion.",
    },
}
COMMANDS = {name: text for section in SECTIONS.values() for name, text in section.items()}
MISTAKE, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"cli.commands.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            from payoffs.text.spelling import look_up

            args = [look_up(args[0], {name: name for name in COMMANDS}, "command"), *args[1:]]
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:10}", text) for name, text in commands.items()])


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 80},
    epilog="Each command has its own --help, with examples.",
)
@click.version_option(VERSION, message="sizeup %(version)s")
def sizeup() -> None:
    """Solve tabletop martial arts, and say what to play.

    \b
      sizeup advise masque louie
      sizeup card "hard 14 st 12" sora.gcs
    """


def run(args: Sequence[str]) -> int:
    """Run one command line, and give its exit status."""
    if list(args[:1]) in ([], ["help"]):
        args = [*args[1:], "--help"]
    try:
        with sizeup.make_context("sizeup", list(args)) as context:
            sizeup.invoke(context)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as mistake:
        place = getattr(mistake, "ctx", None)
        hint = f"\nSee '{place.command_path} --help'." if place else ""
        return _refuse(mistake.format_message(), hint)
    except MemoryError:
        return _refuse("there is not enough memory for this. Make the contest smaller.")
    except ValueError as mistake:
        from payoffs.text.errors import SizeupError, as_flag

        if not isinstance(mistake, SizeupError):
            raise
        return _refuse(mistake.message.spelled(as_flag))
    return 0


def main() -> NoReturn:
    """Run the process's own command line, and exit with its status."""
    # Loading numba makes a million objects and no garbage, so looking for some wastes time.
    gc.set_threshold(200_000)
    # The matrices are small, and a second BLAS thread only fights the solver's own for a core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.unraisablehook = _unraisable
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            asked = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if asked else "utf-8", errors="replace")
    try:
        if "_SIZEUP_COMPLETE" in os.environ:
            sizeup.main(prog_name="sizeup")
        status = run(expand_wildcards(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:])
        if sys.stdout:
            sys.stdout.flush()
    except (KeyboardInterrupt, click.Abort):
        status = _stop()
    except OSError as trouble:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        closed = isinstance(trouble, BrokenPipeError)
        status = PIPE_CLOSED if closed else _refuse(f"{trouble.strerror or trouble}.")
    gc.freeze()
    sys.exit(status)


def expand_wildcards(args: Sequence[str]) -> list[str]:
    """Windows leaves `*.gcs` to the program. Its wildcards are * and ?, and never brackets."""
    patterns = (os.path.expanduser(arg).replace("[", "[[]") for arg in args)
    found = (sorted(glob.glob(each)) if {"*", "?"} & set(each) else [] for each in patterns)
    return [word for arg, paths in zip(args, found, strict=True) for word in paths or [arg]]


def _refuse(message: str, hint: str = "") -> int:
    from payoffs.text.spelling import plain

    lines = [plain(line) for line in f"sizeup: {message}{hint}".split("\n")]
    if sys.stderr.isatty():  # a log keeps one mistake to a line
        wrapper = textwrap.TextWrapper(80, break_long_words=False, break_on_hyphens=False)
        lines = list(map(wrapper.fill, lines))
    click.echo("\n".join(lines), sys.stderr)
    return MISTAKE


def _stop() -> int:
    # A progress bar that is stopped as it first draws does not know to wipe itself.
    wipe = f"\r{' ' * 79}\r" if sys.stderr.isatty() else ""
    click.echo(f"{wipe}Stopped.", err=True)
    return INTERRUPTED


def _unraisable(event: sys.UnraisableHookArgs) -> None:
    """The compiler's callbacks swallow Ctrl-C, and would print it as a traceback."""
    if issubclass(event.exc_type, KeyboardInterrupt):
        os._exit(_stop())
    sys.__unraisablehook__(event)
