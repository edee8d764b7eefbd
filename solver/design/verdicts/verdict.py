"""The verdict on each of YOU's moves against one foe."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from math import inf
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.contest import Floats, Move, Position, Side
from solver.design.verdicts.dominating_mix import outclassing
from solver.design.verdicts.moments import moments
from solver.design.verdicts.survey import SAMPLED_CELLS, Survey
from solver.engine.backward_induction import Solved, solve_contest
from solver.engine.order import inherit
from solver.engine.reach import likelihood
from solver.fights.advice import Mix, as_mix, beyond_tie, ways
from solver.fights.solution import perfect_odds
from solver.matrix.dominance import dominance, dominated_rows
from solver.progress import progress

Kind: TypeAlias = Literal["core", "situational", "redundant", "dominated", "locked"]
KINDEST_FIRST: tuple[Kind, ...] = ("core", "situational", "redundant", "dominated", "locked")
CORE = 0.1
THRESHOLD = 0.001
_UNUSED = 1e-6  # of best play; such moves can often be banned together at no cost
_SWEEPS = 5  # times through every matrix, as a rule
_BANS = 2  # the solves without each move take about as long as this many sweeps


@dataclass(frozen=True)
class Verdict:
    """What a move is worth over the whole contest."""

    kind: Kind
    use: float = 0.0  # its share of such choices in best play
    dominated_in: float = 0.0  # the share of the positions where he can play it
    ban_cost: float = 0.0
    sampled: int = 0  # if dominance is an estimate, from how many positions
    instead: Mix = field(default_factory=dict)  # for a dominated or redundant move
    when: Mapping[str, int | str] = field(default_factory=dict)  # the gauges, for a situational one
    when_text: str = ""
    worth: float = 0.0  # of having it then
    twins: tuple[Move, ...] = ()  # other moves with the same payoffs everywhere
    needs: str = ""  # for a locked move


class Here(NamedTuple):
    """How a move stands in one position's matrix."""

    kind: Literal["strict", "weak", "none"]
    by: Mix


def judge(
    solved: Solved, wanted: Collection[Move], threshold: float = THRESHOLD
) -> dict[Move, Verdict]:
    """A move that he never gets to play is left out."""
    moves = solved.contest.moves[Side.YOU]
    verdicts: dict[Move, Verdict] = {}
    with progress("Judging maneuvers", _SWEEPS + _BANS) as advance:
        survey = Survey(solved, advance)
        twins, uses, sample = survey.twins(), shares(survey), survey.sample
        groups = [group for group in twins if any(moves[m] in wanted for m in group)]
        rare = [group[0] for group in groups if uses[group].sum() < CORE]
        special = moments(survey, twins, rare, threshold, _weights(survey)) if rare else {}
        beaten = outclassing(sample, [group[0] for group in groups])
        dominated_in = _dominated_in(sample, [group[0] for group in groups])
        costs = _ban_costs(solved, groups, uses, lambda count: advance(_BANS * count / len(groups)))
        sampled = int(sample.reached.sum()) if sample is not survey else 0
        for group in groups:
            first, use = group[0], min(1.0, float(uses[group].sum()))
            verdict = Verdict("core", use, float(dominated_in[first]), costs[first], sampled)
            if first in beaten:
                verdict = replace(verdict, kind="dominated", instead=as_mix(moves, beaten[first]))
            elif first in special:
                position, worth = special[first]
                when, text = solved.contest.shown(position), solved.contest.describe(position)
                verdict = replace(
                    verdict, kind="situational", when=when, when_text=text, worth=worth
                )
            elif use < CORE:
                verdict = replace(verdict, kind="redundant", instead=_usual(survey, group, uses))
            for move in group:
                others = tuple(moves[twin] for twin in group if twin != move)
                verdicts[moves[move]] = replace(verdict, twins=others)
    return verdicts


def judge_here(solved: Solved, position: Position, wanted: Collection[Move]) -> dict[Move, Here]:
    """Before a coin, each move is judged in the position where it would be played."""
    found: dict[Move, Here] = {}
    for _, place in ways(solved.contest, position):
        options, matrix = solved.contest.options(Side.YOU, place.phase), solved.matrix(place)
        for row, move in enumerate(options):
            if move in wanted and move not in found:
                result = dominance(matrix, row, engine=solved.engine, scale=1)
                found[move] = Here(
                    result.kind, {} if result.by is None else as_mix(options, result.by)
                )
    return found


def shares(survey: Survey) -> Floats:
    """Each move's share, in best play, of the choices of its kind."""
    plays, playable = perfect_odds(survey.solved).plays(Side.YOU), survey.playable
    uses = np.zeros_like(plays)
    for kind in {survey.asked(move) for move in playable}:
        same = [move for move in playable if survey.asked(move) == kind]
        uses[same] = plays[same] / (plays[same].sum() or 1)
    return uses


def _weights(survey: Survey) -> Floats:
    """Of a contest that is too large to fill in, only the first boards are weighed in full."""
    most = inf if survey.sample is survey else SAMPLED_CELLS
    you, foe = map(survey.solved.strategy, Side)
    return likelihood(survey.contest, you, foe, most_cells=most)


def _ban_costs(
    solved: Solved, groups: list[list[int]], uses: Floats, advance: Callable[[int], object]
) -> dict[int, float]:
    """By each group's first move. If he can do without several at once, he can without each."""
    contest, costs = solved.contest, dict[int, float]()
    ranked = sorted(groups, key=lambda group: uses[group].sum())
    unused = [group for group in ranked if uses[group].sum() < _UNUSED]
    waiting = [unused] * bool(unused) + [[group] for group in ranked[len(unused) :]]
    while waiting:
        some = waiting.pop()
        banned = [move for group in some for move in group]
        # A ban lapses where it would leave him nothing, and then says nothing of a lesser one.
        lapses = any(len(turn.rows) > 1 and set(turn.rows) <= {*banned} for turn in contest.turns)
        cost = inf
        if len(some) == 1 or not lapses:
            narrow = contest.without(Side.YOU, [contest.moves[Side.YOU][m] for m in banned])
            left = solve_contest(inherit(narrow, contest), solved.engine).score
            cost = beyond_tie(solved.score - left)
        if cost and len(some) > 1:
            waiting += [some[: len(some) // 2], some[len(some) // 2 :]]
        else:
            costs |= {group[0]: cost for group in some}
            advance(len(some))
    return costs


def _dominated_in(survey: Survey, moves: list[int]) -> Floats:
    dominated, seen = np.zeros((2, survey.legal.shape[1]))
    for batch in survey:
        rows = np.flatnonzero(np.isin(batch.rows, moves)).astype(np.int32)
        found = dominated_rows(batch.matrices, rows, engine=survey.solved.engine)
        dominated[batch.rows[rows]] += found.sum(axis=0)
        seen[batch.rows[rows]] += len(batch.boards)
    share: Floats = dominated / np.maximum(seen, 1)
    return share


def _usual(survey: Survey, group: list[int], uses: Floats) -> Mix:
    """The most played of the moves that are there whenever this one is."""
    rivals = [move for move in survey.rivals(group[0]).tolist() if move not in group]
    moves = survey.contest.moves[Side.YOU]
    return {moves[max(rivals, key=lambda move: uses[move])]: 1.0} if rivals else {}
