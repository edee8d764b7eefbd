"""How much the choices matter in one match, and what the fight is like."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from payoffs.contest import Move, Side
from payoffs.referee import Referee
from solver.advice.advice import TIE
from solver.advice.solution import perfect_odds
from solver.engine.arrays import batches, groups
from solver.engine.odds import Odds
from solver.engine.picking import facing
from solver.engine.solving import Solved
from solver.studies.lab.bench import POINT, Bench, Match, Work

IN_USE = 0.05
"""The share of turns from which a maneuver counts as seeing use."""

_NARROW_SOLVE = 0.2  # what a solve with one maneuver costs beside a whole one, about


class Measures(NamedTuple):
    """Those that belong to one fighter are the mean of both."""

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
    """The best that a fighter can do with one maneuver, against a foe who knows."""

    maneuver: Move
    score: float  # his own, whichever side he is


class Measured(NamedTuple):
    match: Match
    score: float
    single: tuple[OneManeuver, ...]  # for each side
    measures: Measures


def measuring(bench: Bench, match: Match) -> Work:
    """About how much work `measure` is."""
    pairs = sum((fighter.tactical + 1) * (fighter.tactical + 2) / 2 for fighter in match)
    return Work(bench, match, 6 + _NARROW_SOLVE * pairs)


def measure(bench: Bench, match: Match) -> Measured:
    referee = bench.referee(match)
    solved = bench.solve(referee.contest())
    odds = perfect_odds(solved)
    single = tuple(_best_single(bench, solved, side) for side in Side)
    endings = zip(solved.contest.endings, odds.endings.tolist(), strict=True)
    both_down = sum(chance for ending, chance in endings if ending.how == "double knock-out")

    def of(side: Side) -> Measures:
        plays, perfect = odds.plays(side), _own(side, solved.score)
        choices = _choices(solved, odds, side, single[side].maneuver)
        return Measures(
            one_maneuver_loss=_loss(perfect, single[side].score),
            real_choice=choices.real,
            mixed=choices.mixed,
            sizing_up_worth=_loss(perfect, _never_holding_back(bench, referee, solved, side)),
            maneuvers_used=int((plays >= IN_USE * plays.sum()).sum()),
            double_knock_outs=both_down,
            draws=odds.draw,
            turns=odds.turns,
        )

    return Measured(match, solved.score, single, Measures.mean([of(side) for side in Side]))


def _own(side: Side, score: float) -> float:
    return 1 - score if side else score


def _loss(perfect: float, score: float) -> float:
    return perfect - score if perfect - score > TIE else 0.0


def _best_single(bench: Bench, solved: Solved, side: Side) -> OneManeuver:
    """No maneuver does better every turn than it does for one turn, which spares most solves."""
    contest = solved.contest
    moves = contest.options(side, contest.start.phase)
    bounds = facing(side, solved.matrix(contest.start)[None])[0].min(axis=1) + side
    best = OneManeuver(moves[0], -np.inf)
    for move, bound in zip(moves, bounds, strict=True):
        if bound > best.score + TIE:
            others = set(contest.moves[side]) - {move}
            score = _own(side, bench.solve(contest.without(side, others)).score)
            if score > best.score + TIE:
                best = OneManeuver(move, score)
    return best


def _never_holding_back(bench: Bench, referee: Referee, solved: Solved, side: Side) -> float:
    underspent = {move for move in solved.contest.moves[side] if referee.holds_back(side, move)}
    return _own(side, bench.solve(solved.contest.without(side, underspent)).score)


class _Choices(NamedTuple):
    real: float
    mixed: float


def _choices(solved: Solved, odds: Odds, side: Side, usual: Move) -> _Choices:
    contest, (boards, phases) = solved.contest, odds.positions
    real, mixed = np.zeros((2, len(boards)), dtype=bool)
    for group in groups(phases):
        phase = int(phases[group[0]])
        turn, place = contest.turns[phase], contest.options(side, phase).index(usual)
        for part in batches(group, turn.cells.size):
            own = facing(side, solved.matrices(phase, boards[part]))
            values = solved.values[boards[part], phase] * (-1 if side else 1)
            worst = own.min(axis=2)
            real[part] = values - worst[:, place] >= POINT
            mixed[part] = (turn.sees is None) & (values - worst.max(axis=1) > TIE)
    return _Choices(*(float(np.average(each, weights=odds.visits)) for each in (real, mixed)))
