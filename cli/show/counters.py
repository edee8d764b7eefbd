"""The reports of `counter`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from cli.bout import Bout
from cli.show.phrases import (
    amount,
    bout_data,
    name_data,
    options_data,
    options_table,
    rules_line,
    score_text,
)
from cli.show.report import Block, Headline, Report, Sheet, Table
from payoffs.contest import Move, Side
from payoffs.spelling import listing
from solver.advice.counters import Counters, Reply

_ROWS = 15
_LISTED = 6  # slips named beside one reply


def counters_report(bout: Bout, counters: Counters, everything: bool) -> Report:
    referee, replies = bout.referee, counters.replies
    answers = Counter(reply.reply for reply in replies)
    [(usual, count)] = answers.most_common(1)
    share = "anything" if len(answers) == 1 else f"{count} of the {len(replies)} moves"
    blocks: list[Block] = [
        Headline(f"Answer {share} that your foe can show with {referee.label(Side.YOU, usual)}."),
        _worth(bout, counters),
    ]
    if everything or len(replies) <= _ROWS:
        rows = [
            [referee.label(Side.FOE, r.seen), _answer(bout, r), score_text(r.score, bout.one_turn)]
            for r in replies
        ]
        blocks.append(Table(["If shown", "Play", "Score"], rows, "llr"))
    else:
        blocks += _grouped(bout, replies)
    if any(_keeps(bout, reply) for reply in replies):
        blocks.append("* Holds back again, and keeps the look for the next turn.")
    records = _records(bout, counters)
    data = {"replies": records, "look_worth": counters.look_worth, **bout_data(bout)}
    return Report([*blocks, *rules_line(bout.game)], Sheet.of(records), data)


def reply_report(bout: Bout, counters: Counters, seen: Move, everything: bool) -> Report:
    referee = bout.referee
    place, reply = next(pair for pair in enumerate(counters.replies) if pair[1].seen == seen)
    blocks = [
        Headline(
            f"Against {referee.label(Side.FOE, seen)}, play {referee.label(Side.YOU, reply.reply)}."
        ),
        f"That scores {score_text(reply.score, bout.one_turn)}"
        + (", and holds back to keep the look." if _keeps(bout, reply) else "."),
        _worth(bout, counters),
        *options_table(bout, reply.options[1:], everything),
        *rules_line(bout.game),
    ]
    options = options_data(referee, reply.options)
    data = {
        "score": reply.score,
        "replies": [_records(bout, counters)[place]],
        "look_worth": counters.look_worth,
        "options": options,
        **bout_data(bout),
    }
    return Report(blocks, Sheet.of(options), data)


def _grouped(bout: Bout, replies: Sequence[Reply]) -> list[Block]:
    """One row for each answer. The usual one comes last, so that it can be "anything else"."""
    groups: dict[str, list[Reply]] = {}
    for reply in replies:
        groups.setdefault(_answer(bout, reply), []).append(reply)
    usual = max(groups, key=lambda answer: len(groups[answer]))
    rarer = [answer for answer in groups if answer != usual]
    rows = []
    for answer in [*rarer[: _ROWS - 4], usual]:
        shown = listing((reply.seen for reply in groups[answer]), most=_LISTED)
        if answer == usual and len(rarer) <= _ROWS - 4 and len(groups[usual]) > _LISTED:
            shown = "anything else" if rarer else "anything"
        scores = [reply.score for reply in groups[answer]]
        span = dict.fromkeys(score_text(end(scores), bout.one_turn) for end in (min, max))
        rows.append([shown, answer, " to ".join(span)])
    return [Table(["If shown", "Play", "Score"], rows, "llr"), "--all lists them one by one."]


def _worth(bout: Bout, counters: Counters) -> str:
    worth = amount(counters.look_worth, bout.one_turn)
    score = score_text(counters.score, bout.one_turn)
    return f"Seeing first is worth {worth} here; against his best move you score {score}."


def _keeps(bout: Bout, reply: Reply) -> bool:
    held = bout.referee.holds_back(Side.YOU, reply.reply)
    return held and reply.keeps_look and not bout.one_turn


def _answer(bout: Bout, reply: Reply) -> str:
    return bout.referee.label(Side.YOU, reply.reply) + (" *" if _keeps(bout, reply) else "")


def _records(bout: Bout, counters: Counters) -> list[dict[str, object]]:
    return [
        {
            "seen": str(reply.seen),
            "reply": str(reply.reply),
            "name": name_data(bout.referee, Side.YOU, reply.reply),
            "score": reply.score,
            "keeps_look": _keeps(bout, reply),
        }
        for reply in counters.replies
    ]
