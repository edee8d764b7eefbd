import random
import re

import click

from cli import options
from cli.request import Request
from cli.show.turn import turn_report
from payoffs.contest import Side
from payoffs.dice import Given, thrown
from payoffs.errors import SizeupError


class _TakesRolls(options.Command):
    """`--rolls 7 14` takes as many numbers as follow it, which click cannot say."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        joined: list[str] = []
        for arg in args:
            if joined[-2:-1] == ["--rolls"] and re.fullmatch(r"-?[\d,]+", arg):
                joined[-1] += f" {arg}"
            else:
                joined.append(arg)
        return super().parse_args(ctx, joined)


@click.command("resolve", cls=_TakesRolls)
@options.matchup
@click.argument("move")
@click.argument("foe_move")
@click.option(
    "--rolls",
    metavar="N...",
    help="The totals rolled, in the order that the turn calls for them: YOU's, then FOE's."
    " Without it, Sizeup rolls.",
)
@options.seed_option
@options.rule_options
@options.position_options
@options.format_options()
@options.with_request
def command(
    request: Request,
    you: str,
    foe: str,
    move: str,
    foe_move: str,
    rolls: str | None,
    seed: int | None,
) -> None:
    """Do the GM's arithmetic for one turn.

    \b
      sizeup resolve masque louie 4/2 "combat cringe" --rolls 7 14
      sizeup resolve masque louie 2/4 2/1 --seed 1
      sizeup resolve "skill 3" "skill 2" haymaker block --contest traveller
    """
    if rolls is not None and seed is not None:
        raise SizeupError("--rolls leaves no dice for --seed to fix. Give one.")
    bout = request.bout(you, foe, solves=0)
    referee = bout.referee
    moves = referee.move(Side.YOU, move), referee.move(Side.FOE, foe_move)
    state = referee.staged(bout.state, moves)
    for side in Side:
        referee.check(side, moves[side], state)
    if rolls is None:
        played = referee.play(state, moves, thrown(random.Random(seed)))
    else:
        given = Given(rolls.replace(",", " ").split())
        played = referee.play(state, moves, given)
        given.finish()
    request.show(turn_report(bout, state, moves, played))
