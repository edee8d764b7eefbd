"""What `advise` and `counter` say beside the answer: why, and when the choice hardly matters."""

from collections.abc import Sequence
from dataclasses import replace

import click

from cli.output.phrases import RUNNERS_UP, options_table
from cli.output.positions import position_words
from cli.output.report import Block, Bullet, Headline, Report, Sheet
from payoffs.contest.contest import Contest, Position
from payoffs.text.spelling import listing
from solver.engine.odds import Odds
from solver.fights.advice import Option
from solver.fights.figures import amount
from solver.fights.matchup import Matchup
from solver.fights.solution import perfect_odds
from solver.fights.stakes import SLIGHT, next_stake
from solver.fights.why import Explained

why_option = click.option(
    "--why", is_flag=True, help="Say what the play gains, and what in the rules makes it so."
)
_LOPSIDED = 0.01  # from a sure result


def explained(answer: Explained, blocks: Sequence[Block]) -> Report:
    """The reasons go before the line of rules. In a spreadsheet they go on the first row."""
    records = list(answer.records())
    report = Report(blocks, Sheet.of(records), answer.to_dict())
    if not answer.why:
        return report
    records[0] = {**records[0], "why": " ".join(answer.why)}
    end = len(blocks) - (isinstance(blocks[-1], str) and blocks[-1].startswith("Rules: "))
    reasons = ["", Headline("Why:"), *map(Bullet, answer.why), ""]
    return replace(report, blocks=[*blocks[:end], *reasons, *blocks[end:]], sheet=Sheet.of(records))


def runners_up(
    matchup: Matchup,
    options: Sequence[Option],
    everything: bool,
    shown: int = RUNNERS_UP,
    title: str = "Instead",
    odds: Odds | None = None,
) -> list[Block]:
    """The table of the other moves, or one line in its place where its rows would read alike."""
    slight = [o for o in options if (o.score - o.if_expected if o.risky else o.cost) < SLIGHT]
    if everything or len(slight) < 2 or slight[:shown] != list(options[:shown]):
        return options_table(matchup, options, everything, shown, title)
    moves = [option.maneuver for option in slight]
    named = f"{listing(moves, 'and', most=3)} each cost"
    if len(slight) == len(options):
        named = "every other move costs"
    cost = "nothing"
    if any(option.cost or option.risky for option in slight):
        cost = "next to nothing" if matchup.one_turn else "under 0.01%"
    line = f"The choice hardly matters here: {named} {cost} (see --all)."
    if matchup.one_turn:
        return ["", f"{line} It may matter over the whole contest: drop --objective damage.", ""]
    if stake := next_stake(matchup.solved, odds or perfect_odds(matchup.solved), moves[:3]):
        when = position_text(matchup.contest, stake.position)
        then = f"It matters {when}: there {stake.move} costs {amount(stake.cost)}."
    elif min(matchup.solved.score, 1 - matchup.solved.score) < _LOPSIDED:
        then = "It would take a closer match to make it matter."
    else:
        then = "It would take other rules to make it matter: try 'sizeup audit --suggest'."
    return ["", f"{line} {then}", ""]


def position_text(contest: Contest, position: Position) -> str:
    """`when you have taken 18 damage and he has taken 14`, by how it differs from the start."""
    start, shown = contest.shown(contest.start), contest.shown(position)
    moved = {key: reading for key, reading in shown.items() if reading != start[key]}
    readings = contest.readings(position)
    phrases = {key: contest.gauges[key].phrase(readings[key]) for key in moved}
    return position_words(moved, phrases) if moved else "at the start"
