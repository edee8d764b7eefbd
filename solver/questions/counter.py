"""`counter`: with the look, the reply to each slip, or every answer to one."""

from collections.abc import Sequence
from typing import Any, TypedDict, Unpack

from payoffs.contest.contest import Move, Side
from payoffs.game import Foe, Who
from payoffs.positions.position import FightPosition
from solver.fights.advice import Reply
from solver.fights.fight import Fight
from solver.fights.reasons import Stake, slight
from solver.questions.answer import Record, key, mix_data
from solver.questions.fight_answer import (
    Labels,
    OptionData,
    ScoredAnswer,
    labels_of,
    members_of,
    name_of,
    options_data,
    repair_for,
    score_keys,
)
from solver.questions.options import FightOptions
from solver.questions.setup import Setup, Turns


class ReplyData(TypedDict):
    """YOU's answer to one slip."""

    seen: str
    reply: str
    name: str | None
    score: float
    keeps_look: bool  # it holds back again, and is sure of the look next turn
    mix: list[dict[str, Any]]  # `reply` alone, unless the slip may be an unknown foe's bluff


class CounterPicks(ScoredAnswer):
    """What beats each slip, and what the look is worth.

    `score` is that of the reply to the slip that was seen, or else to the foe's best.
    """

    look_worth: float  # the score when YOU sees, less the score when nobody does
    look_score: float  # against the foe's best slip
    replies: list[ReplyData]
    options: list[OptionData] | None = key(default=None)  # every answer to the slip that was seen
    labels: Labels
    members: list[str]
    ties: list[str]  # the first runners-up, as far as they cost next to nothing
    stake: Stake | None  # a later position in which one of those would cost something
    repair: str | None  # a preset under which choices matter more
    why: Sequence[str] | None = key(default=None)

    def records(self) -> Sequence[Record]:
        rows = [
            {name: cell for name, cell in row.items() if name != "mix"}
            for row in self.options or self.replies
        ]
        if self.why:
            rows[0]["why"] = " ".join(self.why)
        return rows


def counter(
    you: Who,
    foe: Foe,
    seen: Move | None = None,
    *,
    why: bool = False,
    played: Turns = (),
    **options: Unpack[FightOptions],
) -> CounterPicks:
    """`you` has the look: what beats each slip, or the one `seen`, and what is the look worth?

    >>> import sizeup
    >>> sizeup.counter("louie", "masque", "5/1").replies[0]["reply"]
    '3/1'
    """
    setup = Setup.of(options, FightOptions)
    fight = setup.fight(you, foe, played=played, facing=True)
    position = fight.start
    if any(len(position.choosers(side)) > 1 for side in Side):
        setup.note(
            "Nobody gets the look in a brawl: this is what to play if you can guess his move."
        )
    move = None if seen is None else position.read(Side.FOE, str(seen))
    answer = None if move is None else fight.reply(position, move)
    counters = fight.counters(position)
    replies = [answer] if answer else counters.replies
    ranked = answer.options if answer else ()

    keys = score_keys(fight, position, fight.score(position, move))
    ties = slight(ranked[1:]) if keys["exact"] else []
    if not answer:
        keys["score"] = counters.score
    elif keys["foes"]:  # the figures are over those who could show the slip
        keys["learned"] = position.showing(str(move)).learned
    return CounterPicks(
        **keys,
        look_worth=counters.look_worth,
        look_score=counters.score,
        replies=[_reply_data(fight, position, reply) for reply in replies],
        options=options_data(position, ranked) or None,
        labels=labels_of(
            position,
            [*(each for reply in replies for each in reply.mix), *(o.maneuver for o in ranked)],
            (reply.seen for reply in replies),
        ),
        members=members_of(position),
        ties=[str(move) for move in ties],
        repair=repair_for(fight.game),
        stake=fight.stake(position, ties[:3]) if ties else None,
        why=fight.reply_reasons(position, move) if why else None,
        notes=setup.notes,
    )


def _reply_data(fight: Fight, position: FightPosition, reply: Reply) -> ReplyData:
    holds_back = position.referee.moves[Side.YOU].holds_back(reply.reply, position.state)
    return ReplyData(
        seen=str(reply.seen),
        reply=str(reply.reply),
        name=name_of(position, reply.reply),
        score=reply.score,
        keeps_look=holds_back and reply.keeps_look and not fight.one_turn,
        mix=mix_data(reply.mix),
    )
