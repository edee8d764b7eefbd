"""How far the estimate of a brawl falls from its exact score. Run: python -m benchmarks.sides"""

import statistics
from itertools import cycle

import numpy as np

from payoffs import Game
from solver.fights.waves import outlook

_CASES = 48
_FIGHTS = 10_000
_SHAPES = [(1, 2), (1, 3), (2, 2)]
_RULES = [{}, {}, {"defense-absorbs": 1}, {"attack-accuracy": 0}]
_OPEN = 0.05  # a fight with a score nearer than this to 0 or 1 would flatter the policy


def _side(count: int, foes: int, rng: np.random.Generator) -> str:
    """The outnumbered are stronger, and all are small enough for a quick exact solve."""
    lone, least = count < foes, 6 if count + foes == 3 else 3

    def fighter() -> str:
        art = rng.choice(["hard"] if lone else ["easy", "average"])
        st, ht = rng.integers(least, least + 3, 2) + 2 * lone * (foes - 1)
        return f"{art} {rng.integers(10, 15) + lone} st {st} ht {ht}"

    return " and ".join(fighter() for _ in range(count))


def misses() -> dict[str, list[float]]:
    """By the rules: the estimate less the exact score, for each of some random open brawls."""
    rng, found = np.random.default_rng(0), dict[str, list[float]]()
    for _, shape, rules in zip(range(_CASES), cycle(_SHAPES), cycle(_RULES)):
        game = Game.of(rules=rules)
        while True:
            sides = _side(*shape, rng), _side(*shape[::-1], rng)
            if _OPEN < (exact := outlook(game, *sides).score) < 1 - _OPEN:
                break
        name = ", ".join(f"{key}={value}" for key, value in rules.items()) or "as written"
        found.setdefault(name, []).append(outlook(game, *sides, fights=_FIGHTS).score - exact)
    return found


def main() -> None:
    print("| Rules | Brawls | Median miss | Worst miss |\n|---|---|---|---|")
    for name, signed in misses().items():
        points = [100 * abs(miss) for miss in signed]
        print(f"| {name} | {len(points)} | {statistics.median(points):.1f} | {max(points):.1f} |")


if __name__ == "__main__":
    main()
