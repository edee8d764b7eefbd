"""Go through the boards on several threads, with the very same digits as on one.

A stage needs only its own later boards, and the stages before it. So the stages are cut into bands,
and each band follows the one before it through the boards, a batch behind.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from solver.cores import cores, in_threads
from solver.kernels.packed import Longs
from solver.kernels.unknown.program import WORK, Program, program
from solver.kernels.unknown.tables import FIRST_SLOT, HEIGHT, LAST_SLOT, WIDTH, Joint
from solver.progress import progress

_BATCH = 8  # boards
_MOST_BANDS = 8


class Band(NamedTuple):
    """Some neighbouring stages, and the room to solve their turns in."""

    stages: Longs
    phases: range
    lp: Program


class Crew:
    """The bands of one fight, and a count of the work that they have done."""

    def __init__(self, joint: Joint) -> None:
        self._boards, self._charged = len(joint.after), 0
        phases = joint.phases
        columns = (phases[:, LAST_SLOT] - phases[:, FIRST_SLOT]) * phases[:, WIDTH]
        by_stage = joint.occurs.sum(axis=0) * np.add.reduceat(columns, joint.stages[:, 0])
        self.columns = int(by_stage.sum())  # of every candidate, at every position that occurs

        count = 1 if cores() == 1 else min(2 * cores(), _MOST_BANDS)
        cuts = np.cumsum(by_stage).searchsorted(self.columns * np.arange(1, count) / count, "right")
        size = joint.slot_of.shape[1], *phases[:, [HEIGHT, WIDTH]].max(axis=0)
        self.bands = [
            Band(
                np.arange(first, end, dtype=np.int64),
                range(joint.stages[first, 0], joint.stages[end - 1, 1]),
                program(*size),
            )
            for first, end in pairwise(sorted({0, *cuts.tolist(), len(by_stage)}))
        ]

    @property
    def work(self) -> int:
        """About how many payoffs have been worked out. Unlike time, it is the same everywhere."""
        return self._charged + sum(int(band.lp.counts[WORK]) for band in self.bands)

    def charge(self, work: int) -> None:
        """Count work that the programs do not count themselves."""
        self._charged += work

    def sweep(self, label: str, do: Callable[[Band, Longs], None]) -> None:
        """Call `do` for each band and each batch of boards, from the last board to the first."""
        backwards = np.arange(self._boards - 1, -1, -1, dtype=np.int64)
        batches = np.split(backwards, range(_BATCH, self._boards, _BATCH))
        steps = len(batches) + len(self.bands) - 1
        with progress(label, steps) as advance:
            for step in range(steps):
                due = [
                    (band, batches[step - behind])
                    for behind, band in enumerate(self.bands)
                    if 0 <= step - behind < len(batches)
                ]
                in_threads(lambda job: do(*job), due[::-1])  # the largest sets take longest
                advance(1)
