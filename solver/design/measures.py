"""How much the choices matter in a match, what the fight is like, and what is wrong with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple, TypedDict

import numpy as np

from payoffs.contest.contest import Move, Side
from payoffs.system.design import ArtsDuel, Changes
from payoffs.system.referee import Combatant, Referee
from solver.design.lab import POINT, Lab, Match
from solver.engine.arrays import batches, groups
from solver.engine.backward_induction import Solved, solve_contest
from solver.engine.odds import Odds
from solver.engine.reach import reachable
from solver.engine.tie_rule import facing
from solver.fights.advice import Mix, advice_at, beyond_tie
from solver.fights.solution import perfect_odds
from solver.matrix.tie_rule import TIE
from solver.rosters.scores import Pair

# Where the lab draws its lines.
LEAST_LOSS = 0.05  # from playing one maneuver every turn
LEAST_CHOICE = 0.25  # of turns
MOST_DRAWS = 0.25
MOST_TURNS = 15
MOST_FOR_AN_ART = 0.65
IN_USE = 0.05  # the share of turns from which a maneuver counts
LOPSIDED = 0.9
CLIFF = 0.1  # in score, for one more point of damage

MEASURE_SOLVES = 8
"""About how many solves it takes to measure a match."""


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
    def mean(every: Sequence["Measures"]) -> "Measures":
        return Measures(*map(fmean, zip(*every, strict=True)))


class Habit(NamedTuple):
    """One move for each kind of choice, played every turn against a foe who knows."""

    moves: tuple[Move, ...]
    score: float  # his own, whichever side he is

    @property
    def text(self) -> str:
        return " and ".join(map(str, self.moves))


class Measured(NamedTuple):
    """One match."""

    match: Match
    score: float
    habits: tuple[Habit, ...]  # each side's best
    sides: tuple[Measures, ...]
    endless: float  # the chance that perfect play comes to a stand-off

    @property
    def measures(self) -> Measures:
        return Measures.mean(self.sides)


@dataclass(frozen=True)
class MeasuredRules:
    """One rule set. If its stand-offs leave a score unproved, it has no matches."""

    changes: Changes  # from the rules in force
    matches: Sequence[Measured]
    duels: Sequence[tuple[ArtsDuel, float]] = ()  # each with its first fighter's score

    @cached_property
    def measures(self) -> Measures:
        return Measures.mean([each.measures for each in self.matches])

    @cached_property
    def arts(self) -> dict[str, float]:
        """Each art's mean score against the others, over all the budgets."""
        scores: dict[str, list[float]] = {}
        for duel, score in self.duels:
            scores.setdefault(duel.arts[0], []).append(score)
            scores.setdefault(duel.arts[1], []).append(1 - score)
        return {art: fmean(own) for art, own in scores.items()}

    @property
    def best_art_score(self) -> float:
        return max(self.arts.values(), default=0)

    @property
    def faults(self) -> list[str]:
        if not self.matches:
            return ["stalls"]
        found = self.measures
        faults = {
            "choices": found.one_maneuver_loss < LEAST_LOSS or found.real_choice < LEAST_CHOICE,
            "drags": round(found.turns, 6) > MOST_TURNS,
            "stalls": max(each.endless for each in self.matches) >= POINT,
            "draws": found.draws > MOST_DRAWS,
            "arts": self.best_art_score > MOST_FOR_AN_ART,
        }
        return [fault for fault, has in faults.items() if has]

    @property
    def sound(self) -> bool:
        """Whether choices matter, in fights that neither drag nor stall."""
        return not {"choices", "drags", "stalls"}.intersection(self.faults)

    @property
    def balanced(self) -> bool:
        """Whether it is sound, and no art is too strong."""
        return self.sound and "arts" not in self.faults


def measure(lab: Lab, match: Match) -> Measured:
    """Measure one match under perfect play."""
    referee = lab.referee(match)
    solved = lab.solve(referee.contest())
    odds = perfect_odds(solved)
    played = [shares_by_kind(odds, side) for side in Side]
    habits = tuple(_best_habit(lab, solved, side, played[side]) for side in Side)
    choices = _choices(solved, odds, habits)
    endings = zip(solved.contest.endings, odds.endings.tolist(), strict=True)
    both_down = sum((c for ending, c in endings if ending.how == lab.design.both_down), 0.0)

    def of(side: Side) -> Measures:
        perfect, (real, mixed) = _own(side, solved.score), choices[side]
        return Measures(
            one_maneuver_loss=beyond_tie(perfect - habits[side].score),
            real_choice=real,
            mixed=mixed,
            sizing_up_worth=beyond_tie(perfect - _never_holding_back(referee, solved, side)),
            maneuvers_used=sum(s >= IN_USE for kind in played[side] for s in kind.values()),
            double_knock_outs=both_down,
            draws=odds.draw,
            turns=odds.turns,
        )

    return Measured(match, solved.score, habits, tuple(map(of, Side)), float(odds.endless))


def shares_by_kind(odds: Odds, side: Side) -> list[dict[Move, float]]:
    """For each kind of choice that a side makes, each move's share of them."""
    kinds: dict[str, set[int]] = {}
    for turn in odds.contest.turns:
        if turn.asks[side]:
            kinds.setdefault(turn.asks[side], set()).update(turn.options(side).tolist())
    plays, moves = odds.plays(side), odds.contest.moves[side]
    totals = [(sorted(own), plays[list(own)].sum()) for _, own in sorted(kinds.items())]
    return [{moves[n]: float(plays[n] / total) for n in own} for own, total in totals if total]


def keeping_to(solved: Solved, side: Side, moves: Sequence[Move]) -> Habit:
    """How a side fares who plays only these moves, wherever he can."""
    narrow = solved.contest.narrowed(side, lambda move, _: move in moves)
    return Habit(tuple(moves), _own(side, solve_contest(narrow, solved.engine).score))


def _own(side: Side, score: float) -> float:
    return 1 - score if side is Side.FOE else score


def _safe_scores(solved: Solved, side: Side) -> dict[Move, float]:
    """A side's own score for each opening, if his foe expects it."""
    contest = solved.contest
    worst = facing(side, solved.matrix(contest.start)[None])[0].min(axis=1)
    scores = 1 + worst if side is Side.FOE else worst
    return dict(zip(contest.options(side, contest.start.phase), scores.tolist(), strict=True))


def _best_habit(
    lab: Lab, solved: Solved, side: Side, played: Sequence[Mapping[Move, float]]
) -> Habit:
    """His best single maneuver. Where he makes several kinds of choice, the most played of each."""
    contest = solved.contest
    if len(played) != 1 or not contest.turns[contest.start.phase].asks[side]:
        return keeping_to(solved, side, [max(kind, key=kind.__getitem__) for kind in played])
    # No maneuver does better every turn than it does for one turn, which spares most solves.
    bounds = _safe_scores(solved, side)
    moves, best = list(bounds), Habit((), -np.inf)
    for move in moves:
        if bounds[move] > best.score + TIE and not lab.design.outdone(move, moves):
            tried = keeping_to(solved, side, [move])
            if tried.score > best.score + TIE:
                best = tried
    return best


def _never_holding_back(referee: Referee, solved: Solved, side: Side) -> float:
    """His own score if he must always spend all his points."""
    underspent = set(filter(referee.moves[side].holds_back, solved.contest.moves[side]))
    if underspent:
        solved = solve_contest(solved.contest.without(side, underspent), solved.engine)
    return _own(side, solved.score)


def _choices(solved: Solved, odds: Odds, habits: Sequence[Habit]) -> list[list[float]]:
    """For each side, the shares of his turns on which his habit costs, and he must mix."""
    contest, (boards, phases) = solved.contest, odds.positions
    real, mixed, asked = np.zeros((3, len(Side), len(boards)), dtype=bool)
    for group in groups(phases):
        phase = int(phases[group[0]])
        turn = contest.turns[phase]
        usual = [[move in habits[s].moves for move in contest.options(s, phase)] for s in Side]
        for part in batches(group, turn.cells.size):
            payoffs, value = (
                solved.matrices(phase, boards[part]),
                solved.values_at(boards[part], phase),
            )
            # [position, move]: what each side gives away by a move that is expected.
            costs = value[:, None] - payoffs.min(axis=2), payoffs.max(axis=1) - value[:, None]
            for side, cost in zip(Side, costs, strict=True):
                if any(usual[side]):  # else his habit does not bind him here
                    real[side, part] = cost[:, usual[side].index(True)] >= POINT
                mixed[side, part] = (turn.sees is None) & (cost.min(axis=1) > TIE)
                asked[side, part] = bool(turn.asks[side])
    turns = np.maximum(asked @ odds.visits, np.finfo(float).tiny)
    shares = np.array([real & asked, mixed & asked]) @ odds.visits / turns
    by_side: list[list[float]] = shares.T.tolist()
    return by_side


# A lone match is looked at in more detail.


class Played(TypedDict):
    """One move of a mix."""

    maneuver: str
    label: str  # with its name, if it has one
    chance: float


class Opening(TypedDict):
    """How one side plays at first and at last."""

    opening: list[Played]
    ties: list[str]  # every single maneuver that is as good, even if it is expected
    holds_back: float  # the chance that the opening sizes up
    last_blow: list[Played] | None  # with both a point from collapse; None without wounds


class Toughness(TypedDict):
    """YOU's score against a frailer or a tougher foe."""

    drops_at: int  # the damage at which the foe collapses
    score: float


class MatchDetail(TypedDict):
    """A match's opening, its last blow, and how its odds turn on the foe's toughness."""

    you: Opening
    foe: Opening
    mixed_positions: float  # the share of positions where someone must roll for his maneuver
    toughness: list[Toughness]  # empty without wounds
    cliff: list[Toughness]  # the two neighbours that are furthest apart, if by a CLIFF


def opens_at_once(lab: Lab, match: Match) -> bool:
    """Whether both choose at the start, with no coin before."""
    referee = lab.referee(match)
    return referee.leading(referee.state()) == referee.state()


def detail(lab: Lab, match: Match) -> MatchDetail:
    """Look closely at a match that opens at once."""
    referee = lab.referee(match)
    solved = lab.solve(referee.contest())
    first, last = advice_at(solved, solved.contest.start), None
    if bodies := lab.design.bodies(match.foe):
        brink = {
            "damage": _drops_at(lab, match.you) - 1,
            "foe_damage": _drops_at(lab, match.foe) - 1,
        }
        last = advice_at(solved, solved.contest.locate(referee.state(brink)))

    def opening(side: Side, mix: Mix, last_blow: Mix | None) -> Opening:
        own, least = referee.moves[side], _own(side, solved.score) - TIE

        def listed(mix: Mix) -> list[Played]:
            return [Played(maneuver=str(m), label=own.label(m), chance=c) for m, c in mix.items()]

        return Opening(
            opening=listed(mix),
            ties=[str(move) for move, safe in _safe_scores(solved, side).items() if safe >= least],
            holds_back=sum((chance for move, chance in mix.items() if own.holds_back(move)), 0.0),
            last_blow=listed(last_blow) if last_blow else None,
        )

    def fall(pair: Sequence[Toughness]) -> float:
        return abs(pair[0]["score"] - pair[1]["score"])

    steps = [
        Toughness(drops_at=at, score=lab.score(Pair(match.you, foe))) for at, foe in bodies.items()
    ]
    cliffs = [pair for pair in pairwise(steps) if fall(pair) >= CLIFF]
    return MatchDetail(
        you=opening(Side.YOU, first.mix, last.mix if last else None),
        foe=opening(Side.FOE, first.foe_mix, last.foe_mix if last else None),
        mixed_positions=_mixed_positions(solved),
        toughness=steps,
        cliff=list(max(cliffs, key=fall)) if cliffs else [],
    )


def _drops_at(lab: Lab, fighter: Combatant) -> int:
    return next(damage for damage, body in lab.design.bodies(fighter).items() if body == fighter)


def _mixed_positions(solved: Solved) -> float:
    """Of the positions that legal play can reach with no look, the share with no saddle point."""
    mixed, possible = [], reachable(solved.contest)
    for phase, turn in enumerate(solved.contest.turns):
        if turn.sees is None:
            for boards in batches(np.flatnonzero(possible[:, phase]), turn.cells.size):
                payoffs = solved.matrices(phase, boards)
                floor, ceiling = payoffs.min(axis=2).max(axis=1), payoffs.max(axis=1).min(axis=1)
                mixed.append(ceiling - floor > TIE)
    return float(np.concatenate(mixed).mean())
