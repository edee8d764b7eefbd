"""All that `counter` tells: the reply to each slip, or every answer to one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

from payoffs.contest.contest import Move, Side
from payoffs.game import Who
from payoffs.notation.candidates import Foe
from payoffs.text.errors import SizeupError
from solver.fights.counters import Counters, Reply, counters
from solver.fights.matchup import Matchup
from solver.fights.unknown.answers import UnknownCounters, counter_unknown
from solver.fights.unknown.asked import Turns, clues_for
from solver.fights.why import Explained, why_reply
from solver.questions.old_answer import Record
from solver.questions.setup import FOLDERS, OBJECTIVE, POSITION, SOLVING, Setup, question


@dataclass(frozen=True, eq=False, repr=False)
class CounterPicks(Explained):
    matchup: Matchup
    counters: Counters
    answer: Reply | None  # to the move that was seen, if one was

    def records(self) -> Sequence[Record]:
        return self.matchup.options_data(self.answer.options) if self.answer else self._replies()

    def _gist(self) -> str:
        reply = f"against {self.answer.seen} play {self.answer.reply}; " if self.answer else ""
        return f"{self.matchup.title}: {reply}the look is worth {self.counters.look_worth:.4f}."

    def _figures(self) -> Record:
        return {
            **({"score": self.answer.score} if self.answer else {}),
            "replies": self._replies(),
            "look_worth": self.counters.look_worth,
            **({"options": self.records()} if self.answer else {}),
            **self.matchup.facts,
        }

    def _replies(self) -> list[Record]:
        return [
            {
                "seen": str(reply.seen),
                "reply": str(reply.reply),
                "name": self.matchup.name(reply.reply),
                "score": reply.score,
                "keeps_look": keeps_look(self.matchup, reply),
            }
            for reply in ([self.answer] if self.answer else self.counters.replies)
        ]


@question(*OBJECTIVE, *SOLVING, *POSITION, *FOLDERS)
def counter(
    setup: Setup,
    you: Who,
    foe: Foe,
    seen: Move | None = None,
    *,
    why: bool = False,
    played: Turns = (),
) -> CounterPicks | UnknownCounters:
    """`you` has the look: what beats each slip, or the one `seen`, and what is the look worth?

    >>> import sizeup
    >>> sizeup.counter("louie", "masque", "5/1").replies[0]["reply"]
    '3/1'
    """
    if clues := clues_for(setup, you, foe, played):
        return counter_unknown(setup, clues, seen, why)
    matchup = setup.matchup(you, cast(Who, foe))
    asked, his = matchup.referee.state(setup.position), matchup.referee.moves[Side.FOE]
    matchup = replace(matchup, state=matchup.referee.facing(asked))
    if "sees" in setup.position and matchup.state != asked:
        raise SizeupError("counter is for when YOU has the look. Drop --sees, or use advise.")
    if (move := None if seen is None else his.read(str(seen))) is not None:
        his.check(move, matchup.state)
        if move not in matchup.contest.options(Side.FOE, matchup.contest.start.phase):
            raise SizeupError(
                f"--objective damage leaves out {move}: it counts only the maneuvers that spend"
                " every point, and named ones."
            )
    if any(len(matchup.referee.members(matchup.state, side)) > 1 for side in Side):
        setup.note(
            "Nobody gets the look in a brawl: this is what to play if you can guess his move."
        )
    found = counters(matchup.solved, matchup.contest.start)
    reply = next((r for r in found.replies if r.seen == move), None)
    return CounterPicks(matchup, found, reply, why=why_reply(matchup, found, reply) if why else [])


def keeps_look(matchup: Matchup, reply: Reply) -> bool:
    held = matchup.referee.moves[Side.YOU].holds_back(reply.reply, matchup.state)
    return held and reply.keeps_look and not matchup.one_turn
