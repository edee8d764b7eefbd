"""`sizeup counter`: the reply to each slip, or every answer to one."""

from collections import Counter
from typing import Any

import click

from cli import options
from cli.commands.advise import played_option, why_option
from cli.output.advice import (
    brief,
    closing_blocks,
    foes_table,
    guarantee_words,
    learned_blocks,
    play_blocks,
    runners_up,
    scouting_line,
)
from cli.output.phrases import amount, chances_in, mix_words, score_text
from cli.output.report import Block, Headline, Table
from cli.request import Request
from payoffs.text.spelling import listing
from solver.questions.counter import CounterPicks, ReplyData, counter
from solver.questions.options import FightOptions

_ROWS = 15
_LISTED = 6  # slips named beside one reply


@options.command("counter", FightOptions)
@options.you_and_foe
@click.argument("seen", required=False)
@options.all_option("Show every slip on its own line, or every answer to SEEN.")
@why_option
@played_option
def command(
    request: Request, you: str, foe: str, seen: str | None, everything: bool, **own: Any
) -> None:
    """YOU has the look: what beats each slip, and what is the look worth?

    Give SEEN, the maneuver that FOE shows, to get the answer to that one alone.

    \b
      sizeup counter louie masque
      sizeup counter louie masque 5/1
      sizeup counter "skill 2" "skill 3" Haymaker --contest traveller
    """
    found = request.ask(counter, you, foe, seen, **own)
    blocks = _one_slip(found, everything) if found.options else _every_slip(found, everything)
    request.answer(found, blocks + closing_blocks(found))


def _one_slip(found: CounterPicks, everything: bool) -> list[Block]:
    [reply] = found.replies
    mix, lead = chances_in(reply["mix"]), f"Against {found.labels['foe'][reply['seen']]}, "
    blocks = play_blocks(mix, found.labels["you"], found.members, lead)
    if found.foes and found.interval:
        blocks += [
            f"Of those who could show it, that is {guarantee_words(found.score, found.foes)}."
            f" No play is sure of more than {score_text(found.interval[1])}.",
            *learned_blocks(found),
            foes_table(found.foes, everything),
        ]
        return blocks + runners_up(found, mix, everything, shown=3)
    holds = ", and holds back to keep the look" if reply["keeps_look"] else ""
    blocks += [
        *learned_blocks(found),
        f"That scores {_score(found, found.score)}{holds}.",
        _worth(found),
    ]
    return blocks + runners_up(found, mix, everything)


def _every_slip(found: CounterPicks, everything: bool) -> list[Block]:
    replies = found.replies
    [(usual, count)] = Counter(reply["reply"] for reply in replies).most_common(1)
    share = "anything" if count == len(replies) else f"{count} of the {len(replies)} moves"
    can_show = "is likely to play" if found.estimated else "can show"
    blocks: list[Block] = [
        Headline(f"Answer {share} that your foe {can_show} with {found.labels['you'][usual]}."),
        _worth(found),
    ]
    if found.bounded:
        blocks.append(scouting_line(found))
    blocks += [*learned_blocks(found), *_replies_blocks(found, everything)]
    if any(reply["keeps_look"] for reply in replies):
        blocks.append("* Holds back again, and keeps the look for the next turn.")
    if everything and found.bounded:
        blocks.append(foes_table(found.foes, everything))
    return blocks


def _replies_blocks(found: CounterPicks, everything: bool) -> list[Block]:
    """A row for each slip, or else for each answer, with the usual one as "anything else"."""
    heads = ["If shown", "Play", "Score about" if found.estimated else "Score"]
    if everything or len(found.replies) <= _ROWS:
        rows = [
            [
                found.labels["foe"][r["seen"]],
                _play(found, r),
                score_text(r["score"], found.one_turn),
            ]
            for r in found.replies
        ]
        return [Table(heads, rows, "llr")]
    groups: dict[str, list[ReplyData]] = {}
    for reply in found.replies:
        groups.setdefault(_play(found, reply), []).append(reply)
    usual = max(groups, key=lambda answer: len(groups[answer]))
    rarer, rows = [answer for answer in groups if answer != usual], []
    for answer in [*rarer[: _ROWS - 4], usual]:
        slips = [brief(reply["seen"], found.labels["foe"]) for reply in groups[answer]]
        shown = listing(slips, most=_LISTED)
        if answer == usual and len(rarer) <= _ROWS - 4 and len(groups[usual]) > _LISTED:
            shown = "anything else" if rarer else "anything"
        scores = [reply["score"] for reply in groups[answer]]
        span = dict.fromkeys(score_text(end(scores), found.one_turn) for end in (min, max))
        rows.append([shown, answer, " to ".join(span)])
    return [Table(heads, rows, "llr"), "--all lists them one by one."]


def _worth(found: CounterPicks) -> str:
    """What the look is worth, and the score with it."""
    worth = amount(found.look_worth, found.one_turn)
    if found.look_worth and not found.exact:
        worth = f"about {worth}"
    if found.bounded:
        sure = guarantee_words(found.look_score, found.foes)
        return f"Seeing first is worth {worth} here: whatever he shows, you are {sure}."
    score = _score(found, found.look_score)
    return f"Seeing first is worth {worth} here; against his best move you score {score}."


def _score(found: CounterPicks, score: float) -> str:
    text = score_text(score, found.one_turn)
    return f"about {text} (an estimate)" if found.estimated else text


def _play(found: CounterPicks, reply: ReplyData) -> str:
    play = mix_words(chances_in(reply["mix"]), found.labels["you"])
    return f"{play} *" if reply["keeps_look"] else play
