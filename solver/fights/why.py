"""Why the advice is what it is. The figures are the solution's, and the rule's words come from
the rule system's Commentary."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from payoffs.contest.contest import Side
from payoffs.system.commentary import Pair
from payoffs.system.state import State
from solver.fights.advice import TIE, Option, ways
from solver.fights.counters import Counters, Reply
from solver.fights.figures import amount, score_text
from solver.fights.matchup import Matchup
from solver.fights.why_choice import Grounds
from solver.questions.old_answer import Answer


@dataclass(frozen=True, eq=False, repr=False)
class Explained(Answer):
    """An answer that gives its reasons, if they were asked for."""

    why: list[str] = field(default_factory=list, kw_only=True)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | ({"why": list(self.why)} if self.why else {})

    @property
    def _asides(self) -> list[str]:
        return [*self.why, *super()._asides]


def why_advice(matchup: Matchup) -> list[str]:
    """For the position at the start, or for each way that a coin can fall there."""
    solved, lines = matchup.solved, []
    places = [way.position for way in ways(solved.contest, solved.contest.start)]
    choices = [place for place in places if any(solved.contest.turns[place.phase].asks)]
    for position in choices if places[1:] else places:
        yours, his = (solved.strategy(side).mix(position) for side in Side)
        lines += Grounds(matchup, position, yours, his).sentences()
    coin = [(matchup.state_at(position), solved.value(position)) for position in places]
    return lines + _reasons(matchup, coin if coin[1:] else [])


def why_reply(matchup: Matchup, found: Counters, answer: Reply | None) -> list[str]:
    """For the reply to the move that was seen, or else to the foe's best."""
    contest, position = matchup.contest, matchup.contest.start
    reply = answer or next(r for r in found.replies if r.score <= found.score + TIE)
    yours, his = (
        np.array([option == move for option in contest.options(side, position.phase)], dtype=float)
        for side, move in zip(Side, (reply.reply, reply.seen), strict=True)
    )
    lines = [] if answer else [f"Your foe does best to show {reply.seen}."]
    lines += Grounds(matchup, position, yours, his).sentences()
    return [*lines, *([] if answer else _look(matchup, found)), *_reasons(matchup, [])]


def why_estimate(matchup: Matchup, moves: Pair) -> list[str]:
    """Nothing was solved, so nothing can be said of what another move would cost."""
    words = matchup.referee.commentary
    return [
        f"{moves[Side.YOU]} is the policy's pick, not a proven best: with no exact solution, what"
        " it gains over another move is not known.",
        *words.contrast(matchup.state, moves, None, whole=True),
        *_reasons(matchup, []),
    ]


def why_options(matchup: Matchup, options: Sequence[Option]) -> list[str]:
    """What the first option gains over the obvious move, where only their costs are known."""
    costs, best = {option.maneuver: option.cost for option in options}, options[0].maneuver
    obvious, called = matchup.referee.commentary.obvious(matchup.state, list(costs))
    if not obvious or best in obvious:
        dearer = next((option for option in options if option.cost), None)
        name = f"{best}, {called}," if obvious else best
        return [f"{name} gains {amount(dearer.cost)} over {dearer.maneuver}."] if dearer else []
    plain = min(obvious, key=costs.__getitem__)
    gains = f"gains {amount(costs[plain])} over" if costs[plain] else "scores the same as"
    return [f"{best} {gains} {called}, {plain}."]


def _reasons(matchup: Matchup, coin: Sequence[tuple[State, float]]) -> list[str]:
    return matchup.referee.commentary.reasons(matchup.state, coin, whole=not matchup.one_turn)


def _look(matchup: Matchup, found: Counters) -> list[str]:
    matrix = matchup.solved.matrix(matchup.contest.start)
    moves = matchup.contest.options(Side.YOU, matchup.contest.start.phase)
    if found.look_worth:
        worth = amount(found.look_worth, matchup.one_turn)
        return [f"The look is worth {worth} because no one move of yours is safe from all of his."]
    sure = score_text(found.score, matchup.one_turn)
    worst = matrix.min(axis=1)
    safe = np.flatnonzero(worst >= found.score - TIE)
    blind = moves[safe[0]] if len(safe) else "a mix"
    return [
        f"The look adds nothing against a foe who plays well: even blind, {blind} is sure of"
        f" {sure}."
    ]
