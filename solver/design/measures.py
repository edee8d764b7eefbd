"""How much the choices matter in one match, and what the fight is like."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Move, Side
from payoffs.system.referee import Referee
from solver.design.lab import POINT, Lab, Match
from solver.engine.arrays import batches, groups
from solver.engine.backward_induction import Solved
from solver.engine.odds import Odds
from solver.engine.tie_rule import facing
from solver.fights.advice import TIE, beyond_tie
from solver.fights.solution import perfect_odds
from solver.rosters.scores import Work

IN_USE = 0.05
"""The share of turns from which a maneuver counts as seeing use."""

_SOLVES = 8  # that measuring a match is worth, about


class Measures(NamedTuple):
    """One fighter's, or the mean of several."""

    one_maneuver_loss: float  # what his best single maneuver, played every turn, gives away
    real_choice: float  # the share of turns on which that maneuver would cost him a POINT
    mixed: float  # the share of turns on which he must roll for his maneuver
    sizing_up_worth: float  # what he loses if he alone may not underspend
    maneuvers_used: float
    double_knock_outs: float
    draws: float
    turns: float

    @staticmethod
    def mean(every: Sequence[Measures]) -> Measures:
        return Measures(*map(fmean, zip(*every, strict=True)))


class OneManeuver(NamedTuple):
    """The best that a fighter can do with one maneuver, against a foe who knows.

    Where he makes several kinds of choice, it is the move of each kind that he plays most.
    """

    moves: tuple[Move, ...]
    score: float  # his own, whichever side he is

    @property
    def maneuver(self) -> Move:
        return self.moves[0] if len(self.moves) == 1 else " and ".join(map(str, self.moves))


class Measured(NamedTuple):
    match: Match
    score: float
    single: tuple[OneManeuver, ...]  # for each side
    sides: tuple[Measures, ...]
    endless: float  # the chance that perfect play comes to a stand-off

    @property
    def measures(self) -> Measures:
        return Measures.mean(self.sides)


def measuring(lab: Lab, match: Match) -> Work:
    """About how much work `measure` is."""
    return Work(lab, match, _SOLVES)


def measure(lab: Lab, match: Match) -> Measured:
    referee = lab.referee(match)
    solved = lab.solve(referee.contest())
    odds = perfect_odds(solved)
    played = [shares_by_kind(odds, side) for side in Side]
    single = tuple(_best_single(lab, solved, side, played[side]) for side in Side)
    choices = _choices(solved, odds, single)
    endings = zip(solved.contest.endings, odds.endings.tolist(), strict=True)
    both_down = sum((c for ending, c in endings if ending.how == lab.design.both_down), 0.0)

    def of(side: Side) -> Measures:
        perfect = _own(side, solved.score)
        return Measures(
            one_maneuver_loss=beyond_tie(perfect - single[side].score),
            real_choice=choices[side].real,
            mixed=choices[side].mixed,
            sizing_up_worth=beyond_tie(perfect - _never_holding_back(lab, referee, solved, side)),
            maneuvers_used=sum(s >= IN_USE for kind in played[side] for s in kind.values()),
            double_knock_outs=both_down,
            draws=odds.draw,
            turns=odds.turns,
        )

    return Measured(match, solved.score, single, tuple(map(of, Side)), float(odds.endless))


def shares_by_kind(odds: Odds, side: Side) -> list[dict[Move, float]]:
    """For each kind of choice that a side makes, each move's share of them."""
    kinds: dict[str, set[int]] = {}
    for turn in odds.contest.turns:
        if turn.asks[side]:
            kinds.setdefault(turn.asks[side], set()).update(turn.options(side).tolist())
    plays, moves = odds.plays(side), odds.contest.moves[side]
    totals = [(sorted(own), plays[list(own)].sum()) for _, own in sorted(kinds.items())]
    return [{moves[n]: float(plays[n] / total) for n in own} for own, total in totals if total]


def _own(side: Side, score: float) -> float:
    return 1 - score if side else score


def _best_single(
    lab: Lab, solved: Solved, side: Side, played: Sequence[Mapping[Move, float]]
) -> OneManeuver:
    """No maneuver does better every turn than it does for one turn, which spares most solves."""
    contest, design = solved.contest, lab.design

    def keeping_to(*moves: Move) -> OneManeuver:
        narrow = contest.narrowed(side, lambda each, _: each in moves)
        return OneManeuver(moves, _own(side, lab.solve(narrow).score))

    if len(played) != 1 or not contest.turns[contest.start.phase].asks[side]:
        return keeping_to(*(max(kind, key=kind.__getitem__) for kind in played))
    moves = contest.options(side, contest.start.phase)
    bounds = facing(side, solved.matrix(contest.start)[None])[0].min(axis=1) + side
    best = OneManeuver((moves[0],), -np.inf)
    for move, bound in zip(moves, bounds, strict=True):
        if bound > best.score + TIE and not design.outdone(move, moves):
            tried = keeping_to(move)
            best = tried if tried.score > best.score + TIE else best
    return best


def _never_holding_back(lab: Lab, referee: Referee, solved: Solved, side: Side) -> float:
    underspent = set(filter(referee.moves[side].holds_back, solved.contest.moves[side]))
    barred = lab.solve(solved.contest.without(side, underspent)) if underspent else solved
    return _own(side, barred.score)


class _Choices(NamedTuple):
    real: float
    mixed: float


def _choices(solved: Solved, odds: Odds, single: Sequence[OneManeuver]) -> list[_Choices]:
    """For each side, over the turns on which he has a choice."""
    contest, (boards, phases) = solved.contest, odds.positions
    real, mixed, asked = np.zeros((3, len(Side), len(boards)), dtype=bool)
    for group in groups(phases):
        phase = int(phases[group[0]])
        turn = contest.turns[phase]
        usual = [[move in single[s].moves for move in contest.options(s, phase)] for s in Side]
        for part in batches(group, turn.cells.size):
            payoffs = solved.matrices(phase, boards[part])
            for side, worst in zip(Side, (payoffs.min(axis=2), -payoffs.max(axis=1)), strict=True):
                values = solved.values_at(boards[part], phase) * (-1 if side else 1)
                if any(usual[side]):  # else his habit does not bind him here
                    real[side, part] = values - worst[:, usual[side].index(True)] >= POINT
                mixed[side, part] = (turn.sees is None) & (values - worst.max(axis=1) > TIE)
                asked[side, part] = bool(turn.asks[side])
    turns = np.maximum(asked @ odds.visits, np.finfo(float).tiny)
    shares = np.array([real & asked, mixed & asked]) @ odds.visits / turns
    return [_Choices(*own) for own in shares.T.tolist()]
