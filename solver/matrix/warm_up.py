"""Compile ahead of time, so that no ordinary question has to wait for it."""

from typing import cast

import numpy as np

from solver.kernels.backward_induction import room, solve_boards
from solver.kernels.best_response import FixedPlay, respond, response_room
from solver.kernels.compiler import Kernel, mode
from solver.kernels.double_oracle import solve_dense
from solver.kernels.levels import find_levels
from solver.kernels.packed import FIRST_MOVE, Packed, Pool
from solver.kernels.perfect_play import Onward, PhasesAsked, choose, fill, play_room
from solver.kernels.tie_rule import solve_stack, tie_room


def compile_kernels() -> None:
    """Compile the kernels that an exact fight or a matrix needs, and use machine code from now on.

    Others, such as those for an unknown foe, are still compiled when first needed.
    """
    # Only the types of these arguments matter.
    floats, matrix = np.ones(2), np.ones((2, 2))
    longs, unsigned = np.ones(2, np.int64), np.ones(2, np.uint32)
    tables, ties = _any_tables(), tie_room(2)
    asked, play = PhasesAsked(longs, unsigned, unsigned, 0.0), FixedPlay(0, floats, longs, 0)
    onward = Onward(unsigned, unsigned, unsigned, longs, longs)
    examples = {
        find_levels: (np.ones((2, 2), np.int32), longs),
        solve_boards: (longs, tables, floats, room(tables)),
        choose: (longs, asked, tables, floats, matrix, tables.steps, play_room(tables)),
        fill: (matrix, longs, onward, tables, floats, matrix),
        respond: (longs, play, tables, floats, response_room(tables, 2)),
        solve_dense: (matrix, 2, 2, ties.work),
        solve_stack: (matrix[None], matrix, tuple(ties.work), ties.merits, ties.tilted),
    }
    for kernel, example in examples.items():
        cast(Kernel, kernel).load(*example)
    mode.machine_code = True


def _any_tables() -> Packed:
    """Tables of the right types, which stand for no contest."""
    line, grid = np.ones(2, np.uint32), np.ones((2, 2), np.uint32)
    longs = np.ones((2, 3), np.int64)
    return Packed(
        pool=Pool(line, np.ones(2), line, line),
        after=grid,
        homes=grid,
        columns=line,
        cells=line,
        phases=np.ones((2, FIRST_MOVE + 1), np.int64),
        parts=longs,
        steps=longs,
        step_of=longs[0],
        runs=longs,
        allowed=0.0,
        steps_on_board=0.0,
        endless=0.0,
    )
