"""Compiled: whole matrices, and perfect play on those where one side sees."""

import numpy as np

from payoffs.contest import Contest, Floats, Side
from solver.engine.arrays import Indices
from solver.engine.links import worths
from solver.engine.strategy import Choices
from solver.engine.tables import Unsigned, pack
from solver.matrix.compiled import compiled, inlined
from solver.matrix.workspace import COLUMNS


def quick_matrices(contest: Contest, values: Floats, phase: int, boards: Indices) -> Floats:
    tables, cells = pack(contest), contest.turns[phase].cells
    found = np.empty((len(boards), *cells.shape))
    _fill(
        found,
        cells.astype(np.uint32, order="C"),
        tables.after[boards],
        np.require(values, np.float64, ["C", "W"]),
        worths(contest),
        *tables.pool,
    )
    return found


def quick_play_in_turn(seer: Side, payoffs: Floats, tie: float) -> tuple[Choices, ...]:
    """As `picking.play_in_turn`."""
    count, height, width = payoffs.shape
    you = Choices.blind(np.zeros((count, height)), width)
    foe = Choices.blind(np.zeros((count, width)), height)
    sees, leads = (foe, you) if seer else (you, foe)
    room = np.empty((4, max(height, width)))
    _play_in_turn(payoffs, int(seer), tie, leads.mixes, sees.mixes, sees.replies, room)
    return you, foe


@compiled
def _fill(
    found: Floats,
    cells: Unsigned,
    after: Unsigned,
    values: Floats,
    endings: Floats,
    starts: Unsigned,
    chance: Floats,
    event: Unsigned,
    phase: Unsigned,
) -> None:
    boards = np.uint32(len(values))
    for board in range(len(found)):
        for i in range(cells.shape[0]):
            for j in range(cells.shape[1]):
                total = 0.0
                for outcome in range(starts[cells[i, j]], starts[cells[i, j] + np.uint32(1)]):
                    onward = after[board, event[outcome]]
                    worth = (
                        values[onward, phase[outcome]]
                        if onward < boards
                        else endings[onward - boards]
                    )
                    total += chance[outcome] * worth
                found[board, i, j] = total


@compiled
def _play_in_turn(
    payoffs: Floats,
    seer: int,
    tie: float,
    leads: Floats,
    sees: Floats,
    replies: Indices,
    room: Floats,
) -> None:
    moves, options = leads.shape[1], sees.shape[1]
    share = 1 / moves
    gains, means, worst, lead_means = room[0], room[1], room[2], room[3]
    for board in range(len(payoffs)):
        matrix = payoffs[board]
        for option in range(options):
            means[option] = 0.0
        for move in range(moves):
            total = 0.0
            for option in range(options):
                gain = -matrix[move, option] if seer == COLUMNS else matrix[option, move]
                means[option] += gain * share
                total += gain
            lead_means[move] = -total / options
        for move in range(moves):
            for option in range(options):
                gains[option] = -matrix[move, option] if seer == COLUMNS else matrix[option, move]
            replies[board, move], top = _best(gains, means, options, tie)
            worst[move] = -top
        lead, _ = _best(worst, lead_means, moves, tie)
        leads[board, lead] = sees[board, replies[board, lead]] = 1.0


@inlined
def _best(merits: Floats, means: Floats, count: int, tie: float) -> tuple[int, float]:
    """The best by merit, then by mean, then the earliest; and the top merit."""
    top = top_mean = -np.inf
    for k in range(count):
        top = merits[k] if merits[k] > top else top
    for k in range(count):
        if merits[k] >= top - tie and means[k] > top_mean:
            top_mean = means[k]
    for k in range(count):
        if merits[k] >= top - tie and means[k] >= top_mean - tie:
            break
    return k, top
