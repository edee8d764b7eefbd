import click

from cli import options, parsing
from cli.request import Request
from cli.show.verification import verification_report
from solver.advice.verifying import verify


@click.command("verify", cls=parsing.Command)
@options.matchup
@click.option(
    "--fights", type=parsing.Number(1, 10**8), help="How many to roll. Default: up to 20,000."
)
@options.seed_option
@options.rule_options
@options.position_options
@options.objective_option
@options.solving_options
@options.format_options()
@options.with_request
def command(request: Request, you: str, foe: str, fights: int | None, seed: int | None) -> None:
    """Check the answer three ways. The exit status is 1 if a check fails.

    The strategy is checked by an exact best response, the matrices by Nashpy, and the odds by
    rolling fights with the rule that 'resolve' uses.

    \b
      sizeup verify masque louie
      sizeup verify masque louie --rule attack-accuracy=0 --seed 7
    """
    bout = request.bout(you, foe, solves=3, sweeps=2)
    found = verify(
        bout.solved,
        bout.referee,
        bout.state,
        fights=fights,
        seed=seed or 0,
        one_turn=bout.one_turn,
        no_limit=request.no_limit,
    )
    request.show(verification_report(bout, found))
    if not all(found.passed.values()):
        click.get_current_context().exit(1)
