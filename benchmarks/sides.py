"""How far the estimate of a brawl can be trusted. Run: python -m benchmarks.sides [--help]

Every brawl is drawn at random, and is open: neither side scores under 5%.
"""

import argparse
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tabulate import tabulate

from payoffs import Campaign, Game, Side
from payoffs.contest.dice import thrown
from solver.fights.dice_ranges import draw
from solver.fights.open_fight import Effort, open_fight
from solver.fights.search.estimate import Estimate, Search

Row = tuple[str, str]  # what was measured, and what was found

_EFFECTS = Campaign("""
[effects.stun]
cost = 1
stagger = 2
[effects.throw]
cost = 1
riposte = 2
""")
_RULES: dict[str, dict[str, object]] = {
    "written": {},
    "armed": {},
    "repaired": {"bank": "next-turn", "defense-absorbs": 1},
    "no-aim": {"attack-accuracy": 0},
    "effects": {},
    "waves": {"rest": 2},
}
_SMALL = [(1, 2), (2, 2), (1, 3), (2, 2), (2, 3)]
_STATS = ["armor", "weapon", "skill", "st"]
_OPEN = 0.05
_SCREEN = 0.004  # of the usual budget, to tell whether a brawl is worth measuring


class Fighter(NamedTuple):
    art: str
    skill: int
    st: int
    ht: int
    weapon: int
    armor: int

    def __str__(self) -> str:
        return "{} {} st {} ht {} weapon {} armor {}".format(*self)


class Brawl(NamedTuple):
    kind: str  # a key of _RULES
    you: str
    foe: str

    @property
    def game(self) -> Game:
        return Game.of(_EFFECTS if self.kind == "effects" else None, rules=_RULES[self.kind])

    def search(self, share: float = 1.0, seed: int = 0) -> Estimate:
        """The estimate with a share of the usual budget."""
        referee = self.game.referee(self.you, self.foe)
        search = Search(referee, referee.state(), seed)
        return search.estimate(search.budget(None).part(share))

    def is_open(self) -> bool:
        return 3 * _OPEN < self.search(_SCREEN).score < 1 - 3 * _OPEN


def _fighters(rng: random.Random, count: int, size: int, arts: str, armed: bool) -> list[Fighter]:
    def fighter() -> Fighter:
        st, ht = (size + rng.randint(-1, 1) for _ in range(2))
        gear = (rng.randint(1, 4), rng.randint(0, 2)) if armed else (0, 0)
        return Fighter(rng.choice(arts.split()), rng.randint(10, 14), st, ht, *gear)

    return [fighter() for _ in range(count)]


def _together(fighters: Sequence[Fighter]) -> str:
    return " and ".join(map(str, fighters))


def small_brawls(count: int, seed: int) -> Iterator[tuple[Brawl, float]]:
    """Brawls that can be solved in a few seconds, with their exact scores."""
    rng = random.Random(seed)
    for kind, shape in islice(zip(cycle(_RULES), cycle(_SMALL)), count):
        few, many = (1, 2) if kind == "effects" and shape != (2, 2) else shape
        armed = kind == "armed"
        size = {3: 7, 4: 4, 5: 3}[few + many] + armed - (kind == "effects")
        while True:
            arts = "easy" if kind == "effects" or many + few == 5 else "easy average"
            foe = _together(_fighters(rng, many, size, arts, armed))
            if kind == "waves":
                foe += f" then {_together(_fighters(rng, 2, 2, 'easy', armed))}"
            own = rng.randint(size, size * (1 + 2 * (many - few) + (kind == "waves")))
            you = _together(_fighters(rng, few, own, "hard" if few == 1 else arts, armed))
            if (brawl := Brawl(kind, you, foe)).is_open():
                fight = open_fight(brawl.game, you, foe)
                exact = fight.score(fight.start)
                if not exact.interval and _OPEN < exact.value < 1 - _OPEN:
                    yield brawl, exact.value
                    break


def large_brawls(count: int, seed: int) -> Iterator[tuple[Brawl, list[Fighter]]]:
    """Brawls of three to six a side, each with YOU's fighters."""
    rng, kinds = random.Random(seed), ["armed", "written", "repaired", "effects", "no-aim"]
    for kind, size in islice(zip(cycle(kinds), cycle([4, 3, 3, 5, 6, 4])), count):
        while True:
            armed = kind in ("armed", "repaired")
            you, foe = (_fighters(rng, size, 10, "easy average hard", armed) for _ in Side)
            if (brawl := Brawl(kind, _together(you), _together(foe))).is_open():
                yield brawl, you
                break


def _share(passes: Sequence[bool]) -> str:
    return f"{sum(passes)} of {len(passes)}"


def against_exact(cases: Sequence[tuple[Brawl, float]], share: float) -> Iterator[Row]:
    for name, part in (("", share), (", a hundredth of the budget", share / 100)):
        found = [(brawl.kind, brawl.search(part), exact) for brawl, exact in cases]
        for kind in [None, *dict.fromkeys(kind for kind, _, _ in found if not name)]:
            misses = [100 * abs(e.score - exact) for k, e, exact in found if kind in (None, k)]
            median, worst = statistics.median(misses), max(misses)
            yield f"Miss, {kind or 'all'}{name}", f"median {median:.2f}, worst {worst:.1f}"
        holds = [e.interval[0] <= exact <= e.interval[1] for _, e, exact in found]
        width = statistics.median(100 * (e.interval[1] - e.interval[0]) for _, e, _ in found)
        yield f"Range holds it{name}", f"{_share(holds)}; median width {width:.1f}"


def symmetry(count: int, seed: int, share: float) -> Iterator[Row]:
    same, swapped, even = [], [], []
    for brawl, yours in large_brawls(count, seed):
        backwards = _together(yours[::-1])
        score, *others = (
            each.search(share / 100).score
            for each in (
                brawl,
                brawl._replace(you=backwards),
                brawl._replace(you=brawl.foe, foe=brawl.you),
                brawl._replace(foe=backwards),
            )
        )
        same.append(score == others[0])
        swapped.append(abs(score + others[1] - 1))
        even.append(abs(others[2] - 0.5))
    yield "Members in another order: the same digits", _share(same)
    yield "Sides swapped: worst gap from the mirror", f"{100 * max(swapped):.2f}"
    yield "A side against itself: worst gap from even", f"{100 * max(even):.2f}"


def more_is_better(count: int, seed: int, share: float) -> Iterator[Row]:
    gains = []
    for brawl, yours in large_brawls(count, seed):
        first, score = yours[0], brawl.search(share).score
        better = [[first._replace(**{s: getattr(first, s) + 1}), *yours[1:]] for s in _STATS]
        for side in (*better, [*yours, first]):
            gains.append(100 * (brawl._replace(you=_together(side)).search(share).score - score))
    passes = _share([gain > -1 for gain in gains])
    yield "One more point, or member: not 1 worse", f"{passes}; least gain {min(gains):+.1f}"


def larger_budget(count: int, seed: int, share: float) -> Iterator[Row]:
    holds, moves, widths = [], [], []
    for brawl, _ in large_brawls(count, seed):
        first, second = brawl.search(share), brawl.search(4 * share, seed=1)
        holds.append(first.interval[0] <= second.score <= first.interval[1])
        moves.append(100 * abs(second.score - first.score))
        widths.append(100 * (first.interval[1] - first.interval[0]))
    yield "Four times the budget: inside the first range", _share(holds)
    yield "It moves the score by", f"median {statistics.median(moves):.1f}, worst {max(moves):.1f}"
    yield (
        "Width of the first range",
        f"median {statistics.median(widths):.1f}, worst {max(widths):.1f}",
    )


def _cpu_seconds() -> float:
    """Of this process and those that it has started."""
    return sum(os.times()[:4])


def _timed(work: Callable[[], object]) -> NDArray[np.float64]:
    """The seconds that some work takes: by the clock, and of all cores together."""
    clock, cpu = time.perf_counter(), _cpu_seconds()
    work()
    return np.array([time.perf_counter() - clock, _cpu_seconds() - cpu])


def _advise(*arguments: str) -> NDArray[np.float64]:
    line = [sys.executable, "-m", "cli", "advise", *arguments]
    return _timed(lambda: subprocess.run(line, capture_output=True, check=True))


def speed(seed: int) -> Iterator[Row]:
    """Each time is a ratio to `advise masque louie`."""
    rng, unit = random.Random(seed), np.median([_advise("masque", "louie") for _ in range(3)], 0)
    fresh = time.time_ns() % 10**9  # as a seed, so that no search is found on disk
    ratios = "{:.1f} by the clock, {:.1f} by CPU time".format
    yield "advise masque louie, in seconds", "{:.2f} by the clock, {:.2f} of CPU".format(*unit)
    for size in (8, 4):
        while True:
            you, foe = (_together(_fighters(rng, size, 10, "average hard", True)) for _ in Side)
            if (brawl := Brawl("armed", you, foe)).is_open():
                break
        yield f"{size} v {size}", ratios(*_advise(you, foe, "--seed", str(fresh)) / unit)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    yield "Peak memory", f"{peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MiB"

    fight = open_fight(brawl.game, you, foe, effort=Effort(seed=fresh))
    position, waits = fight.start, []
    while not position.ending:
        waits.append(_timed(partial(fight.advice, position)) / unit)
        advice = fight.advice(position)
        position = position.played((draw(advice.mix, rng), draw(advice.foe_mix, rng)), thrown(rng))
    yield "The 4 v 4 resumed", ratios(*waits[0])
    yield "Its slowest turn at the table", ratios(*np.max(waits[1:], axis=0))


def _listed(file: Path) -> list[tuple[Brawl, float]]:
    """Brawls from a JSON list of `kind`, `args` (advise, YOU and FOE) and `score`."""
    return [(Brawl(c["kind"], *c["args"][1:3]), c["score"]) for c in json.loads(file.read_text())]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sides", description=__doc__)
    parser.add_argument("parts", nargs="*", help="of: exact symmetry more budget speed (all)")
    parser.add_argument("--count", type=int, help="how many brawls to draw for each part")
    parser.add_argument("--seed", type=int, default=0, help="draws other brawls")
    parser.add_argument("--share", type=float, default=1.0, help="of the usual budget")
    parser.add_argument("--values", type=Path, help="a file of brawls with their exact scores")
    asked = parser.parse_args()
    count, seed, share = asked.count, asked.seed, asked.share
    parts: dict[str, Callable[[], Iterator[Row]]] = {
        "exact": lambda: against_exact(
            _listed(asked.values) if asked.values else list(small_brawls(count or 30, seed)), share
        ),
        "symmetry": lambda: symmetry(count or 5, seed, share),
        "more": lambda: more_is_better(count or 3, seed, share),
        "budget": lambda: larger_budget(count or 10, seed, share),
        "speed": lambda: speed(seed),
    }
    if unknown := set(asked.parts) - set(parts):
        parser.error(f"no part is called {unknown.pop()!r}.")
    for part in asked.parts or parts:
        print(tabulate(parts[part](), [part.title(), "Found"], "github"), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
