import click

from cli import options, plotting
from cli.request import Request
from cli.show.report import note
from cli.show.roster import roster_plot, roster_report
from payoffs.files.folders import gather
from solver.studies.roster import roster
from solver.studies.scores import Scorer


class _Versus(options.Command):
    """Gives --vs every fighter after it, where click would give it only the first."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = (param for param in self.params if isinstance(param, click.Option))
        valued = {name for option in known if not option.is_flag for name in option.opts}
        spread: list[str] = []
        versus = False
        for before, arg in zip(["", *args], args, strict=False):
            if versus and before not in valued and not arg.startswith("-"):
                spread.append("--vs")
            spread.append(arg)
            versus |= arg.partition("=")[0] == "--vs"
        return super().parse_args(ctx, spread)


@click.command("roster", cls=_Versus)
@options.fighter_argument("fighters", nargs=-1, required=True, metavar="FIGHTER...")
@click.option(
    "--vs",
    "foes",
    multiple=True,
    metavar="FIGHTER...",
    shell_complete=options.complete_fighter,
    help="The foes: every fighter after it. Without it, all meet all.",
)
@options.all_option("Show the whole of a large grid, and the chances of a draw.")
@plotting.plot_option("the grid")
@options.rule_options
@options.solving_options
@options.format_options()
@options.with_request
def command(
    request: Request,
    fighters: tuple[str, ...],
    foes: tuple[str, ...],
    everything: bool,
    plot: str | None,
) -> None:
    """Who beats whom? The score of each FIGHTER against each foe.

    A FIGHTER may also be a folder of .gcs sheets, a .toml campaign, or a .txt file with one
    fighter on each line. A bad file is named and skipped.

    \b
      sizeup roster masque louie anvil goldstein
      sizeup roster party/ --vs npcs/ "hard 14 st 12"
      sizeup roster party/ --vs npcs/ --plot odds.png
    """
    game = request.game
    rows, columns = gather(game, fighters), gather(game, foes)
    skipped = list(dict.fromkeys(rows.skipped + columns.skipped))
    for line in dict.fromkeys(rows.notes + columns.notes):
        note(line)
    for file, reason in skipped:
        note(f"Skipped {file}: {reason}")
    scorer = Scorer(game, request.engine, request.no_limit)
    found = roster(scorer, rows.fighters, columns.fighters or None)
    if plot:
        plotting.save(roster_plot(game, found), plot)
    request.show(roster_report(game, found, skipped, everything))
