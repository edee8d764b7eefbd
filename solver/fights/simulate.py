"""Follow strategies with real dice, through the referee rather than the tables."""

import random
from bisect import bisect
from itertools import accumulate

from payoffs.contest.contest import Move, Position, Side
from payoffs.contest.dice import thrown
from payoffs.system.referee import Referee
from payoffs.system.state import Played, State
from solver.engine.odds import standoffs
from solver.engine.strategy import Strategy
from solver.progress import progress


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
            places[key] = contest.start if one_turn else referee.locate(contest, state)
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
