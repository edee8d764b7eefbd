"""Where a choice that hardly matters now will come to matter."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Move, Position, Side
from solver.engine.backward_induction import Solved
from solver.engine.odds import Odds

SLIGHT = 0.00005
"""A cost under this reads "<0.01%"."""
_FELT = 0.001  # the least cost that is worth pointing to
_LIKELIEST = 200  # positions that are looked at


class Stake(NamedTuple):
    position: Position
    move: Move
    cost: float


def next_stake(solved: Solved, odds: Odds, moves: Collection[Move]) -> Stake | None:
    """Of the positions that perfect play meets most, where one of the moves loses most, weighed
    by how often it comes up."""
    likeliest = np.argsort(-odds.visits, kind="stable")[:_LIKELIEST]
    boards, phases = (np.asarray(part)[likeliest] for part in odds.positions)
    contest, found, most = solved.contest, None, 0.0
    for phase in np.unique(phases).tolist():
        options = contest.options(Side.YOU, phase)
        if not (rows := [n for n, move in enumerate(options) if move in moves]):
            continue
        here = boards[phases == phase]
        matrices = solved.matrices(phase, here)
        if contest.turns[phase].sees is Side.FOE:
            scores = matrices.min(axis=2)
        else:
            his = solved.strategy(Side.FOE).choices(phase, here).mixes
            scores = np.einsum("brc,bc->br", matrices, his)
        costs = scores.max(axis=1, keepdims=True) - scores[:, rows]
        losses = np.where(costs >= _FELT, costs, 0) * odds.visits[likeliest][phases == phase, None]
        board, row = np.unravel_index(losses.argmax(), losses.shape)
        if losses[board, row] > most:
            most = losses[board, row]
            found = Stake(
                Position(int(here[board]), phase), options[rows[row]], float(costs[board, row])
            )
    return found
