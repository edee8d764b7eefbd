"""The estimates that refuse large work, against what the work takes."""

import gc
import json
import time
from typing import Any

from benchmarks.measuring import Ratio, python

_STOUT = "masque st 60 ht 60", "louie st 60 ht 60"
_CASES: list[tuple[str, str, dict[str, Any]]] = [
    ("masque st 200 ht 200", "louie st 200 ht 200", {"rules": {"turns": 12}}),
    ("masque st 150 ht 150", "louie st 150 ht 150", {}),
    (*_STOUT, {"rules": {"attack-accuracy": 0}}),
    (*_STOUT, {"rules": {"bank": "next-turn"}}),
    (*_STOUT, {"contest": "boxing"}),
    ("masque", "louie", {"rules": {"bank": "any-time"}}),
    ("masque", "louie", {"rules": {"bank": "next-turn", "turns": 30}}),
    ("masque", "louie", {"rules": {"ht-only": 3}}),
    ("hard 16 st 6 ht 5", "hard 15 st 7 ht 5", {"rules": {"ht-only": 3, "bank": "next-turn"}}),
    ("hard 30 st 30 ht 30", "hard 28 st 30 ht 30", {}),
    ("skill 3 str 15 dex 15 end 15", "skill 2 str 15 dex 15 end 15", {"contest": "traveller"}),
    ("hard 14 st 15 ht 15", "2x easy 12", {}),
    ("hard 14 st 20 ht 20", " then ".join(["easy 12"] * 6), {"rules": {"bank": "next-turn"}}),
]


def measure() -> list[Ratio]:
    """Each contest is run once, on one core and in a process of its own."""
    times, memories = [], []
    for number in range(len(_CASES)):
        run = python(f"from benchmarks.limits import report; report({number})", SIZEUP_CORES="1")
        took, seconds, size = json.loads(run.printed)
        times.append(seconds / took)
        memories.append(size / 2**20 / run.mebibytes)
    return [
        Ratio(
            f"Estimated {what}: the worst factor",
            max(max(shares), 1 / min(shares)),
            f"{min(shares):.2f} to {max(shares):.2f} of what {len(shares)} contests took",
        )
        for what, shares in (("time", times), ("memory", memories))
    ]


def report(number: int) -> None:
    """Print the seconds that one case's forecast takes, and its estimated seconds and bytes."""
    from payoffs import Game
    from solver.engine.limits import estimate, odds_seconds
    from solver.fights.open_fight import open_fight
    from solver.matrix.warm_up import compile_kernels

    you, foe, options = _CASES[number]
    compile_kernels()
    gc.collect()  # or the cost of loading may fall on a contest of a tenth of a second
    began = time.process_time()
    fight = open_fight(Game.of(**options), you, foe)
    fight.forecast(fight.start)
    took = time.process_time() - began
    size = fight.start.referee.size()
    guess = estimate(size)
    print([took, guess.seconds + odds_seconds(size), guess.bytes])
