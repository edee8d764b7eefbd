"""`sizeup spar`: `track` with the solver as the foe. Its summary is worded there."""

from typing import Any

import click

from cli import options
from cli.commands.track import fight_options, play_at_prompt
from cli.request import Request
from solver.questions.track import PlayOptions, open_playthrough


@options.command("spar", PlayOptions)
@fight_options
@click.option("--blind", is_flag=True, help="Fight a hidden foe, drawn from FOE or from 'unknown'.")
@options.all_option("Grade every choice, not just the costliest.")
def command(
    request: Request, you: str | None, foe: str | None, everything: bool, **own: Any
) -> None:
    """Fight the solver at a prompt, then have each choice graded.

    You play YOU. Type a maneuver each turn, or hint, help or quit.

    \b
      sizeup spar masque louie
      sizeup spar louie masque --rule bank=next-turn --seed 7
      sizeup spar "skill 3" "skill 2" --contest traveller
      sizeup spar masque "easy 14-18 or hard 12" --blind
      sizeup spar --resume spar-anvil-goldstein.json
    """
    play_at_prompt(request, request.ask(open_playthrough, "spar", you, foe, **own), everything)
