"""The options that commands share. They fill in one Request, which the command is passed."""

import functools
import inspect
import logging
import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from cli.output.report import FORMATS, note
from cli.parsing import Command, ManyOption, SharedOption, Word
from cli.request import Request, read_rules
from payoffs.files.campaign import ALIASES, CONTESTS, POSITION_OPTIONS
from payoffs.gurps.points import USUAL_DX
from payoffs.gurps.referee import ROLES
from payoffs.text.disk import named
from payoffs.text.errors import Message, SizeupError, as_flag
from payoffs.text.spelling import fold
from solver.progress import showing_progress
from solver.questions.setup import NOTES, Setup

F = TypeVar("F", bound=Callable[..., Any])

_CONTEST = Word(CONTESTS, **ALIASES)


def command(
    name: str, takes: type | Callable[..., object] | Collection[str], formats: Sequence[str] = ()
) -> Callable[[F], click.Command]:
    """A command that is passed its Request, with a flag for each key of the TypedDict `takes`."""
    keywords: Collection[str]
    if isinstance(takes, type):
        keywords = takes.__annotations__
    else:
        keywords = inspect.signature(takes).parameters if callable(takes) else takes

    def make(body: F) -> click.Command:
        @functools.wraps(body)
        def run(**own: Any) -> None:
            context = click.get_current_context()
            request = context.ensure_object(Request)
            if request.output is not None:
                _prepare_output(request, request.output, context)
            with showing_progress(), _showing_notes():
                body(request, **own)

        made = click.command(name, cls=Command)(run)
        made.params += [option for option in _shared_options() if option.name in keywords]
        made.params += _output_options(formats)
        return made

    return make


class _NotePrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(Message(record.msg).spelled(as_flag))


@contextmanager
def _showing_notes() -> Iterator[None]:
    """Print the library's notes on stderr as they are made."""
    printer = _NotePrinter()
    NOTES.setLevel(logging.INFO)
    NOTES.addHandler(printer)
    try:
        yield
    finally:
        NOTES.removeHandler(printer)
        NOTES.setLevel(logging.NOTSET)


def _shared_options() -> list[click.Option]:
    rules, position, solving = (
        functools.partial(_shared, heading)
        for heading in ("Rules", "Position (default: the start)", "Solving")
    )
    rule = "Change a rule; repeat for more. See 'sizeup list rules'."
    aim = "Play to win (the default), or for this turn's damage dealt less taken."
    engine = "The compiled engine (the default), or the slow reference."
    pairs: Any = {"multiple": True, "metavar": "KEY=VALUE", "shell_complete": complete_rule}
    return [
        _shared("Options", "--recursive", is_flag=True, help="Take each folder's subfolders too."),
        rules("--campaign", type=click.Path(), metavar="FILE", help="Default: ./sizeup.toml."),
        rules("--contest", type=_CONTEST, help="What is played. Default: fight."),
        rules("--rule", "rules", help=rule, **pairs),
        rules("--role", type=Word(ROLES), help="YOU's part in a pursuit."),
        rules("--scene", type=Word(["flee", "pistol"]), help="MegaTraveller: what YOU is after."),
        *(
            position(f"--{fold(name)}", metavar=value, help=meaning)
            for name, (value, meaning) in POSITION_OPTIONS.items()
        ),
        solving("--objective", type=Word(["win", "damage"]), help=aim),
        solving("--engine", type=Word(["fast", "highs"]), help=engine),
        solving("--no-limit", is_flag=True, help="Go on, however long it takes."),
    ]


def _output_options(more: Sequence[str]) -> list[click.Option]:
    def keep(ctx: click.Context, param: click.Parameter, value: object) -> None:
        request, wanted = ctx.ensure_object(Request), "json" if value is True else value
        if wanted and request.format not in (None, wanted):
            raise SizeupError("--json and --format ask for different formats. Give one.")
        request.format = str(wanted) if wanted else request.format

    option = functools.partial(_shared, "Output")
    file = "Write to a file, whose ending sets the format."
    return [
        option("--format", type=Word([*FORMATS, *more]), callback=keep, help="Default: table."),
        option("--json", is_flag=True, callback=keep, help="Short for --format json."),
        option("-o", "--output", type=click.Path(), metavar="FILE", help=file),
    ]


def fighter_argument(name: str, **settings: Any) -> Callable[[F], F]:
    return click.argument(name, shell_complete=complete_fighter, **settings)


def you_and_foe(command: F) -> F:
    """YOU and FOE."""
    return fighter_argument("you")(fighter_argument("foe")(command))


def many_option(*names: str, fits: str = "[^-].*", **settings: Any) -> Callable[[F], F]:
    """An option such as `--vs A B C`. `fits` is a pattern for the words that it takes."""
    return click.option(*names, cls=ManyOption, multiple=True, fits=fits, **settings)


def all_option(text: str) -> Callable[[F], F]:
    return click.option("--all", "everything", is_flag=True, help=text)


def dx_option(command: F) -> F:
    text = f"The DX at which skills are bought. Default: {USUAL_DX}."
    return click.option("--dx", metavar="N", help=text)(command)


def standard_option(command: F) -> F:
    text = "Use the standard fighters, not the campaign's."
    return click.option("--standard", is_flag=True, help=text)(command)


def seed_option(command: F) -> F:
    text = "Fix the dice, so that a run can be repeated."
    return click.option("--seed", metavar="N", help=text)(command)


def complete_fighter(
    ctx: click.Context, param: click.Parameter, incomplete: str
) -> list[CompletionItem]:
    try:
        game = Setup(**ctx.ensure_object(Request).keywords).game
    except SizeupError:
        return []
    names = [n for n in game.campaign.fighters(game.contest) if n.startswith(incomplete.lower())]
    return [CompletionItem(name) for name in names] or [CompletionItem(incomplete, type="file")]


def complete_rule(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    given = ctx.ensure_object(Request).keywords
    try:
        game = Setup(campaign=given.get("campaign"), contest=given.get("contest")).game
    except SizeupError:
        return []
    return [f"{key}=" for key in game.rules.written(game.contest) if key.startswith(incomplete)]


def _prepare_output(request: Request, path: str, ctx: click.Context) -> None:
    """A file's ending picks the format, and a report never replaces what it was made from."""
    ending = Path(path).suffix.lower()
    given = [
        v for value in ctx.params.values() for v in (value if isinstance(value, tuple) else [value])
    ]
    read = any(
        isinstance(v, str) and os.path.isfile(v) and os.path.realpath(v) == os.path.realpath(path)
        for v in given
    )
    if read or (ending in (".gcs", ".toml") and os.path.exists(path)):
        raise SizeupError(f"--output would write a report over {named(path)}. Give another name.")
    offered = next(param.type for param in ctx.command.params if param.name == "format")
    form = "markdown" if ending == ".md" else ending[1:]
    if request.format is None and isinstance(offered, Word) and form in offered.words:
        request.format = form


def _shared(heading: str, *names: str, **settings: Any) -> click.Option:
    def keep(ctx: click.Context, param: click.Parameter, value: Any) -> None:
        request, key = ctx.ensure_object(Request), str(param.name)
        if key == "output":
            request.output = value
        elif value not in (None, False, ()):
            request.keywords[key] = read_rules(value) if key == "rules" else value

    return SharedOption(names, heading=heading, **{"callback": keep, **settings})
