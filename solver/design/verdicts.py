"""Which of YOU's moves to use, which to save for a moment, and which to forget, against one foe.

`judge` gives each verdict with its reasons. `usefulness` gives only whether a move has a use, and
is quick enough for a search.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.contest import Bools, Floats, Move, Position, Side
from solver.design.survey import Survey, dominated_shares, dominating_mixes
from solver.engine.arrays import Indices
from solver.engine.backward_induction import Solved, solve_contest
from solver.engine.fast import needed_rows
from solver.engine.order import inherit
from solver.engine.reach import likelihood
from solver.fights.advice import Mix, as_mix, beyond_tie, ways
from solver.fights.solution import perfect_odds
from solver.matrix.dominance import dominance
from solver.matrix.zero_sum import solve_matrix
from solver.progress import progress

Kind: TypeAlias = Literal["core", "situational", "redundant", "dominated", "locked"]
KINDEST_FIRST: tuple[Kind, ...] = ("core", "situational", "redundant", "dominated", "locked")
TRAPS = ("redundant", "dominated")
CORE = 0.1
"""The share of best play from which a move is core."""
THRESHOLD = 0.001
"""By default, what a move must be worth in some position to be situational."""

_UNUSED = 1e-6  # of best play; such moves can often be banned together at no cost
_PASSES = 5  # through every matrix, as a rule
_BANS = 2  # the solves without each move take about as long as this many passes


class Moment(NamedTuple):
    """A position in which a move is needed."""

    position: Position
    worth: float  # what going without the move costs there, for that turn


@dataclass(frozen=True)
class Verdict:
    """What a move is worth over the whole contest."""

    kind: Kind
    use: float = 0.0  # its share of such choices in best play
    dominated_in: float = 0.0  # the share of the positions where he can play it
    ban_cost: float = 0.0
    sampled: int = 0  # if dominance is an estimate, from how many positions
    forced: bool = False  # he never has anything to play in its place
    instead: Mix = field(default_factory=dict)  # for a dominated or redundant move
    moment: Moment | None = None  # the likeliest, for a situational move
    twins: tuple[Move, ...] = ()  # other moves with the same payoffs everywhere


class Here(NamedTuple):
    """How a move is dominated in one position's matrix."""

    kind: Literal["strict", "weak", "none"]
    by: Mix


class Use(NamedTuple):
    """A verdict without its reasons."""

    useful: bool  # core or situational
    share: float  # of best play
    twins: tuple[Move, ...] = ()  # all the moves with just its payoffs, itself included


def judge(
    solved: Solved,
    wanted: Collection[Move],
    threshold: float = THRESHOLD,
    cell_budget: float | None = None,
    uses: Floats | None = None,
) -> dict[Move, Verdict]:
    """The verdict on each wanted move that he ever gets to play.

    In a huge contest, or one of more cells than `cell_budget`, dominance is judged from a sample.
    `uses` are the `shares` of best play, if they are known already.
    """
    moves = solved.contest.moves[Side.YOU]
    with progress("Judging maneuvers", _PASSES + _BANS) as advance:
        survey = Survey(solved, advance, cell_budget)
        twins, sample = survey.twins(), survey.sample
        if uses is None:
            uses = shares(survey)
        # A group of twins is judged as one, and goes by its first move.
        groups = {group[0]: group for group in twins if any(moves[m] in wanted for m in group)}
        rare = [first for first, group in groups.items() if uses[group].sum() < CORE]
        moments = _moments(survey, twins, rare, threshold, _likelihood(survey)) if rare else {}
        costs = _ban_costs(solved, list(groups.values()), uses, advance)
        # A move that is ever missed cannot be dominated.
        doubtful = [first for first in groups if first not in moments and not costs[first]]
        beaten = dominating_mixes(sample, doubtful)
        dominated_in = dominated_shares(sample, list(groups))
    sampled = 0 if sample is survey else int(sample.reached.sum())
    verdicts: dict[Move, Verdict] = {}
    for first, group in groups.items():
        use = min(1.0, float(uses[group].sum()))
        forced = len(survey.alternatives(first)) == len(group)
        verdict = Verdict("core", use, float(dominated_in[first]), costs[first], sampled, forced)
        if first in beaten:
            verdict = replace(verdict, kind="dominated", instead=as_mix(moves, beaten[first]))
        elif first in moments:
            verdict = replace(verdict, kind="situational", moment=moments[first])
        elif use < CORE:
            verdict = replace(verdict, kind="redundant", instead=_usual_rival(survey, group, uses))
        for move in group:
            others = tuple(moves[twin] for twin in group if twin != move)
            verdicts[moves[move]] = replace(verdict, twins=others)
    return verdicts


def judge_here(solved: Solved, position: Position, wanted: Collection[Move]) -> dict[Move, Here]:
    """How each wanted move stands in one position. Before a coin, where it would be played."""
    found: dict[Move, Here] = {}
    for _, place in ways(solved.contest, position):
        options, matrix = solved.contest.options(Side.YOU, place.phase), solved.matrix(place)
        for row, move in enumerate(options):
            if move in wanted and move not in found:
                result = dominance(matrix, row, engine=solved.engine, scale=1)
                by = {} if result.by is None else as_mix(options, result.by)
                found[move] = Here(result.kind, by)
    return found


def usefulness(solved: Solved) -> dict[Move, Use]:
    """Whether `judge` would call each of YOU's moves core or situational."""
    survey, moves = Survey(solved), solved.contest.moves[Side.YOU]
    groups, played = {group[0]: group for group in survey.twins()}, shares(survey)
    share = {first: min(1.0, float(played[group].sum())) for first, group in groups.items()}
    useful = set(_moments(survey, list(groups.values()), groups, THRESHOLD, survey.reached))
    # What is needed somewhere has a use, so few moves are left to check.
    core = [first for first in groups if share[first] >= CORE and first not in useful]
    useful |= set(core) - dominating_mixes(survey.sample, core).keys()
    return {
        moves[move]: Use(first in useful, share[first], tuple(moves[twin] for twin in group))
        for first, group in groups.items()
        for move in group
    }


def over_foes(against: Sequence[Mapping[Move, Use]]) -> dict[Move, Use]:
    """A move is useful if it is against any foe, its share is the mean, and no foe parts twins."""
    found: dict[Move, Use] = {}
    for move in dict.fromkeys(move for uses in against for move in uses):
        own = [uses[move] for uses in against if move in uses]
        found[move] = Use(
            any(use.useful for use in own),
            sum(use.share for use in own) / len(against),
            tuple(twin for twin in own[0].twins if all(twin in use.twins for use in own)),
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


def _likelihood(survey: Survey) -> Floats:
    """[board, phase]: how often it comes up. In a huge contest, only the first boards in full."""
    you, foe = map(survey.solved.strategy, Side)
    return likelihood(survey.contest, you, foe, most_cells=survey.cell_budget)


def _moments(
    survey: Survey,
    groups: Sequence[list[int]],
    wanted: Collection[int],
    threshold: float,
    weights: Floats | Bools,
) -> dict[int, Moment]:
    """For each wanted move that is ever worth the threshold, its position of the greatest weight.

    `groups` are all the twins, and `weights` is [board, phase].
    """
    solved, twins = survey.solved, {group[0]: group for group in groups}
    found: dict[int, Moment] = {}
    to_beat = np.full(survey.legal.shape[1], np.inf)  # by move, the weight of its moment so far
    to_beat[list(wanted)] = 0
    for phase, boards in survey.positions(whole=False):
        turn, weight = survey.contest.turns[phase], weights[boards, phase]
        firsts = np.isin(turn.rows, list(twins))
        rows = turn.rows[firsts]
        heavier = weight > to_beat[rows].min()
        if len(rows) < 2 or not heavier.any():
            continue
        boards, weight = boards[heavier], weight[heavier]
        # [board, row]: no other single move will do, though a mix of them still might.
        missed = needed_rows(solved.contest, solved.flat, phase, boards, firsts, threshold)
        missed &= weight[:, None] > to_beat[rows]
        if turn.sees is None and len(asked := np.flatnonzero(missed.any(axis=1))):
            missed[asked] &= _played(solved, phase, boards[asked], [twins[row] for row in rows])
        for row in np.flatnonzero(missed.any(axis=0)):
            move, places = int(rows[row]), np.flatnonzero(missed[:, row])
            for place in places[np.argsort(-1.0 * weight[places], kind="stable")]:
                position = Position(int(boards[place]), phase)
                if (worth := _worth(solved, position, twins[move])) >= threshold:
                    found[move], to_beat[move] = Moment(position, worth), weight[place]
                    break
    return found


def _played(solved: Solved, phase: int, boards: Indices, groups: Sequence[list[int]]) -> Bools:
    """[board, group]: whether best play uses it. If not, a mix of the others makes up for it."""
    members = [np.isin(solved.contest.turns[phase].rows, group) for group in groups]
    mixes = solved.strategy(Side.YOU).choices(phase, boards).mixes
    played: Bools = mixes @ np.transpose(members) > 0
    return played


def _worth(solved: Solved, position: Position, group: list[int]) -> float:
    """What it costs to go without a group of twins for one turn."""
    turn = solved.contest.turns[position.phase]
    others = solved.matrix(position)[~np.isin(turn.rows, group)]
    if turn.sees is Side.YOU:
        left = others.max(axis=0).min()
    elif turn.sees is Side.FOE:
        left = others.min(axis=1).max()
    else:
        left = solve_matrix(others, engine=solved.engine).value
    return float(solved.value(position) - left)


def _ban_costs(
    solved: Solved, groups: list[list[int]], uses: Floats, advance: Callable[[float], object]
) -> dict[int, float]:
    """How far his score falls without each group, by its first move.

    If he can do without several at once he can without each, so the unused are banned together.
    """
    contest, costs = solved.contest, dict[int, float]()
    ranked = sorted(groups, key=lambda group: uses[group].sum())
    unused = [group for group in ranked if uses[group].sum() < _UNUSED]
    waiting = [[group] for group in ranked[len(unused) :]]
    if unused:
        waiting.append(unused)
    while waiting:
        some = waiting.pop()
        banned = {move for group in some for move in group}
        # A ban lapses where it would leave him nothing, and then says nothing of a lesser one.
        lapses = any(len(turn.rows) > 1 and set(turn.rows) <= banned for turn in contest.turns)
        cost = inf
        if len(some) == 1 or not lapses:
            narrow = contest.without(Side.YOU, [contest.moves[Side.YOU][m] for m in banned])
            left = solve_contest(inherit(narrow, contest), solved.engine).score
            cost = beyond_tie(solved.score - left)
        if cost and len(some) > 1:
            waiting += [some[: len(some) // 2], some[len(some) // 2 :]]
        else:
            costs |= {group[0]: cost for group in some}
            advance(_BANS * len(some) / len(groups))
    return costs


def _usual_rival(survey: Survey, group: list[int], uses: Floats) -> Mix:
    """The most played of the moves that are there whenever this one is."""
    rivals = [move for move in survey.rivals(group[0]).tolist() if move not in group]
    moves = survey.contest.moves[Side.YOU]
    return {moves[max(rivals, key=lambda move: uses[move])]: 1.0} if rivals else {}
