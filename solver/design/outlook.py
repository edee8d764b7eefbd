"""Judge many changes with one solve: what each new move would be worth, played once, as things are.

It only proposes. The foe does not yet fear the move, and only some positions are looked at.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats, Move, Side
from payoffs.system.design import Revision
from payoffs.system.referee import Referee
from solver.design.lab import Lab
from solver.design.usefulness import Use
from solver.design.verdicts.verdict import THRESHOLD
from solver.engine.backward_induction import Solved
from solver.engine.reach import reachable

_CELLS = 4_000_000  # that are kept, for each foe
_MARGIN = 2 * THRESHOLD  # a move's worth shrinks once the foe allows for it


class _Phase(NamedTuple):
    rows: dict[Move, int]
    matrices: Floats
    sees: Side | None


class Outlook:
    def __init__(
        self,
        lab: Lab,
        referees: Sequence[Referee],
        uses: Mapping[Move, Use],
        changes: Sequence[Revision],
    ) -> None:
        """`uses` has the moves that he can play now."""
        wide = (lab.design.editor.trial(referee, changes) for referee in referees)
        self._phases = [phase for referee in wide for phase in _phases(lab, referee, uses)]
        self._playing = {use.twins[0] for use in uses.values()}
        self._useful = {move for move in self._playing if uses[move].useful}
        self._useful &= {
            move for move, worth in self._worths(self._playing).items() if worth >= THRESHOLD
        }

    def takes(self, old: Move, new: Move) -> bool:
        """Whether the new move has a use and leaves the others theirs. If so, it is kept."""
        playing = self._playing - {old} | {new}
        if self._worths(playing, new).get(new, 0) < _MARGIN:
            return False
        worths = self._worths(playing)
        if any(worths.get(move, 0) < THRESHOLD for move in self._useful):
            return False
        self._playing, self._useful = playing, self._useful | {new}
        return True

    def _worths(self, playing: set[Move], only: Move = None) -> dict[Move, float]:
        """The most that going without each move costs. `only` skips the phases that lack one."""
        found: dict[Move, float] = {}
        for rows, matrices, sees in self._phases:
            moves = [move for move in rows if move in playing]
            if len(moves) > 1 and (only is None or only in rows):
                floor, without = _floors_without(matrices[:, [rows[move] for move in moves]], sees)
                for move, worth in zip(moves, (floor[:, None] - without).max(axis=0), strict=True):
                    found[move] = max(found.get(move, 0), worth)
        return found


def _phases(lab: Lab, wide: Referee, uses: Mapping[Move, Use]) -> list[_Phase]:
    contest = wide.contest()
    new = {move for move in contest.moves[Side.YOU] if move not in uses}
    now = lab.solve(contest.narrowed(Side.YOU, lambda move, _: move not in new))
    solved, reached = Solved(contest, now.values, now.gap, now.engine), reachable(now.contest)
    asked = [n for n, turn in enumerate(contest.turns) if turn.asks[0] and reached[:, n].any()]
    most = max(1, _CELLS // sum(contest.turns[phase].cells.size for phase in asked))
    alike: dict[tuple[bytes, bytes, Side | None], list[tuple[int, Floats]]] = {}
    for phase in asked:
        turn, boards = contest.turns[phase], np.flatnonzero(reached[:, phase])
        boards = np.sort(np.random.default_rng(phase).permutation(boards)[:most])
        matrices = solved.matrices(phase, boards)
        if turn.sees is not Side.YOU:
            matrices = matrices.min(axis=2, keepdims=True)
        key = turn.rows.tobytes(), turn.columns.tobytes(), turn.sees
        alike.setdefault(key, []).append((phase, matrices))
    return [
        _Phase(
            {move: row for row, move in enumerate(contest.options(Side.YOU, some[0][0]))},
            np.concatenate([matrices for _, matrices in some]),
            sees,
        )
        for (_, _, sees), some in alike.items()
    ]


def _floors_without(matrices: Floats, sees: Side | None) -> tuple[Floats, Floats]:
    """What YOU makes sure of without mixing: [board], and [board, row] with that row barred."""
    options = matrices if sees is Side.YOU else matrices.min(axis=2, keepdims=True)
    second, best = np.moveaxis(np.partition(options, -2, axis=1)[:, -2:], 1, 0)
    left = np.where(options == best[:, None], second[:, None], best[:, None])
    return best.min(axis=1), left.min(axis=2)
