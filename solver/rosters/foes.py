"""The foes that `match` finds, and how near they come."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from payoffs.game import Game
from payoffs.system.referee import Combatant
from solver.fights.solution import Chances
from solver.questions.old_answer import Answer, Record

NEAR_ENOUGH = 0.05  # a miss that is still what was asked for
SWING = 0.15  # what one point must move the score by, to earn a warning


class Nudge(NamedTuple):
    change: str  # "st 11"
    score: float
    exact: bool = True


class Foe(NamedTuple):
    fighter: Combatant
    text: str  # which any command reads back as him
    score: float
    chances: Chances
    interval: tuple[float, float] | None  # of an estimate
    drops: float | None  # the chance that at least one hero does, where there are sides
    swings: tuple[Nudge, ...] | None  # the largest first; None if there was no time to look


@dataclass(frozen=True, eq=False, repr=False)
class Match(Answer):
    """Scores are the fighter's, or the party's."""

    game: Game
    fighter: Combatant
    target: float
    foes: tuple[Foe, ...]  # the nearest first
    seen: Sequence[float]  # the score of each foe that was tried
    cut_short: bool  # foes were left untried, for want of time
    rough: bool = False  # some of those scores are estimates

    @property
    def near(self) -> bool:
        return abs(self.foes[0].score - self.target) <= NEAR_ENOUGH

    @property
    def above(self) -> float | None:
        return min((score for score in self.seen if score > self.target), default=None)

    @property
    def below(self) -> float | None:
        return max((score for score in self.seen if score <= self.target), default=None)

    @property
    def tried(self) -> int:
        return len(self.seen)

    def records(self) -> Sequence[Record]:
        def record(foe: Foe) -> Record:
            figures = {"fighter": foe.text, "score": foe.score, **foe.chances._asdict()}
            if foe.drops is None:
                return figures
            low, high = foe.interval or (None, None)
            return figures | {
                "drops": foe.drops,
                "exact": not foe.interval,
                "low": low,
                "high": high,
            }

        return [record(foe) for foe in self.foes]

    def _gist(self) -> str:
        return f"The foes nearest to a score of {self.target:g} for {self.fighter.title}."

    def _figures(self) -> Record:
        foes = [
            {"fighter": foe.text, "name": foe.fighter.title, "score": foe.score}
            | foe.chances._asdict()
            | {"drops": foe.drops, "exact": not foe.interval, "interval": foe.interval}
            | {"swings": foe.swings and [nudge._asdict() for nudge in foe.swings]}
            for foe in self.foes
        ]
        asked = {"odds": self.target, "near": self.near, "you": self.fighter.facts}
        return {"foes": foes, **asked, **self.game.facts}


def swings(score: float, nudges: Iterable[Nudge]) -> tuple[Nudge, ...]:
    large = (nudge for nudge in nudges if abs(nudge.score - score) >= SWING)
    return tuple(sorted(large, key=lambda nudge: -round(abs(nudge.score - score), 9)))
