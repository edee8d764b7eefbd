"""Whole contests, with tables built afresh: against the reference engine, and as they grow."""

import tracemalloc
from functools import partial
from time import process_time
from timeit import repeat

from benchmarks.measuring import Ratio
from payoffs import Fighter, Rules, fight
from solver.engine.backward_induction import Engine, Solved, solve_contest
from solver.matrix.warm_up import compile_kernels

_MASQUE, _LOUIE = "hard 13", "easy 16"
_ROUNDS = 7  # for the compiled engine, of which the best counts


def measure() -> list[Ratio]:
    compile_kernels()
    _solve("hard 13 st 3 ht 3", "easy 16 st 3 ht 3", Rules(attack_accuracy=0), "highs")  # SciPy
    return [
        _against_highs("`bank=next-turn`", Rules(bank="next-turn")),
        _against_highs("`defense-absorbs=1`", Rules(defense_absorbs=1)),
        _turtling(2),
        _turtling(3),
        *_ten_times_the_boards("as written", Rules()),
        *_ten_times_the_boards("banked", Rules(bank="next-turn")),
    ]


def _against_highs(name: str, rules: Rules) -> Ratio:
    quick, reference = _seconds(_MASQUE, _LOUIE, rules), _seconds(_MASQUE, _LOUIE, rules, "highs")
    detail = f"{quick * 1e3:.1f} ms against {reference:.2f} s"
    return Ratio(f"{name}: speed over `--engine highs`", reference / quick, detail)


def _turtling(weight: int) -> Ratio:
    """A fight in which both can hide behind their defense, and value iteration would crawl."""
    slow, usual = (_seconds("hard 12", "hard 13", Rules(defense_weight=w)) for w in (weight, 1))
    detail = f"{slow * 1e3:.1f} ms against {usual * 1e3:.1f} ms"
    return Ratio(f"Turtling, `defense-weight={weight}`: time over weight 1", slow / usual, detail)


def _ten_times_the_boards(name: str, rules: Rules) -> list[Ratio]:
    """59 x 61 boards against 19 x 19."""
    fights = (_MASQUE, _LOUIE), (f"{_MASQUE} st 30 ht 30", f"{_LOUIE} st 31 ht 31")
    times = [_seconds(*fighters, rules) * 1e3 for fighters in fights]
    memory = [_peak_bytes(*fighters, rules) / 2**20 for fighters in fights]
    return [
        Ratio(f"Ten times the boards, {name}: {what}", big / small, f"{big:.1f} {unit}")
        for what, unit, (small, big) in (("time", "ms", times), ("memory", "MiB", memory))
    ]


def _solve(you: str, foe: str, rules: Rules, engine: Engine = "fast") -> Solved:
    return solve_contest(fight(Fighter.parse(you), Fighter.parse(foe), rules), engine)


def _seconds(you: str, foe: str, rules: Rules, engine: Engine = "fast") -> float:
    rounds = _ROUNDS if engine == "fast" else 1
    return min(
        repeat(
            partial(_solve, you, foe, rules, engine), timer=process_time, number=1, repeat=rounds
        )
    )


def _peak_bytes(you: str, foe: str, rules: Rules) -> int:
    tracemalloc.start()
    _solve(you, foe, rules)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak
