from cli import options
from cli.output import plot_option as plotting
from cli.reports.roster import roster_plot, roster_report
from cli.request import Request
from solver.rosters.roster import roster


@options.command("roster", roster)
@options.fighter_argument("fighters", nargs=-1, required=True, metavar="FIGHTER...")
@options.many_option(
    "--vs",
    "foes",
    metavar="FIGHTER...",
    shell_complete=options.complete_fighter,
    help="The foes: every fighter after it. Without it, all meet all.",
)
@options.all_option("Show the whole of a large grid, the draws, and every note on the sheets.")
@plotting.plot_option("the grid")
def command(
    request: Request,
    fighters: tuple[str, ...],
    foes: tuple[str, ...],
    everything: bool,
    plot: str | None,
) -> None:
    """Who beats whom? The score of each FIGHTER against each foe.

    A FIGHTER may also be a side ("2x thug then boss"), a folder of .gcs sheets, a .toml
    campaign, or a .txt file with one fighter on each line. A bad file is named and skipped.

    \b
      sizeup roster masque louie anvil goldstein
      sizeup roster party/ --vs npcs/ "hard 14 st 12"
      sizeup roster party/ --vs npcs/ --plot odds.png
    """
    found = request.ask(roster, fighters, vs=foes, all_notes=everything)
    if plot:
        plotting.save(roster_plot(found), plot)
    request.answer(found, roster_report(found, everything))
