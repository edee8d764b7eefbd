"""Roll a mix on d6s: one die where that is near enough, else two read as tens and ones."""

import random
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from payoffs.contest.contest import Move
from solver.fights.advice import Mix

DICE = {
    "d6": [str(face) for face in range(1, 7)],
    "d66": [f"{tens}{ones}" for tens in range(1, 7) for ones in range(1, 7)],
}
_NEAR_ENOUGH = 0.03


class Rolling(NamedTuple):
    die: str  # a key of DICE
    counts: dict[Move, int]  # how many faces each move has

    @property
    def ranges(self) -> dict[Move, str]:
        """The faces of each move, such as `1-4` or `11-44`."""
        faces, first, ranges = DICE[self.die], 0, {}
        for move, count in self.counts.items():
            ends = dict.fromkeys([faces[first], faces[first + count - 1]])
            ranges[move], first = "-".join(ends), first + count
        return ranges


def rolling(mix: Mapping[Any, float]) -> Rolling:
    """The die for a mix, and each move's faces. One too rare for a face of a d66 is left out."""
    chances = list(mix.values())
    sixths = apportion(chances, 6)
    near = all(n and abs(n / 6 - c) <= _NEAR_ENOUGH for n, c in zip(sixths, chances, strict=True))
    die, counts = ("d6", sixths) if near else ("d66", apportion(chances, 36))
    return Rolling(die, {move: count for move, count in zip(mix, counts, strict=True) if count})


def draw(mix: Mix, luck: random.Random) -> Move:
    """One move of a mix, picked by chance."""
    return luck.choices(list(mix), list(mix.values()))[0]


def apportion(chances: Sequence[float], faces: int) -> list[int]:
    """Share out the faces by largest remainder."""
    counts = [int(chance * faces + 1e-9) for chance in chances]
    owed = sorted(range(len(counts)), key=lambda n: counts[n] - chances[n] * faces)
    for n in owed[: faces - sum(counts)]:
        counts[n] += 1
    return counts
