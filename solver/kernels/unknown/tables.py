"""Several candidates' contests as YOU sees them, packed for the compiled kernels.

A position here is a board and a phase, as in one contest. The board is every candidate's own
board at once. The phase also says who still fits what was seen; those of them who have not ended
on the board are present. A slot is one candidate in one phase, and values are [board, slot].
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from payoffs.contest.contest import Bools, Floats
from solver.kernels.compiler import inlined
from solver.kernels.packed import NOBODY as NOBODY
from solver.kernels.packed import Longs, Unsigned

Shorts: TypeAlias = NDArray[np.int16]

WAYS = 4  # that the two rolls can go
YOU, FOE = range(2)
FITS, HEIGHT, WIDTH, SEES, FIRST_SLOT, LAST_SLOT, FIRST_COLUMN, FIRST_PLAY = range(8)
CANDIDATE, FIRST_CELL, FIRST_CHANCE = range(3)
EVENT, PHASE = range(2)
MIX, REPLY = 12, 4  # the most moves that are kept of a mix, and of the answer to one slip


class Joint(NamedTuple):
    """A set of candidates is an integer, with a bit for each."""

    after: Unsigned  # [board, event]: this board or a later one
    standing: Longs  # [board]: the set who have not ended
    phases: Longs  # [phase, FITS ... FIRST_PLAY]
    stages: Longs  # [stage]: the first and past the last of the phases that one set fits
    occurs: Bools  # [board, stage]: whether it can come up, with two or more present
    slots: Longs  # [slot, CANDIDATE ... FIRST_CHANCE]
    slot_of: Unsigned  # [phase, candidate]
    able: Longs  # [FIRST_COLUMN + column]: the set who may play it
    cells: Unsigned  # [FIRST_CELL + row * WIDTH + column]: his own cell
    steps: NDArray[np.uint16]  # [the same, way, EVENT or PHASE]
    chances: Floats  # [FIRST_CHANCE + cell, way]


class Play(NamedTuple):
    """YOU's strategy, as [board, FIRST_PLAY + place].

    A phase has MIX places, or REPLY for each column where YOU sees.
    """

    rows: Shorts
    chances: Floats


class FoePlay(NamedTuple):
    """Each candidate's mix, as [board, slot, place]. With the look, it answers YOU's one row."""

    columns: Shorts
    chances: NDArray[np.float32]


@inlined
def worth(joint: Joint, values: Floats, board: int, slot: int, place: int) -> float:
    """YOU's score against one candidate in the cell at `place`, which is row * WIDTH + column."""
    who = np.uint64(joint.slots[slot, CANDIDATE])
    at = np.uint64(joint.slots[slot, FIRST_CELL] + place)
    cell = np.uint64(joint.slots[slot, FIRST_CHANCE] + joint.cells[at])
    total = 0.0
    for way in range(WAYS):
        onward = joint.after[np.uint64(board), joint.steps[at, way, EVENT]]
        later = joint.slot_of[joint.steps[at, way, PHASE], who]
        total += joint.chances[cell, way] * values[onward, later]
    return total


@inlined
def step(joint: Joint, board: int, slot: int, place: int, way: int) -> tuple[float, int, int]:
    """The chance of one way for a cell to go, and the board and phase that it leads to."""
    at = joint.slots[slot, FIRST_CELL] + place
    chance = joint.chances[joint.slots[slot, FIRST_CHANCE] + joint.cells[at], way]
    onward = joint.after[board, joint.steps[at, way, EVENT]]
    return chance, int(np.int64(onward)), int(np.int64(joint.steps[at, way, PHASE]))


@inlined
def among(joint: Joint, slot: int, some: int) -> bool:
    """Whether a slot's candidate is in a set."""
    return bool(some >> joint.slots[slot, CANDIDATE] & 1)


@inlined
def may_play(joint: Joint, phase: int, slot: int, column: int) -> bool:
    """Whether a slot's candidate has this move."""
    return among(joint, slot, joint.able[joint.phases[phase, FIRST_COLUMN] + column])


@inlined
def places_of(joint: Joint, phase: int, column: int) -> tuple[int, int]:
    """Where in a `Play` YOU's mix against a column starts and ends."""
    first = joint.phases[phase, FIRST_PLAY]
    if joint.phases[phase, SEES] == YOU:
        return first + column * REPLY, first + (column + 1) * REPLY
    return first, first + MIX
