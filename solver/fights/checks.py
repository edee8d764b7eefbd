"""Check an answer by methods that did not make it: best responses, Nashpy, and real dice."""

import math
import random
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, TypedDict

import numpy as np

from payoffs.contest.contest import Contest, Ending, Floats, Move, Position, Side
from payoffs.contest.dice import thrown
from payoffs.system.referee import Referee
from payoffs.system.state import Played, State
from payoffs.text.errors import OptionName, SizeupError
from payoffs.text.spelling import counted
from solver.engine.backward_induction import Solved
from solver.engine.odds import standoffs
from solver.engine.response import exploitability
from solver.engine.strategy import Strategy
from solver.fights.advice import ways
from solver.fights.matchup import Matchup, odds_by_ending
from solver.matrix.zero_sum import to_nashpy
from solver.progress import progress

TOLERANCE = 1e-6
_FALSE_ALARM = 1e-5  # the chance that right odds fail the dice check
_MOST_FIGHTS = 20_000
_MOST_PLAYS = 120_000  # keeps the dice check to a few seconds when fights are long
_FIVE_MINUTES = 15_000_000  # plays
_OTHER_POSITIONS = 20  # that Nashpy solves too
_ROUNDING = 1e-9


class Check(TypedDict):
    """One check, and what it found."""

    name: str  # "strategy", "matrix", "odds"
    passed: bool
    found: str


class Checks(NamedTuple):
    """All the checks of an answer, and their figures. None is for one that was not made."""

    each: list[Check]
    simulated: float  # the mean score of fights with dice
    fights: int
    luck: float  # how far the dice may stray from the score
    gap: float
    exploitability: float | None = None
    nashpy_score: float | None = None
    nashpy_positions: int | None = None  # this one, and the likeliest that follow
    nashpy_difference: float | None = None  # the largest among them
    held: Sequence[float] = ()  # what each candidate's best response holds the advice to


def check_solution(matchup: Matchup, fights: int | None, seed: int, no_limit: bool) -> Checks:
    """Check the strategy, the matrices and the odds of a solved contest."""
    solved, contest = matchup.solved, matchup.contest
    strategies, odds = (solved.strategy(Side.YOU), solved.strategy(Side.FOE)), matchup.odds
    fights = fights_to_roll(fights, odds.visits.sum(), no_limit)

    here = ways(contest, contest.start)
    likeliest = np.argsort(-odds.visits, kind="stable")[:_OTHER_POSITIONS]
    others = [Position(*place) for place in np.transpose(odds.positions)[likeliest].tolist()]
    positions = dict.fromkeys([*(way.position for way in here), *others])
    second = {position: by_nashpy(solved, position) for position in positions}
    second_score = sum(way.chance * second[way.position] for way in here)
    difference = max(abs(score - solved.value(position)) for position, score in second.items())

    gain, allowed = exploitability(solved), luck(contest, odds_by_ending(odds), fights)
    simulated = simulate(matchup.referee, matchup.state, strategies, fights, seed, matchup.one_turn)
    each = [
        Check(
            name="strategy",
            passed=gain <= TOLERANCE,
            found=f"The best replies to it gain {small(gain)}; {TOLERANCE:f} is allowed.",
        ),
        Check(
            name="matrix",
            passed=difference <= TOLERANCE,
            found=f"Nashpy gives {second_score:.7f} here, and differs by {small(difference)} in"
            f" {counted(len(second), 'position')}.",
        ),
        dice_check(solved.score, simulated, fights, allowed),
    ]
    return Checks(
        each, simulated, fights, allowed, solved.gap, gain, second_score, len(second), difference
    )


def dice_check(score: float, simulated: float, fights: int, allowed: float) -> Check:
    """Whether fights with dice came as near to a score as luck allows."""
    found = (
        f"{counted(fights, 'fight')} with dice scored {simulated:.4f};"
        f" luck allows {allowed:.4f} either way."
    )
    return Check(name="odds", passed=abs(simulated - score) <= allowed, found=found)


def small(difference: float) -> str:
    """A difference that should be next to nothing, in figures."""
    return f"under {_ROUNDING:.9f}" if difference < _ROUNDING else f"{difference:.9f}"


def fights_to_roll(fights: int | None, plays: float, no_limit: bool) -> int:
    """As many as were asked for, or a few seconds' worth, if each takes so many `plays`."""
    if fights and fights > (most := int(_FIVE_MINUTES / plays)) and not no_limit:
        raise SizeupError(
            f"{fights:,} fights would take over five minutes."
            f" Roll {most:,} at most, or go on with ",
            OptionName("no_limit", True),
            ".",
        )
    return fights or max(100, min(_MOST_FIGHTS, int(_MOST_PLAYS / plays)))


def luck(contest: Contest, endings: Sequence[tuple[Ending, float]], fights: int) -> float:
    """How far a mean of fights may stray: Bernstein's bound, which holds for rare upsets too."""
    worths = np.array([ending.worth for ending in contest.endings])
    score = sum(chance * ending.worth for ending, chance in endings)
    variance = sum(chance * (ending.worth - score) ** 2 for ending, chance in endings)
    surprise = math.log(2 / _FALSE_ALARM) / fights
    return math.sqrt(2 * variance * surprise) + 2 * float(np.ptp(worths)) * surprise / 3 + TOLERANCE


def by_nashpy(solved: Solved, position: Position) -> float:
    """A position's value by Nashpy."""
    # With the look, the first mover picks among the one-line games that his moves leave.
    matrix, sees = solved.matrix(position), solved.contest.turns[position.phase].sees
    if sees is Side.YOU:
        return _value(matrix[:, [matrix.max(axis=0).argmin()]])
    if sees is Side.FOE:
        return _value(matrix[[matrix.min(axis=1).argmax()]])
    return _value(matrix)


def _value(matrix: Floats) -> float:
    # Nashpy's tolerances are absolute, so give it payoffs that span 0 to 1.
    rows, columns = to_nashpy((matrix - matrix.min()) / (np.ptp(matrix) or 1)).linear_program()
    return float((rows / rows.sum()) @ matrix @ (columns / columns.sum()))


class Player:
    """Draws the moves of a strategy."""

    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy
        self._known: dict[tuple[Position, Move], tuple[list[Move], list[float]]] = {}

    def pick(self, position: Position, seen: Move, rng: random.Random) -> Move:
        """`seen` is the other's move if he has the look, else None."""
        if (position, seen) not in self._known:
            strategy, contest = self._strategy, self._strategy.contest
            if seen is None:
                chances = strategy.mix(position)
            else:
                shown = contest.options(strategy.side.other, position.phase).index(seen)
                chances = strategy.reply(position, shown)
            options = contest.options(strategy.side, position.phase)
            moves = [move for move, chance in zip(options, chances, strict=True) if chance]
            self._known[position, seen] = moves, list(accumulate(chances[chances > 0].tolist()))
        moves, bounds = self._known[position, seen]
        return moves[bisect(bounds, rng.random(), hi=len(moves) - 1)]


def simulate(
    referee: Referee,
    start: State,
    strategies: tuple[Strategy, Strategy],
    fights: int,
    seed: int,
    one_turn: bool = False,
) -> float:
    """YOU's mean score over seeded fights. With `one_turn`, the tables are an exchange's."""
    rng, contest = random.Random(seed), strategies[0].contest
    dice, players = thrown(rng), [Player(strategy) for strategy in strategies]
    places: dict[tuple[int, ...], Position] = {}
    stuck = standoffs(contest, *strategies)

    def turn(state: State) -> Played:
        if (key := tuple(state.values())) not in places:
            places[key] = contest.start if one_turn else contest.locate(state)
        position = places[key]
        sees = contest.turns[position.phase].sees
        first = Side.YOU if sees is None else sees.other
        move = players[first].pick(position, None, rng)
        answer = players[first.other].pick(position, None if sees is None else move, rng)
        played = referee.play(state, (answer, move) if first else (move, answer), dice)
        return played._replace(ending=contest.endless) if position in stuck else played

    total = 0.0
    with progress("Rolling fights", fights) as advance:
        for _ in range(fights):
            played = turn(start)
            while played.ending is None and not one_turn:
                played = turn(played.state)
            total += played.margin if one_turn or not played.ending else played.ending.worth
            advance(1)
    return total / fights
