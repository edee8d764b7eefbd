"""The report of `advise`: the answer, the odds, the cause and the runners-up."""

from collections.abc import Mapping

from cli.output.phrases import (
    RUNNERS_UP,
    mix_text,
    odds_text,
    roll_text,
    rules_line,
    score_text,
)
from cli.output.report import Block, Headline, Table
from cli.reports.sides import progress_blocks
from cli.reports.why import runners_up
from payoffs.contest.contest import Side
from payoffs.text.spelling import listing, percent
from solver.engine.odds import Odds
from solver.fights.advice import Advice, Way
from solver.fights.counters import Counters
from solver.fights.matchup import Matchup
from solver.questions.advise import Briefing

_MILESTONES = 6


def advice_report(briefing: Briefing, everything: bool) -> list[Block]:
    matchup, situations, over_by = briefing.matchup, briefing.situations, briefing.chance_over
    referee, odds = matchup.referee, briefing.odds
    way, advice, counters = situations[0]
    by_coin = len(situations) > 1
    blocks = [block for each in situations for block in _answer(matchup, *each, by_coin)]
    blocks += ["", *_odds(matchup, odds), *matchup.standing]
    if not matchup.one_turn:
        likely = next(iter(advice.mix)), next(iter(advice.foe_mix))
        blocks.append(referee.commentary.cause(matchup.state_at(way.position), likely))
        blocks += _over_by(over_by, everything)
    blocks += referee.commentary.remarks(matchup.state)
    blocks += progress_blocks(matchup, briefing.progress, everything)
    others = [option for option in advice.options if option.maneuver not in advice.mix]
    shown = RUNNERS_UP - 2 * bool(
        by_coin or over_by or counters or matchup.standing or briefing.progress
    )
    title = (
        f"Another {matchup.contest.turns[way.position.phase].asks[Side.YOU]}"
        if by_coin
        else "Instead"
    )
    blocks += [
        *runners_up(matchup, others, everything, shown, title, odds),
        *rules_line(matchup.game),
    ]

    return blocks


def _answer(
    matchup: Matchup, way: Way, advice: Advice, counters: Counters | None, by_coin: bool
) -> list[Block]:
    """What to play in one position."""
    referee, asked = matchup.referee, matchup.contest.turns[way.position.phase].asks
    mine = mix_text(referee, Side.YOU, advice.mix)
    his = mix_text(referee, Side.FOE, advice.foe_mix)
    if not asked[Side.YOU]:
        return [Headline(f"You have no choice to make now: {mine}.")]
    verb = "mix" if len(advice.mix) > 1 else "play"
    lead = f"For a {asked[Side.YOU]}, {verb}" if by_coin else verb.title()
    notes = [roll_text(advice.mix)] * (len(advice.mix) > 1)
    held = [
        str(move) for move in advice.mix if referee.moves[Side.YOU].holds_back(move, matchup.state)
    ]
    if held and not matchup.one_turn:
        notes.append(f"With {listing(held)} you hold points back, to size up your foe.")
    if counters is not None:
        mine += f" against {his}, your foe's best"
        others = sum(reply.reply not in advice.mix for reply in counters.replies)
        rest = f"{others} of his {len(counters.replies)} moves another answer is better"
        notes.append(f"For {rest}: see 'sizeup counter'." if others else "It answers the rest too.")
    elif asked[Side.FOE] and any(map(referee.moves[Side.YOU].needs_answer, advice.mix)):
        expect = "Your foe sees it, and should answer" if advice.sees else "Your foe's best is"
        notes.append(f"{expect} {his}.")
    if by_coin:
        notes.append(f"From there you score {score_text(advice.score)}.")
    return [Headline(f"{lead} {mine}."), *([" ".join(notes)] if by_coin else notes)]


def _odds(matchup: Matchup, odds: Odds) -> list[Block]:
    title, words = matchup.title, matchup.referee.commentary
    score = score_text(matchup.solved.score, matchup.one_turn)
    if matchup.one_turn:
        return [f"{title}: {score} {words.points} this turn, dealt less taken."]
    if 1 in (odds.win, odds.loss):
        score = percent(odds.win, exact=True)
    draws = {ending.worth for ending in matchup.contest.endings if ending.result == "draw"}
    worth = f" (a draw counts {draws.pop() * 100:g}%)" if odds.draw and len(draws) == 1 else ""
    stand_off = (
        f"In {percent(odds.endless, exact=True)} of fights nobody is ever hurt again: a draw."
    )
    return [
        f"{title}: score {score}{worth}.",
        f"You {odds_text(odds)}. It takes {odds.turns:.1f} {words.unit}s on average.",
        *[stand_off] * bool(odds.endless),
    ]


def _over_by(over_by: Mapping[str, float], everything: bool) -> list[Block]:
    over_by = {label: chance for label, chance in over_by.items() if chance}
    if len(over_by) < 2:
        return []
    last = list(over_by)[-1]
    chances = {
        label: percent(1 if label == last else chance, 0, exact=label == last)
        for label, chance in over_by.items()
    }
    if everything:
        return [Table(["By the end of", "It is over"], list(chances.items()), "lr")]
    step = -(-len(chances) // _MILESTONES)
    shown = list(chances.items())[::-step][::-1]
    return [f"Over by {', '.join(f'{label}: {chance}' for label, chance in shown)}."]
