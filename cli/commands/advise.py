import click

from cli import options, plotting
from cli.request import Request
from cli.show.advice import advice_report
from cli.show.maps import map_plot
from payoffs.contest import Side
from payoffs.errors import SizeupError
from solver.advice.advice import advise, ways
from solver.advice.counters import counters
from solver.advice.maps import map_of
from solver.advice.solution import perfect_odds


@click.command("advise", cls=options.Command)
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
    advices = {way: advise(solved, way.position) for way in ways(bout.contest, bout.contest.start)}
    replies = {
        way: counters(solved, way.position)
        for way, advice in advices.items()
        if advice.sees is Side.YOU
    }
    odds = perfect_odds(solved)
    milestones = {} if bout.one_turn else bout.referee.milestones(bout.state)
    over = odds.over_by(max(milestones.values())).tolist() if milestones else []
    over_by = {label: over[away - 1] for label, away in milestones.items()}
    request.show(advice_report(bout, advices, replies, odds, over_by, everything))
