"""Two classic games, written on `build_contest`, against OpenSpiel's `value_iteration`.

Both times run from the rules to the value of every position, and those values are compared.
"""

import re
import time
from collections.abc import Callable
from timeit import repeat
from typing import NamedTuple

import numpy as np
import pyspiel
from open_spiel.python.algorithms.value_iteration import value_iteration

from benchmarks.measuring import Ratio
from payoffs import Choice, Ending, build_contest
from payoffs.contest.contest import Contest
from solver.engine.backward_induction import solve_contest
from solver.matrix.warm_up import compile_kernels

COINS, SIZE = 8, 3  # the wrestler has SIZE spaces on each side of the middle
CARDS = 4
_BY_SIGN = {1: Ending(1, "win"), 0: Ending(0, "draw"), -1: Ending(-1, "loss")}
_AGREEMENT = 1e-6
_ROUNDS = 20  # of ours, of which the best counts

Key = tuple[int, ...]
"""A position, as the readings of its gauges: the board's, then the phase's."""


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def oshi_zumo() -> Contest:
    """Both bid at least a coin, and pay it. The higher bid pushes the wrestler a space.

    It is won by pushing him off the far edge, or having him on the far side when the coins run out.
    """

    def choice(purses):
        return Choice(*(range(1, coins + 1) or [0] for coins in purses))

    def outcomes(purses, yours, his):
        left = purses[0] - yours, purses[1] - his
        spent = left == (0, 0)
        return [(1, (_sign(yours - his), spent), purses if spent else left)]

    def after(board, event):
        (turn, place), (push, spent) = board, event
        if spent or abs(place + push) > SIZE or turn + 1 == COINS:
            return _BY_SIGN[_sign(place + push)]
        return turn + 1, place + push

    return build_contest(
        board=(0, 0),
        phase=(COINS, COINS),
        choice=choice,
        outcomes=outcomes,
        after=after,
        board_gauges={"place": lambda board: board[1]},
        phase_gauges={"yours": lambda purses: purses[0], "his": lambda purses: purses[1]},
    )


def _oshi_zumo_key(state: str) -> Key | None:
    """The position that OpenSpiel writes as `Coins: 8 8, Field: #...W...#`; None if it is over."""
    yours, his = _numbers(state)
    place = state.partition("Field: ")[2].index("W") - SIZE - 1
    return (place, yours, his) if abs(place) <= SIZE and yours + his else None


def goofspiel() -> Contest:
    """Prizes are turned up in descending order, and each goes to the higher of two cards bid."""

    def outcomes(hands, yours, his):
        prize = len(hands[0])
        left = hands[0] - {yours}, hands[1] - {his}
        return [(1, prize * _sign(yours - his), left if prize > 1 else hands)]

    def after(board, gain):
        turn, lead = board[0] + 1, board[1] + gain
        return (turn, lead) if turn < CARDS else _BY_SIGN[_sign(lead)]

    hand = frozenset(range(1, CARDS + 1))
    return build_contest(
        board=(0, 0),
        phase=(hand, hand),
        choice=lambda hands: Choice(sorted(hands[0]), sorted(hands[1])),
        outcomes=outcomes,
        after=after,
        board_gauges={"lead": lambda board: board[1]},
        phase_gauges={"yours": lambda hands: _bits(hands[0]), "his": lambda hands: _bits(hands[1])},
    )


def _goofspiel_key(state: str) -> Key | None:
    """The position that OpenSpiel writes as both hands, the prizes and the points."""
    yours, his, _, points = (_numbers(line.partition(":")[2]) for line in state.splitlines())
    return (points[0] - points[1], _bits(yours), _bits(his)) if yours else None


def _bits(cards) -> int:
    return sum(1 << card for card in cards)


def _numbers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", text)]


class _Game(NamedTuple):
    title: str
    ours: Callable[[], Contest]
    theirs: str
    key: Callable[[str], Key | None]


_GAMES = (
    _Game(
        f"Oshi-Zumo, {COINS} coins",
        oshi_zumo,
        f"oshi_zumo(coins={COINS},size={SIZE},min_bid=1)",
        _oshi_zumo_key,
    ),
    _Game(
        f"Goofspiel, {CARDS} cards",
        goofspiel,
        f"goofspiel(num_cards={CARDS},points_order=descending)",
        _goofspiel_key,
    ),
)


def measure() -> list[Ratio]:
    compile_kernels()
    return [_against_open_spiel(game) for game in _GAMES]


def _against_open_spiel(game: _Game) -> Ratio:
    began = time.process_time()
    values = value_iteration(pyspiel.load_game(game.theirs), depth_limit=-1, threshold=_AGREEMENT)
    theirs = time.process_time() - began
    ours = _seconds(lambda: solve_contest(game.ours()))
    building = _seconds(game.ours)
    laid_out = game.ours()  # the layout of its positions is kept from one solve to the next
    solving = _seconds(lambda: solve_contest(laid_out))

    own = _values(game.ours())  # it has Goofspiel's last, forced turn too, which OpenSpiel skips
    keyed = [(key, value) for state, value in values.items() if (key := game.key(state))]
    apart = max(abs(value - each) for key, value in keyed for each in own[key])
    if apart > _AGREEMENT:
        raise RuntimeError(f"{game.title}: the values differ by {apart}.")
    detail = (
        f"{ours * 1e3:.1f} ms ({building / ours:.0%} building, {solving / ours:.0%} solving)"
        f" against {theirs:.1f} s; {len(keyed):,} positions agree to {apart:.0e}"
    )
    return Ratio(f"{game.title}: speed over `value_iteration`", theirs / ours, detail)


def _seconds(work: Callable[[], object]) -> float:
    return min(repeat(work, timer=time.process_time, number=1, repeat=_ROUNDS))


def _values(contest: Contest) -> dict[Key, list[float]]:
    """The value of every position. One may come up in several turns, and so have several."""
    values, found = solve_contest(contest).values, {}
    for board, phase in np.argwhere(~np.isnan(values)):
        readings = [gauge.readings[board] for gauge in contest.board_gauges.values()]
        readings += [gauge.readings[phase] for gauge in contest.phase_gauges.values()]
        found.setdefault(tuple(map(int, readings)), []).append(values[board, phase])
    return found
