import click

from cli import options, parsing, plotting
from cli.request import Request
from cli.show.advice import advice_report
from cli.show.maps import map_plot
from payoffs.errors import SizeupError
from solver.advice.briefing import brief
from solver.advice.maps import map_of


@click.command("advise", cls=parsing.Command)
@options.matchup
@options.all_option("Show every maneuver, not just the runners-up.")
@plotting.plot_option("the best maneuver and the odds, over both fighters' wounds,")
@options.rule_options
@options.position_options
@options.objective_option
@options.solving_options
@options.format_options()
@options.with_request
def command(request: Request, you: str, foe: str, everything: bool, plot: str | None) -> None:
    """What should YOU play against FOE, and what are the odds?

    A fighter is a name from 'sizeup list', text such as "hard 13 st 12", or a .gcs sheet.

    \b
      sizeup advise masque louie
      sizeup advise "hard 13" "easy 16 st 12" --damage 12 --foe-damage 5
      sizeup advise masque louie --rule bank=next-turn
      sizeup advise anvil goldstein --contest boxing
      sizeup advise "skill 3" "skill 2" --contest traveller
    """
    bout = request.bout(you, foe)
    if plot and bout.one_turn:
        raise SizeupError("--plot draws the whole contest, and --objective damage is one turn.")
    solved = bout.solved
    if plot:
        plotting.save(map_plot(bout, map_of(solved)), plot)
    milestones = {} if bout.one_turn else bout.referee.milestones(bout.state)
    request.show(advice_report(bout, brief(solved, milestones), everything))
