"""One turn, resolved with dice."""

from cli.output.phrases import rules_line
from cli.output.report import Block, Headline, by_sentence
from payoffs.contest.contest import Ending, Move
from payoffs.system.referee import Referee
from payoffs.system.state import Played, State
from solver.questions.resolve import Resolution


def turn_blocks(
    referee: Referee, state: State, moves: tuple[Move, Move], played: Played
) -> list[Block]:
    """The arithmetic, then how things stand."""
    arithmetic = referee.commentary.tell(state, moves, played)
    return [*arithmetic, *standing_blocks(referee, played.state, played.ending)]


def standing_blocks(referee: Referee, state: State, ending: Ending | None) -> list[Block]:
    return [
        Headline(ending_text(referee, ending)) if ending else referee.commentary.describe(state)
    ]


def ending_text(referee: Referee, ending: Ending) -> str:
    if ending.result == "draw":
        return f"It is a draw: {ending.how}."
    (you, foe), lost = (fighter.title for fighter in referee.fighters), ending.result == "loss"
    names = (you, foe) if you != foe else (f"{you} (you)", f"{foe} (foe)")
    return f"{names[lost]} wins: {ending.how}."


def turn_report(turn: Resolution) -> list[Block]:
    matchup = turn.matchup
    arithmetic = turn_blocks(matchup.referee, matchup.state, turn.moves, turn.played)
    return [Headline(turn.headline), *by_sentence(arithmetic), *rules_line(matchup.game)]
