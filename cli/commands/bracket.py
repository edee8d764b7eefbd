from cli import options
from cli.reports.bracket import bracket_report
from cli.request import Request
from solver.rosters.bracket import bracket


@options.command("bracket", bracket)
@options.fighter_argument("fighters", nargs=-1, required=True, metavar="FIGHTER...")
@options.all_option("Show every fighter and round, and every note on the sheets.")
def command(request: Request, fighters: tuple[str, ...], everything: bool) -> None:
    """Who takes the title? Each FIGHTER's chances in a knock-out tournament.

    Give them in seeding order, the best first: the top seeds get any byes. Wounds do not carry
    over from bout to bout, and a drawn bout is fought again. It takes folders, as roster does.

    \b
      sizeup bracket masque anvil goldstein louie
      sizeup bracket "sora.gcs damage 6" dojo/ --rule gear=on
    """
    found = request.ask(bracket, fighters, all_notes=everything)
    request.answer(found, bracket_report(found, everything))
