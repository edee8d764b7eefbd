"""One match from near by: its opening, its last blow, and the cliffs in its odds."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Move, Side
from payoffs.system.referee import Referee
from solver.design.lab import Lab, Match
from solver.engine.arrays import batches
from solver.engine.backward_induction import Solved
from solver.engine.reach import reachable
from solver.engine.tie_rule import facing
from solver.fights.advice import TIE, Mix, advice_at
from solver.rosters.scores import Pair, Work


class Opening(NamedTuple):
    mix: Mix
    ties: tuple[Move, ...]  # every single maneuver that is as good, even if it is expected
    holds_back: float  # the chance that it sizes up


class Toughness(NamedTuple):
    drops_at: int  # the damage at which the foe collapses
    score: float


class CloseUp(NamedTuple):
    openings: tuple[Opening, ...]  # for each side
    mixed_positions: float  # the share of positions where someone must roll for his maneuver
    last_blow: tuple[Mix, ...]  # each side's play one point from collapse; empty without wounds
    toughness: tuple[Toughness, ...]  # empty without wounds

    @property
    def cliff(self) -> tuple[Toughness, ...]:
        """The two neighbours that are furthest apart."""
        return max(pairwise(self.toughness), key=lambda p: abs(p[0].score - p[1].score), default=())


def closing_in(lab: Lab, match: Match) -> Work:
    """About how much work `close_up` is."""
    return Work(lab, match, 3 + len(lab.design.bodies(match.foe)))


def has_opening(lab: Lab, match: Match) -> bool:
    """Whether both choose at the start, as a close-up needs, with no coin before."""
    referee = lab.referee(match)
    return referee.leading(referee.state()) == referee.state()


def close_up(lab: Lab, match: Match) -> CloseUp:
    referee = lab.referee(match)
    solved = lab.solve(referee.contest())
    openings = tuple(_opening(referee, solved, side) for side in Side)
    if (brink := lab.design.brink(*match)) is None:
        return CloseUp(openings, _mixed_positions(solved), (), ())
    last = advice_at(solved, referee.locate(solved.contest, referee.state(brink)))
    bodies = lab.design.bodies(match.foe).items()
    steps = tuple(Toughness(at, lab.score(Pair(match.you, body))) for at, body in bodies)
    return CloseUp(openings, _mixed_positions(solved), (last.mix, last.foe_mix), steps)


def _opening(referee: Referee, solved: Solved, side: Side) -> Opening:
    start = solved.contest.start
    advice = advice_at(solved, start)
    mix = advice.foe_mix if side else advice.mix
    worst = facing(side, solved.matrix(start)[None])[0].min(axis=1)
    as_good = worst >= (-solved.score if side else solved.score) - TIE
    moves = solved.contest.options(side, start.phase)
    return Opening(
        mix,
        tuple(move for move, good in zip(moves, as_good, strict=True) if good),
        sum((chance for move, chance in mix.items() if referee.moves[side].holds_back(move)), 0.0),
    )


def _mixed_positions(solved: Solved) -> float:
    """Of those that any legal play can reach, and in which both choose at once."""
    mixed, possible = [], reachable(solved.contest)
    for phase, turn in enumerate(solved.contest.turns):
        if turn.sees is None:
            for boards in batches(np.flatnonzero(possible[:, phase]), turn.cells.size):
                payoffs = solved.matrices(phase, boards)
                floor, ceiling = payoffs.min(axis=2).max(axis=1), payoffs.max(axis=1).min(axis=1)
                mixed.append(ceiling - floor > TIE)
    return float(np.concatenate(mixed).mean())
