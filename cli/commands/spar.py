from collections.abc import Callable
from functools import partial
from typing import Any

import click

from cli import options
from cli.output.report import Block
from cli.reports.fight_summary import spar_report
from cli.reports.fights import help_blocks, hint_blocks, status_blocks
from cli.reports.turn import turn_blocks
from cli.request import Request
from cli.table.blind import BlindFight
from cli.table.logbook import FIGHT, Logbook, fight_options
from cli.table.slips import ask_slip
from payoffs.contest.contest import Move, Side
from payoffs.contest.dice import thrown
from payoffs.text.errors import SizeupError
from solver.fights.coach import Call

_WORDS = "'hint' shows the best play, and 'status' the odds. 'quit' stops, and grades you so far."


@options.command("spar", FIGHT)
@fight_options
@click.option("--blind", is_flag=True, help="Fight a hidden foe, drawn from FOE or from 'unknown'.")
@options.all_option("Grade every choice, not just the costliest.")
def command(request: Request, everything: bool, blind: bool, **own: Any) -> None:
    """Fight the solver at a prompt, then have each choice graded.

    You play YOU. Type a maneuver each turn, or hint, help or quit.

    \b
      sizeup spar masque louie
      sizeup spar louie masque --rule bank=next-turn --seed 7
      sizeup spar "skill 3" "skill 2" --contest traveller
      sizeup spar masque "easy 14-18 or hard 12" --blind
      sizeup spar --resume spar-anvil-goldstein.json
    """
    if blind and own["you"] and own["foe"] is None:
        own["foe"] = "unknown"
    if fight := BlindFight.open("spar", request, **own):
        return fight.run(request, everything)
    if blind and (own["foe"] or own["resume"]):
        raise SizeupError("--blind needs an unknown foe, such as 'easy 16 or hard 12' or unknown.")
    book = Logbook.open("spar", request, **own)

    def play() -> None:
        while not (history := book.history).ending:
            book.prompt.say("")
            moves = book.coach.choose(history, partial(_ask, book), book.coach.pick)
            book.keep(history.after(moves, thrown(history.chance("dice"))))
            state, moves, _, played, _ = book.history.steps[-1]
            book.prompt.say(*turn_blocks(history.referee, state, moves, played))

    book.run(request, play, lambda: spar_report(book.coach, book.history, book.path, everything))


def _ask(book: Logbook, call: Call) -> Move:
    coach, state = book.coach, call.history.state
    referee = call.history.referee.at(state)
    if call.seen is not None:
        foe = referee.titles(state)[Side.FOE]
        book.prompt.say(f"{foe} shows {referee.moves[Side.FOE].label(call.seen)}.")

    def undo() -> list[Block]:
        return ["A sparring blow cannot be taken back."]

    words = {
        "hint": lambda: hint_blocks(referee, coach.hint(state, call.seen)),
        "status": lambda: status_blocks(coach, call.history),
        "help": lambda: [*help_blocks(coach, call), _WORDS],
        "undo": undo,
    }
    several = len(referee.members(state, Side.YOU)) > 1

    def ask(name: str, _: str, read: Callable[[str], list[str]]) -> list[str]:
        whose = f"{name}'s" if several else "Your"
        return book.prompt.ask(f"{whose} {call.asked}", read, words)

    blank = f"type a {call.asked}, or hint, help or quit."
    return ask_slip(call, coach.options(state, Side.YOU)[0], ask, blank)
