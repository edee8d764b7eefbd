"""How much the choices matter in a match, what the fight is like, and the faults of some rules."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Any, TypedDict, TypeVar, cast

import numpy as np

from payoffs.contest.contest import Move, Side
from payoffs.system.design import Changes
from payoffs.text.errors import SizeupError
from solver.design.lab import POINT, Lab, Match, own_score, score_with, shares_by_kind
from solver.engine.arrays import batches, groups
from solver.engine.backward_induction import Solved
from solver.engine.odds import Odds
from solver.engine.order import can_stall
from solver.engine.strategy import facing
from solver.fights.advice import beyond_tie
from solver.fights.matchup import perfect_odds
from solver.matrix.tie_rule import TIE

# Where the lab draws its lines.
LEAST_LOSS = 0.05  # from playing one maneuver every turn
LEAST_CHOICE = 0.25  # of turns
MOST_DRAWS = 0.25
MOST_TURNS = 15
MOST_FOR_AN_ART = 0.65
IN_USE = 0.05  # the share of turns from which a maneuver counts

MEASURE_SOLVES = 8
"""About how many solves it takes to measure a match."""

R = TypeVar("R")


class Measures(TypedDict):
    """Means over both fighters in perfect play. None where a stand-off leaves a score unproved."""

    one_maneuver_loss: float | None  # what his best single maneuver, played every turn, gives away
    real_choice: float | None  # the share of turns on which that maneuver would cost him a POINT
    mixed: float | None  # the share of turns on which he must roll for his maneuver
    sizing_up_worth: float | None  # what he loses if he alone may not underspend
    maneuvers_used: float | None
    double_knock_outs: float | None
    draws: float | None
    turns: float | None


class Habit(TypedDict):
    """A fighter, and his own score with his best single maneuver, against a foe who knows."""

    name: str
    maneuver: str  # one for each kind of choice, if he has several
    score: float
    sizing_up_worth: float


class MeasuredMatch(Measures):
    you: Habit
    foe: Habit
    score: float
    endless: float  # the chance that perfect play comes to a stand-off


class Duel(TypedDict):
    """The best that equal points buy in two arts."""

    points: int
    arts: list[str]
    you: str
    foe: str
    score: float


class RuleSet(Measures):
    """Some rules, with the means of their matches. If a score is unproved, they have no matches."""

    changes: Changes  # from the rules in force
    preset: str | None  # that makes just those changes
    faults: list[str]
    sound: bool  # choices matter, in fights that neither drag nor stall
    arts: dict[str, float]  # each one's mean score against the others
    matches_tried: int
    matches: list[MeasuredMatch]
    duels: list[Duel]


def measure_rules(
    lab: Lab, changes: Changes, matches: Sequence[Match], dx: int | None = None
) -> RuleSet:
    """Measure some matches under changed rules; with a `dx`, the arts too."""
    changed = lab.changed(changes)
    measured = proved(changed, "Measuring", measure, matches, MEASURE_SOLVES)
    duels = match_arts(changed, dx) if measured and dx else []
    found, arts = means(measured), art_scores(duels)
    faults = ["stalls"]
    if measured:
        loss, choice = found["one_maneuver_loss"], found["real_choice"]
        tests = {
            "choices": loss < LEAST_LOSS or choice < LEAST_CHOICE,
            "drags": round(found["turns"], 6) > MOST_TURNS,
            "stalls": max(each["endless"] for each in measured) >= POINT,
            "draws": found["draws"] > MOST_DRAWS,
            "arts": max(arts.values(), default=0) > MOST_FOR_AN_ART,
        }
        faults = [fault for fault, has in tests.items() if has]
    return {
        "changes": changes,
        "preset": lab.preset_for(changes),
        "faults": faults,
        "sound": {"choices", "drags", "stalls"}.isdisjoint(faults),
        **cast(Measures, found or dict.fromkeys(Measures.__annotations__)),
        "arts": arts,
        "matches_tried": len(measured),
        "matches": measured,
        "duels": duels,
    }


def means(matches: Sequence[Mapping[str, Any]]) -> dict[str, float]:
    """The mean of each measure over some matches. With no match it is empty."""
    keys = Measures.__annotations__ if matches else ()
    return {key: fmean(match[key] for match in matches) for key in keys}


def match_arts(lab: Lab, dx: int) -> list[Duel]:
    """Every two arts, for equal points. There are none if a score is unproved."""
    duels = lab.design.duels(dx)
    scores = proved(
        lab, "Matching the arts", Lab.even_score, [Match(*d.fighters) for d in duels], 1
    )
    return [
        Duel(points=points, arts=list(arts), you=you.text, foe=foe.text, score=score)
        for (points, arts, (you, foe)), score in zip(duels, scores, strict=False)
    ]


def art_scores(duels: Sequence[Duel]) -> dict[str, float]:
    """Each art's mean score against the others, over all the budgets."""
    scores: dict[str, list[float]] = {}
    for duel in duels:
        for side, art in zip(Side, duel["arts"], strict=True):
            scores.setdefault(art, []).append(own_score(side, duel["score"]))
    return {art: fmean(own) for art, own in scores.items()}


def proved(
    lab: Lab, label: str, work: Callable[[Lab, Match], R], matches: Sequence[Match], solves: float
) -> list[R]:
    """The results of `Lab.study`; or none at all, if a stand-off leaves a score unproved."""
    found = lab.study(label, partial(_unless_stalled, work), matches, solves)
    return [] if None in found else cast(list[R], found)


def _unless_stalled(work: Callable[[Lab, Match], R], lab: Lab, match: Match) -> R | None:
    try:
        return work(lab, match)
    except SizeupError:
        if can_stall(lab.referee(match).contest()):
            return None
        raise


def measure(lab: Lab, match: Match) -> MeasuredMatch:
    """Measure one match under perfect play."""
    referee = lab.referee(match)
    solved = lab.solve(referee.contest())
    odds = perfect_odds(solved)
    played = [shares_by_kind(odds, side) for side in Side]
    habits = [_best_habit(lab, solved, side, played[side]) for side in Side]
    real_choice, mixed = _choices(solved, odds, [moves for moves, _ in habits])
    used = sum(share >= IN_USE for own in played for kind in own for share in kind.values())
    endings = zip(solved.contest.endings, odds.endings.tolist(), strict=True)

    def fighter(side: Side) -> Habit:
        (habit, score), moves = habits[side], set(solved.contest.moves[side])
        worth = 0.0
        if underspent := set(filter(referee.moves[side].holds_back, moves)):
            worth = own_score(side, solved.score) - score_with(solved, side, moves - underspent)
        name, text = match[side].title, " and ".join(map(str, habit))
        return Habit(name=name, maneuver=text, score=score, sizing_up_worth=beyond_tie(worth))

    you, foe = map(fighter, Side)
    return MeasuredMatch(
        you=you,
        foe=foe,
        score=solved.score,
        one_maneuver_loss=beyond_tie((1 - you["score"] - foe["score"]) / 2),
        real_choice=real_choice,
        mixed=mixed,
        sizing_up_worth=(you["sizing_up_worth"] + foe["sizing_up_worth"]) / 2,
        maneuvers_used=used / 2,
        double_knock_outs=sum((c for end, c in endings if end.how == lab.design.both_down), 0.0),
        draws=odds.draw,
        turns=odds.turns,
        endless=float(odds.endless),
    )


def safe_scores(solved: Solved, side: Side) -> dict[Move, float]:
    """A side's own score for each opening, if his foe expects it."""
    contest = solved.contest
    worst = facing(side, solved.matrix(contest.start)[None])[0].min(axis=1)
    scores = 1 + worst if side is Side.FOE else worst
    return dict(zip(contest.options(side, contest.start.phase), scores.tolist(), strict=True))


def _best_habit(
    lab: Lab, solved: Solved, side: Side, played: Sequence[Mapping[Move, float]]
) -> tuple[list[Move], float]:
    """His best single maneuver, and its score. Of several kinds of choice, each's most played."""
    contest = solved.contest
    if len(played) != 1 or not contest.turns[contest.start.phase].asks[side]:
        habit = [max(kind, key=kind.__getitem__) for kind in played]
        return habit, score_with(solved, side, habit)
    # No maneuver does better every turn than it does for one turn, which spares most solves.
    bounds, habit, best = safe_scores(solved, side), [], -np.inf
    for move, bound in bounds.items():
        if bound > best + TIE and not lab.design.outdone(move, list(bounds)):
            score = score_with(solved, side, [move])
            if score > best + TIE:
                habit, best = [move], score
    return habit, best


def _choices(solved: Solved, odds: Odds, habits: Sequence[Sequence[Move]]) -> tuple[float, float]:
    """The share of a fighter's turns on which his habit costs, and that on which he must mix."""
    contest, (boards, phases) = solved.contest, odds.positions
    real, mixed, asked = np.zeros((3, len(Side), len(boards)), dtype=bool)
    for group in groups(phases):
        phase = int(phases[group[0]])
        turn = contest.turns[phase]
        usual = [[move in habits[s] for move in contest.options(s, phase)] for s in Side]
        for part in batches(group, turn.cells.size):
            payoffs = solved.matrices(phase, boards[part])
            value = solved.values_at(boards[part], phase)
            # [position, move]: what each side gives away by a move that is expected.
            costs = value[:, None] - payoffs.min(axis=2), payoffs.max(axis=1) - value[:, None]
            for side, cost in zip(Side, costs, strict=True):
                if any(usual[side]):  # else his habit does not bind him here
                    real[side, part] = cost[:, usual[side].index(True)] >= POINT
                mixed[side, part] = (turn.sees is None) & (cost.min(axis=1) > TIE)
                asked[side, part] = bool(turn.asks[side])
    turns = np.maximum(asked @ odds.visits, np.finfo(float).tiny)
    costly, mixing = (np.array([real & asked, mixed & asked]) @ odds.visits / turns).mean(axis=1)
    return float(costly), float(mixing)
