"""Which of YOU's moves to use, which to save for a moment, and which to forget, against one foe.

`judge` gives each verdict with its reasons. `usefulness` gives only whether a move has a use, and
is quick enough for a search.
"""

from collections.abc import Collection, Mapping, Sequence
from math import inf
from typing import Literal, NamedTuple, TypeAlias, TypedDict

import numpy as np

from payoffs.contest.contest import Bools, Floats, Move, Position, Side
from payoffs.positions.words import position_text
from solver.design.lab import score_with
from solver.design.survey import Survey
from solver.engine.backward_induction import Solved
from solver.engine.fast import needed_rows
from solver.engine.reach import likelihood
from solver.fights.advice import Mix, as_mix, beyond_tie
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


class MixPart(TypedDict):
    maneuver: str
    chance: float


class Against(TypedDict):
    """A move against one foe."""

    foe: str
    verdict: Kind
    use: float  # its share of such choices in best play
    dominated_in: float  # the share of the positions where he can play it
    ban_cost: float  # how far his score falls without it


class Judged(Against):
    """What a move is worth. Of several foes it has the kindest verdict, and the mean `use`."""

    maneuver: str
    name: str | None
    here: str  # how it is dominated in this position against the first foe: strict, weak or none
    by: list[MixPart]
    playable_here: bool
    instead: list[MixPart]  # for a dominated or redundant move
    when: dict[str, int | str] | None  # every gauge's reading at the moment to save it for
    when_text: str
    when_options: dict[str, int | str] | None  # that reach it; None if options alone cannot
    worth: float  # of having the move then
    same_as: list[str]  # other moves with the same payoffs everywhere
    needs: str | None  # what would unlock it
    forced: bool  # he never has anything to play in its place
    against: list[Against]


class Use(NamedTuple):
    """A verdict without its reasons."""

    useful: bool  # core or situational
    share: float  # of best play
    twins: tuple[Move, ...] = ()  # all the moves with just its payoffs, itself included


def unjudged(move: Move, needs: str | None = None) -> Judged:
    """A move with nothing known of it: as one that he cannot play."""
    return Judged(
        maneuver=str(move),
        name=None,
        verdict="locked",
        foe="",
        use=0.0,
        dominated_in=0.0,
        ban_cost=0.0,
        forced=False,
        instead=[],
        same_as=[],
        needs=needs,
        here="none",
        by=[],
        playable_here=False,
        when=None,
        when_text="",
        when_options=None,
        worth=0.0,
        against=[],
    )


def listed(mix: Mix) -> list[MixPart]:
    return [MixPart(maneuver=str(move), chance=chance) for move, chance in mix.items()]


def judge(
    survey: Survey, wanted: Collection[Move], threshold: float = THRESHOLD
) -> dict[Move, Judged]:
    """The verdict on each wanted move that he ever gets to play. Twins are judged as one."""
    moves, twins = survey.moves, survey.twins
    firsts = [first for first in twins if any(moves[move] in wanted for move in twins[first])]
    with progress("Judging maneuvers", 4) as advance:
        moments = {}
        if rare := [first for first in firsts if _use(survey, first) < CORE]:
            you, foe = map(survey.solved.strategy, Side)
            visits = likelihood(survey.contest, you, foe, most_cells=survey.cell_budget)
            moments = _moments(survey, rare, threshold, visits)
        advance(1)
        costs = _ban_costs(survey, firsts)
        advance(2)
        dominated_in = survey.dominated_shares(firsts)
        # A move that is ever missed cannot be dominated.
        beaten = survey.dominating_mixes([m for m in firsts if m not in moments and not costs[m]])
        advance(1)
    verdicts: dict[Move, Judged] = {}
    for move, first in {move: each for each in firsts for move in twins[each]}.items():
        verdicts[moves[move]] = own = unjudged(moves[move])
        own["verdict"], own["use"] = "core", _use(survey, first)
        own["dominated_in"], own["ban_cost"] = float(dominated_in[first]), costs[first]
        own["same_as"] = [str(moves[twin]) for twin in twins[first] if twin != move]
        alongside = survey.legal[survey.legal[:, first]].any(axis=0)
        own["forced"] = int(alongside.sum()) == len(twins[first])
        if first in beaten:
            own["verdict"], own["instead"] = "dominated", listed(as_mix(moves, beaten[first]))
        elif first in moments:
            own["verdict"], (position, own["worth"]) = "situational", moments[first]
            own["when"] = dict(survey.contest.shown(position))
            own["when_text"] = position_text(survey.contest, position)
        elif own["use"] < CORE:
            own["verdict"], own["instead"] = "redundant", listed(_usual_rival(survey, first))
    return verdicts


def usefulness(solved: Solved) -> dict[Move, Use]:
    """Whether `judge` would call each of YOU's moves core or situational."""
    survey = Survey(solved)
    moves, twins = survey.moves, survey.twins
    useful = set(_moments(survey, list(twins), THRESHOLD, survey.reached))
    # What is needed somewhere has a use, so few moves are left to check.
    core = [first for first in twins if _use(survey, first) >= CORE and first not in useful]
    useful |= set(core) - survey.dominating_mixes(core).keys()
    return {
        moves[move]: Use(first in useful, _use(survey, first), tuple(moves[m] for m in group))
        for first, group in twins.items()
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


def _use(survey: Survey, first: int) -> float:
    """The share of best play that goes to a move and its twins."""
    return min(1.0, float(survey.shares[survey.twins[first]].sum()))


def _moments(
    survey: Survey, wanted: list[int], threshold: float, weights: Floats | Bools
) -> dict[int, tuple[Position, float]]:
    """For each wanted move that is ever worth the threshold, such a position and the worth there.

    The position is the one of the greatest weight. `weights` is [board, phase].
    """
    solved, twins = survey.solved, survey.twins
    found: dict[int, tuple[Position, float]] = {}
    to_beat = np.full(len(survey.moves), np.inf)  # by move, the weight of its moment so far
    to_beat[wanted] = 0
    for phase, boards in survey.parts(survey.reached, whole=False):
        turn, weight = survey.contest.turns[phase], weights[boards, phase]
        firsts = np.isin(turn.rows, list(twins))
        rows = turn.rows[firsts]
        heavier = weight > to_beat[rows].min()
        if len(rows) < 2 or not heavier.any():
            continue
        boards, weight = boards[heavier], weight[heavier]
        # [board, row]: no other single move will do.
        missed = needed_rows(solved.contest, solved.flat, phase, boards, firsts, threshold)
        missed &= weight[:, None] > to_beat[rows]
        # Where best play does not use it, a mix of the others will.
        if turn.sees is None and len(asked := np.flatnonzero(missed.any(axis=1))):
            mixes = solved.strategy(Side.YOU).choices(phase, boards[asked]).mixes
            members = np.transpose([np.isin(turn.rows, twins[row]) for row in rows])
            missed[asked] &= mixes @ members > 0
        for row in np.flatnonzero(missed.any(axis=0)):
            move, places = int(rows[row]), np.flatnonzero(missed[:, row])
            for place in places[np.argsort(-1.0 * weight[places], kind="stable")]:
                position = Position(int(boards[place]), phase)
                if (worth := _worth(solved, position, twins[move])) >= threshold:
                    found[move], to_beat[move] = (position, worth), weight[place]
                    break
    return found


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


def _ban_costs(survey: Survey, firsts: list[int]) -> dict[int, float]:
    """How far his score falls without each move and its twins.

    If he can do without several at once he can without each, so the unused are banned together.
    """
    solved, costs = survey.solved, dict[int, float]()
    unused = [first for first in firsts if _use(survey, first) < _UNUSED]
    waiting = [[first] for first in firsts if first not in unused]
    if unused:
        waiting.append(sorted(unused, key=lambda first: _use(survey, first)))
    while waiting:
        some = waiting.pop()
        banned = {move for first in some for move in survey.twins[first]}
        # A ban lapses where it would leave him nothing, and then says nothing of a lesser one.
        lapses = any(len(t.rows) > 1 and set(t.rows) <= banned for t in survey.contest.turns)
        cost = inf
        if len(some) == 1 or not lapses:
            left = {move for n, move in enumerate(survey.moves) if n not in banned}
            cost = beyond_tie(solved.score - score_with(solved, Side.YOU, left))
        if cost and len(some) > 1:
            waiting += [some[: len(some) // 2], some[len(some) // 2 :]]
        else:
            costs |= dict.fromkeys(some, cost)
    return costs


def _usual_rival(survey: Survey, first: int) -> Mix:
    """The most played of the moves that are there whenever this one is."""
    rivals = [move for move in survey.rivals(first).tolist() if move not in survey.twins[first]]
    return {survey.moves[max(rivals, key=lambda move: survey.shares[move])]: 1.0} if rivals else {}
