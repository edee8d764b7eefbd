"""The words and figures that many reports share."""

from collections.abc import Sequence

from cli.output.report import Block, Table
from payoffs.contest.contest import Side
from payoffs.game import Game
from payoffs.system.referee import Referee
from payoffs.text.spelling import listing, percent
from solver.engine.odds import Odds
from solver.fights.advice import Mix, Option
from solver.fights.dice_ranges import rolling
from solver.fights.figures import amount as amount
from solver.fights.figures import score_text as score_text
from solver.fights.matchup import Matchup
from solver.fights.solution import odds_by_ending

RUNNERS_UP = 5
_VERBS = {"win": "win", "draw": "draw", "loss": "lose"}


def mix_text(referee: Referee, side: Side, mix: Mix) -> str:
    """`6/0 Full Resurfacing`, or `0/0 (62%) or 6/0 (38%)`."""
    if len(mix) == 1:
        return referee.moves[side].label(next(iter(mix)))
    return listing(
        f"{referee.moves[side].label(move)} ({percent(c, 0)})" for move, c in mix.items()
    )


def roll_text(mix: Mix) -> str:
    rolled = rolling(mix)
    if len(rolled.counts) == 1:
        return f"The others are too rare to roll for: {next(iter(mix))} will do."
    die = "a d6" if rolled.die == "d6" else "a d66 (two d6s, as tens and ones)"
    return f"Roll {die}: {', '.join(f'{move} on {on}' for move, on in rolled.ranges.items())}."


def odds_text(odds: Odds) -> str:
    """`win 93.1% (knock-out), draw 6.9% (double knock-out), lose <0.1% (knock-out)`."""
    parts = []
    for result, chance in (("win", odds.win), ("draw", odds.draw), ("loss", odds.loss)):
        hows = {e.how: c for e, c in odds_by_ending(odds) if e.result == result and e.how}
        detail = ", ".join(
            f"{how} {percent(c)}" if len(hows) > 1 else how for how, c in hows.items()
        )
        parts.append(f"{_VERBS[result]} {percent(chance, exact=True)}{detail and f' ({detail})'}")
    return ", ".join(parts)


def options_table(
    matchup: Matchup,
    options: Sequence[Option],
    everything: bool,
    shown: int = RUNNERS_UP,
    title: str = "Instead",
) -> list[Block]:
    """The moves that were not recommended, with what each costs."""

    def cost(option: Option) -> str:
        if option.risky:
            loss = amount(option.score - option.if_expected, matchup.one_turn)
            return f"{loss} if your foe expects it"
        return amount(option.cost, matchup.one_turn) if option.cost else "nothing: a tie"

    if not options:
        return []
    rows = [
        [
            matchup.referee.moves[Side.YOU].label(o.maneuver),
            score_text(o.score, matchup.one_turn),
            cost(o),
        ]
        for o in options
    ]
    return [Table([title, "Score", "Costs"], rows, "lr").cut(None if everything else shown)]


def rules_line(game: Game) -> list[Block]:
    """The last line of a report: what differs from the defaults, if anything does."""
    changes = [f"{key}={value}" for key, value in game.differences.items()]
    changes = [f"contest={game.contest}"] * (game.contest != "fight") + changes
    changes += [f"role={game.role}"] if game.role else []
    return [f"Rules: {', '.join(changes)}"] if changes else []
