"""The reports of `counter`."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from cli.output.phrases import (
    amount,
    rules_line,
    score_text,
)
from cli.output.report import Block, Headline, Table
from cli.reports.why import runners_up
from payoffs.contest.contest import Side
from payoffs.text.spelling import listing
from solver.fights.counters import Counters, Reply
from solver.fights.matchup import Matchup
from solver.questions.counter import CounterPicks, keeps_look

_ROWS = 15
_LISTED = 6  # slips named beside one reply


def counters_report(picks: CounterPicks, everything: bool) -> list[Block]:
    matchup, counters = picks.matchup, picks.counters
    if picks.answer:
        return _reply_report(matchup, counters, picks.answer, everything)
    referee, replies = matchup.referee, counters.replies
    answers = Counter(reply.reply for reply in replies)
    [(usual, count)] = answers.most_common(1)
    share = "anything" if len(answers) == 1 else f"{count} of the {len(replies)} moves"
    blocks: list[Block] = [
        Headline(
            f"Answer {share} that your foe can show with {referee.moves[Side.YOU].label(usual)}."
        ),
        _worth(matchup, counters),
    ]
    blocks += replies_blocks(matchup, replies, everything, partial(_answer, matchup))
    if any(keeps_look(matchup, reply) for reply in replies):
        blocks.append("* Holds back again, and keeps the look for the next turn.")
    return [*blocks, *rules_line(matchup.game)]


def _reply_report(
    matchup: Matchup, counters: Counters, reply: Reply, everything: bool
) -> list[Block]:
    yours, his = matchup.referee.moves
    return [
        Headline(f"Against {his.label(reply.seen)}, play {yours.label(reply.reply)}."),
        f"That scores {score_text(reply.score, matchup.one_turn)}"
        + (", and holds back to keep the look." if keeps_look(matchup, reply) else "."),
        _worth(matchup, counters),
        *runners_up(matchup, reply.options[1:], everything),
        *rules_line(matchup.game),
    ]


def replies_blocks(
    matchup: Matchup, replies: Sequence[Reply], everything: bool, play: Callable[[Reply], str]
) -> list[Block]:
    """A row for each slip, or else for each answer, with the usual one as "anything else"."""
    if everything or len(replies) <= _ROWS:
        label, one_turn = matchup.referee.moves[Side.FOE].label, matchup.one_turn
        each = [[label(r.seen), play(r), score_text(r.score, one_turn)] for r in replies]
        return [Table(["If shown", "Play", "Score"], each, "llr")]
    groups: dict[str, list[Reply]] = {}
    for reply in replies:
        groups.setdefault(play(reply), []).append(reply)
    usual = max(groups, key=lambda answer: len(groups[answer]))
    rarer = [answer for answer in groups if answer != usual]
    rows = []
    for answer in [*rarer[: _ROWS - 4], usual]:
        shown = listing((reply.seen for reply in groups[answer]), most=_LISTED)
        if answer == usual and len(rarer) <= _ROWS - 4 and len(groups[usual]) > _LISTED:
            shown = "anything else" if rarer else "anything"
        scores = [reply.score for reply in groups[answer]]
        span = dict.fromkeys(score_text(end(scores), matchup.one_turn) for end in (min, max))
        rows.append([shown, answer, " to ".join(span)])
    return [Table(["If shown", "Play", "Score"], rows, "llr"), "--all lists them one by one."]


def _worth(matchup: Matchup, counters: Counters) -> str:
    worth = amount(counters.look_worth, matchup.one_turn)
    score = score_text(counters.score, matchup.one_turn)
    return f"Seeing first is worth {worth} here; against his best move you score {score}."


def _answer(matchup: Matchup, reply: Reply) -> str:
    return matchup.referee.moves[Side.YOU].label(reply.reply) + (
        " *" if keeps_look(matchup, reply) else ""
    )
