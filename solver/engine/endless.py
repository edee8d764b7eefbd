"""Solve a contest that could go on for ever, and prove the answer.

Iteration gives no error bound here. So play is taken from a contest in which a stall ends now and
then, and each side's exact best response, in the real contest, says what that play is sure of.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Contest, Floats, Side
from payoffs.text.errors import OptionName, SizeupError
from solver.engine.arrays import Indices
from solver.engine.fast import respond_quickly
from solver.engine.order import scale, tie, too_near_a_stall
from solver.engine.play import PerfectPair, best_play
from solver.engine.reference import Induction
from solver.engine.slots import slots
from solver.engine.stalls import discounted, with_progress
from solver.engine.strategy import Choices, Strategy
from solver.matrix.zero_sum import Engine

_LEAKS = (2.0**-30, 2.0**-36, 2.0**-23, 2.0**-12)  # tried until the bounds meet
_MEET = 1e-6  # for each unit of worth


class Proof(NamedTuple):
    """Each side's play, and by slot the score that it makes sure of."""

    strategies: tuple[Strategy, Strategy]
    floor: Floats
    ceiling: Floats

    def check(self, slot: Indices) -> None:
        """Refuse to give one number for a position where the bounds do not meet."""
        floor, ceiling = float(self.floor[slot]), float(self.ceiling[slot])
        if not abs(ceiling - floor) <= _MEET * scale(self.strategies[0].contest):
            raise SizeupError(
                "this contest could go on for ever, and all that can be proved is a score from"
                f" {floor:.7f} to {ceiling:.7f}. For an exact one, give it a limit, such as ",
                OptionName("rules", {"turns": 30}),
                ".",
            )


def solve_endless(
    contest: Contest, engine: Engine, solve: Callable[[Contest], Induction]
) -> tuple[Induction, Proof]:
    """The values, and the play that proves them. It is refused if the start's bounds stay apart."""
    where, tried = slots(contest), []
    start = where.of(*contest.start)
    for leak in _LEAKS:
        with suppress(SizeupError):
            near, values = solve(discounted(contest, leak)), where.blank()
            values[: where.count] = near.values[: where.count] + contest.endless.worth
            proof = _prove(contest, values, engine)
            found = Induction(np.minimum(np.maximum(values, proof.floor), proof.ceiling), near.gap)
            tried.append((abs(proof.ceiling[start] - proof.floor[start]), found, proof))
            proof.check(start)
            break
    if not tried:
        raise too_near_a_stall()
    _, found, proof = min(tried, key=lambda each: each[0])
    proof.check(start)
    return found, proof


def _prove(contest: Contest, values: Floats, engine: Engine) -> Proof:
    """Take each side's play from rough values, and find what it is really sure of."""

    def choose(side: Side, phase: int, _: Indices, payoffs: Floats) -> Choices:
        return best_play(contest.turns[phase].sees, payoffs, tie(contest), engine)[side]

    pair = PerfectPair(contest, values, engine)
    you, foe = (with_progress(pair.strategy(s), values, partial(choose, s)) for s in Side)
    return Proof((you, foe), *respond_quickly(contest, (you, foe), engine))
