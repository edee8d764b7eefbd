"""The options that commands share. They fill in one Request, which the command is passed."""

import functools
import logging
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from cli.output import plots
from cli.output.report import FORMATS, note
from cli.parsing import Command, ManyOption, SharedOption, Word
from cli.request import Request, read_rules
from payoffs.files.campaign import ALIASES, CONTESTS, POSITION_OPTIONS, PRESETS
from payoffs.text.disk import AnyPath, named, same_file, writing_reports
from payoffs.text.errors import Message, OptionName, SizeupError, as_flag
from payoffs.text.spelling import fold, listing
from solver.progress import showing_progress
from solver.questions.setup import NOTES, Setup

F = TypeVar("F", bound=Callable[..., Any])

_CONTEST = Word(CONTESTS, **ALIASES)
# The shared options that --help describes. It only names the rest, under their headings.
_COMMON = ("damage", "foe_damage", "preset", "rules", "campaign", "contest", "output", "json")
_TRAVELLER = "MegaTraveller"


def command(name: str, takes: type, formats: Sequence[str] = ()) -> Callable[[F], click.Command]:
    """A command that is passed its Request, with a flag for each key of the TypedDict `takes`."""
    keywords = takes.__annotations__

    def make(body: F) -> click.Command:
        @functools.wraps(body)
        def run(**own: Any) -> None:
            context = click.get_current_context()
            request = context.ensure_object(Request)
            reports = _reports(request, context)
            _choose_format(request, context)
            everything = own.get("everything") or context.meta.get("everything")
            with writing_reports(reports), showing_progress(), _showing_notes(bool(everything)):
                body(request, **own)

        made = click.command(name, cls=_BriefCommand)(run)
        if "campaign" in keywords and not any("--all" in param.opts for param in made.params):
            made.params.append(_all_notes_option())
        made.params += [option for option in _shared_options() if option.name in keywords]
        made.params += [*_output_options(formats), _help_all_option()]
        return made

    return make


class _BriefCommand(Command):
    """Its --help describes its own options and the common ones, and only names the rest."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        first, rest = [], defaultdict(list)
        for option in self.params:
            if isinstance(option, SharedOption) and option.name not in _COMMON:
                rest[option.heading].append(option)
            elif isinstance(option, click.Option) and option.name != "help_all":
                first.append(option)
        _describe("Options", first, ctx, formatter)
        headings = sorted(rest, key=lambda heading: heading == _TRAVELLER)
        if ctx.meta.get("help_all"):
            for heading in headings:
                _describe(heading, rest[heading], ctx, formatter)
            return
        with formatter.section("More, which --help-all describes"):
            for heading in headings:
                flags = " ".join(option.opts[-1] for option in rest[heading])
                lines = textwrap.wrap(flags, formatter.width - 17, break_on_hyphens=False)
                for label, line in zip_longest([heading], lines, fillvalue=""):
                    formatter.write(f"  {label:15}{line}\n")


def _describe(
    heading: str, options: Sequence[click.Option], ctx: click.Context, out: click.HelpFormatter
) -> None:
    with out.section(heading):
        out.write_dl(list(filter(None, (each.get_help_record(ctx) for each in options))), 26)


def _help_all_option() -> click.Option:
    def show(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
        if wanted and not ctx.resilient_parsing:
            ctx.meta["help_all"] = True
            click.echo(ctx.get_help())
            ctx.exit()

    return click.Option(
        ["--help-all"],
        is_flag=True,
        is_eager=True,
        expose_value=False,
        callback=show,
        help="Describe every option.",
    )


def _all_notes_option() -> click.Option:
    """--all, for a command whose report has nothing more to show."""

    def keep(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
        ctx.meta["everything"] = wanted

    return _shared("Output", "--all", is_flag=True, callback=keep, help="Show every note.")


class _NotePrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(Message(record.msg).spelled(as_flag))


@contextmanager
def _showing_notes(details: bool) -> Iterator[None]:
    """Print the library's notes on stderr as they are made, with or without the details."""
    printer = _NotePrinter()
    NOTES.setLevel(logging.DEBUG if details else logging.INFO)
    NOTES.addHandler(printer)
    try:
        yield
    finally:
        NOTES.removeHandler(printer)
        NOTES.setLevel(logging.NOTSET)


def _shared_options() -> list[click.Option]:
    """A flag for each keyword in solver/questions/options.py."""
    rules, solving = (functools.partial(_shared, heading) for heading in ("Rules", "Solving"))
    preset = "The rules as written (the default), repaired or balanced."
    rule = "Change a rule; repeat for more. See 'sizeup list rules'."
    contest = f"What is played: {listing(CONTESTS)}."
    aim = "Play to win (the default), or for this turn's damage dealt less taken."
    engine = "The compiled engine (the default), or the slow reference."
    tactical = CONTESTS["fight"].position_options
    positions = [
        _shared(
            "Position" if name in tactical else _TRAVELLER,
            f"--{fold(name)}",
            metavar=value,
            help=meaning,
        )
        for name, (value, meaning) in POSITION_OPTIONS.items()
    ]
    return [
        *positions,
        rules("--preset", type=Word(PRESETS), metavar="NAME", help=preset),
        rules(
            "--rule",
            "rules",
            multiple=True,
            metavar="KEY=VALUE",
            shell_complete=complete_rule,
            help=rule,
        ),
        rules("--campaign", type=click.Path(), metavar="FILE", help="Default: ./sizeup.toml."),
        rules("--contest", type=_CONTEST, metavar="NAME", help=contest),
        rules("--role", type=Word(["evader", "pursuer"]), help="YOU's part in a pursuit."),
        _shared(_TRAVELLER, "--scene", type=Word(["flee", "pistol"]), help="What YOU is after."),
        _shared("Folders", "--recursive", is_flag=True, help="Take each folder's subfolders too."),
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
    """An argument that a shell completes with fighters' names."""
    return click.argument(name, shell_complete=complete_fighter, **settings)


def you_and_foe(command: F) -> F:
    """YOU and FOE."""
    return fighter_argument("you")(fighter_argument("foe")(command))


def many_option(*names: str, fits: str = "[^-].*", **settings: Any) -> Callable[[F], F]:
    """An option such as `--vs A B C`. `fits` is a pattern for the words that it takes."""
    return click.option(*names, cls=ManyOption, multiple=True, fits=fits, **settings)


def all_option(text: str) -> Callable[[F], F]:
    """--all, which passes `everything`. It also shows every note."""
    return click.option("--all", "everything", is_flag=True, help=text)


def plot_option(what: str) -> Callable[[F], F]:
    """Passes the command `plot`, a path or None. `what` ends the help: "Draw ..."."""

    def checked(ctx: click.Context, _: click.Parameter, path: str | None) -> str | None:
        if path is not None and not ctx.resilient_parsing:
            plots.check_path(path)
        return path

    text = f"Draw {what} in a .png or .svg file."
    return click.option("--plot", type=click.Path(), metavar="FILE", callback=checked, help=text)


def fights_option(command: F) -> F:
    """--fights, the budget of an estimate."""
    text = "Estimate a brawl from N fights, and do not solve it."
    return click.option("--fights", metavar="N", help=text)(command)


def seed_option(command: F) -> F:
    """--seed, for a command that rolls dice."""
    text = "Fix the dice, so that a run can be repeated."
    return click.option("--seed", metavar="N", help=text)(command)


def complete_fighter(
    ctx: click.Context, param: click.Parameter, incomplete: str
) -> list[CompletionItem]:
    """The names that a shell offers for a fighter, or else its files."""
    try:
        game = Setup(**ctx.ensure_object(Request).keywords).game
    except SizeupError:
        return []
    names = [n for n in game.campaign.fighters(game.contest) if n.startswith(incomplete.lower())]
    return [CompletionItem(name) for name in names] or [CompletionItem(incomplete, type="file")]


def complete_rule(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    """The rules that a shell offers after --rule."""
    given = ctx.ensure_object(Request).keywords
    try:
        game = Setup(campaign=given.get("campaign"), contest=given.get("contest")).game
    except SizeupError:
        return []
    return [f"{key}=" for key in game.rules.written(game.contest) if key.startswith(incomplete)]


def _reports(request: Request, ctx: click.Context) -> dict[OptionName, AnyPath]:
    """The files that a command is to write its report and its plot in, by option."""
    paths = {"output": request.output, "plot": ctx.params.get("plot")}
    reports = {name: path for name, path in paths.items() if path and path != "-"}
    # A log or a tuned campaign may not exist yet, and is written before the report.
    written = reports | {name: ctx.params.get(name) for name in ("log", "write")}
    for name, path in reports.items():
        for other, taken in written.items():
            if other != name and isinstance(taken, str) and same_file(path, taken):
                raise SizeupError(
                    OptionName(name), " and ", OptionName(other), f" both name {named(path)}."
                )
    return {OptionName(name): path for name, path in reports.items()}


def _choose_format(request: Request, ctx: click.Context) -> None:
    """Let the ending of the output file pick the format, unless one was asked for."""
    ending = Path(request.output or "").suffix.lower()
    offered = next(param.type for param in ctx.command.params if param.name == "format")
    form = "markdown" if ending == ".md" else ending[1:]
    if request.format is None and isinstance(offered, Word) and form in offered.words:
        request.format = form


def _shared(heading: str, *names: str, **settings: Any) -> click.Option:
    """An option whose value goes to the Request."""

    def keep(ctx: click.Context, param: click.Parameter, value: Any) -> None:
        request, key = ctx.ensure_object(Request), str(param.name)
        if key == "output":
            request.output = value
        elif value not in (None, False, ()):
            request.keywords[key] = read_rules(value) if key == "rules" else value

    return SharedOption(names, heading=heading, **{"callback": keep, **settings})
