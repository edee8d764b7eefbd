"""The reports of `advise`, `counter` and `verify` against an unknown foe."""

from collections import Counter

from cli.output.phrases import (
    amount,
    mix_text,
    odds_text,
    options_table,
    roll_text,
    rules_line,
    score_text,
)
from cli.output.report import Block, Headline, Table
from cli.reports.advice import advice_report
from cli.reports.counters import counters_report, replies_blocks
from cli.reports.verification import checks_report, small
from payoffs.contest.contest import Move, Side
from payoffs.text.spelling import counted, listing, percent
from solver.fights.checks import TOLERANCE
from solver.fights.unknown.answers import UnknownBriefing, UnknownCounters
from solver.fights.unknown.checks import UnknownVerification
from solver.fights.unknown.clues import Clues
from solver.fights.unknown.outlook import BlindOutlook
from solver.questions.advise import brief
from solver.questions.counter import CounterPicks

_FOES, _RUNNERS_UP = 4, 3


def unknown_advice(found: UnknownBriefing, everything: bool) -> list[Block]:
    outlook, matchup = found.outlook, found.matchup
    clues, advice = outlook.clues, outlook.advice
    if outlook.alone:
        blocks = advice_report(brief(outlook.field.matchups[0]), everything)
        return [*blocks[:1], *_learned(clues), *blocks[1:]]
    others = [option for option in advice.options if option.maneuver not in advice.mix]
    return [
        *what_to_play(outlook),
        "",
        f"{found.title}: {_sure(outlook)}",
        f"At his best you {odds_text(outlook.odds).replace(' (knock-out)', '')}.",
        _scouting(outlook),
        *_learned(clues),
        *matchup.referee.commentary.remarks(matchup.state),
        foes_table(clues, outlook.scores, outlook.told, everything),
        *options_table(matchup, others, everything, _RUNNERS_UP),
        *rules_line(matchup.game),
    ]


def what_to_play(outlook: BlindOutlook) -> list[Block]:
    referee, state, advice = outlook.matchup.referee, outlook.matchup.state, outlook.advice
    play = f"{'Mix' if len(advice.mix) > 1 else 'Play'} {mix_text(referee, Side.YOU, advice.mix)}"
    notes = [roll_text(advice.mix)] * (len(advice.mix) > 1)
    if held := [move for move in advice.mix if referee.moves[Side.YOU].holds_back(move, state)]:
        notes.append(f"With {listing(held)} you hold points back, to size up your foe.")
    if advice.sees is Side.YOU:
        play += f" against {next(iter(advice.foe_mix))}, his likeliest"
        notes.append("For any other slip, see 'sizeup counter'.")
    return [Headline(f"{play}."), *notes]


def answer_to(outlook: BlindOutlook, seen: Move) -> list[Block]:
    mix = outlook.answer(seen)
    play = f"{'mix' if len(mix) > 1 else 'play'} {mix_text(outlook.matchup.referee, Side.YOU, mix)}"
    return [Headline(f"Against {seen}, {play}."), *[roll_text(mix)] * (len(mix) > 1)]


def foes_table(clues: Clues, scores: list[float], told: list[float], everything: bool) -> Table:
    """The likeliest first, and of those the most dangerous."""
    each = sorted(
        zip(clues.suspects, scores, told, strict=True), key=lambda n: (-round(n[0].chance, 9), n[1])
    )
    rows = [
        [suspect.title, percent(suspect.chance, 0, exact=True), score_text(sure), score_text(known)]
        for suspect, sure, known in each
    ]
    table = Table(["If he is", "Chance", "You are sure of", "If you knew"], rows, "lrrr")
    return table.cut(None if everything or len(rows) == _FOES + 1 else _FOES)


def unknown_counters(found: UnknownCounters, everything: bool) -> list[Block]:
    outlook, matchup = found.outlook, found.matchup
    counters, yours = outlook.counters, matchup.referee.moves[Side.YOU]
    if outlook.alone:
        picks = CounterPicks(outlook.field.matchups[0], counters, found.answer)
        first, *rest = counters_report(picks, everything)
        return [first, *_learned(outlook.clues), *rest]
    worth = f"Seeing first is worth about {amount(counters.look_worth)} here".replace(
        "about n", "n"
    )
    sure = f"{worth}: whatever he shows, {_sure(outlook)}"
    if reply := found.answer:
        mix, shown = outlook.answer(reply.seen), outlook.shown(reply.seen)
        others = [option for option in reply.options if option.maneuver not in mix]
        blocks: list[Block] = [
            *answer_to(outlook, reply.seen),
            f"That is sure of {score_text(reply.score)} over those who could show it, and no play"
            f" of more than {score_text(shown.if_told)}.",
            *_learned(shown.clues),
            foes_table(shown.clues, shown.scores, shown.told, everything),
            *options_table(matchup, others, everything, _RUNNERS_UP),
        ]
        return [*blocks, *rules_line(matchup.game)]

    def answer(seen: Move) -> str:
        return mix_text(matchup.referee, Side.YOU, outlook.answer(seen))

    [(usual, count)] = Counter(reply.reply for reply in counters.replies).most_common(1)
    share = f"{count} of the {len(counters.replies)} moves"
    share = "anything" if count == len(counters.replies) else share
    return [
        Headline(f"Answer {share} that your foe can show with {yours.label(usual)}."),
        sure,
        _scouting(outlook),
        *_learned(outlook.clues),
        *replies_blocks(matchup, counters.replies, everything, lambda reply: answer(reply.seen)),
        *[foes_table(outlook.clues, outlook.scores, outlook.told, True)] * everything,
        *rules_line(matchup.game),
    ]


def unknown_verification(found: UnknownVerification) -> list[Block]:
    findings = {
        "guarantee": f"The best replies of {counted(len(found.held), 'candidate')} differ from it"
        f" by {small(found.exploitability)}; {TOLERANCE:f} is allowed.",
        "matrix": f"If you were told who he is, Nashpy gives {found.nashpy_score:.7f}, and"
        f" differs by {small(found.nashpy_difference)}.",
    }
    ceiling = f"No play is sure of more than {found.outlook.ceiling:.7f}."
    return checks_report(found, f"The guarantee of {found.outlook.score:.7f}", findings, ceiling)


def _sure(outlook: BlindOutlook) -> str:
    return f"you are sure of a score of {score_text(outlook.score)}."


def _scouting(outlook: BlindOutlook) -> str:
    most, ceiling = outlook.if_told - outlook.score, score_text(outlook.ceiling)
    worth = f"at most {amount(most)}".replace("at most <", "under ") if most > 1e-9 else "nothing"
    return f"No play is sure of more than {ceiling}. Scouting him is worth {worth}."


def _learned(clues: Clues) -> list[Block]:
    return [" ".join(clues.learned)] * bool(clues.learned)
