"""What a brawl's card gives up against the solver's own play, over seeded party fights.

    python -m benchmarks.cards [--fights 24] [--seed 0] [--preset written]

Each fight is drawn again until neither side is a sure winner, since there any card would do.
"""

import argparse
import statistics
import time
from random import Random

from tabulate import tabulate

import sizeup
from payoffs.game import Game
from solver.fights.search.estimate import estimate

SHAPES = ("mob", "boss", "leader", "waves")
_OPEN = 0.2, 0.8  # the monsters' rough score in a fight worth playing
_AIM = 5.0  # points: the most that the median card should give up


def _fighter(dice: Random, skills: tuple[int, int], size: tuple[int, int], gear: int) -> str:
    art, skill = dice.choice(["easy", "average", "hard"]), dice.randint(*skills)
    body = f"st {dice.randint(*size)} ht {dice.randint(9, 13)}"
    return f"{art} {skill} {body} weapon {dice.randint(0, gear)} armor {dice.randint(0, gear // 2)}"


def _monsters(dice: Random, shape: str) -> str:
    minion = _fighter(dice, (10, 14), (8, 14), 6)
    brute = _fighter(dice, (13, 17), (15, 30), 10)
    if shape == "mob":
        return f"{dice.randint(3, 6)}x {minion}"
    if shape == "boss":
        return _fighter(dice, (14, 20), (25, 60), 14)
    joined = "and" if shape == "leader" else "then"
    return f"{dice.randint(2, 4)}x {minion} {joined} {brute}"


def party_fight(dice: Random, game: Game, shape: str) -> tuple[str, str]:
    """Monsters of a shape, and three to five heroes whom they might beat."""
    while True:
        party = " and ".join(
            _fighter(dice, (11, 16), (9, 14), 6) for _ in range(dice.randint(3, 5))
        )
        monsters = _monsters(dice, shape)
        if _OPEN[0] < estimate(game.referee(monsters, party), fights=100).score < _OPEN[1]:
            return monsters, party


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--fights", type=int, default=24)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--preset", default="written")
    asked = parser.parse_args()
    game, rows = Game.of(preset=asked.preset), []
    for number in range(asked.fights):
        shape = SHAPES[number % len(SHAPES)]
        monsters, party = party_fight(Random(f"{asked.seed} {number}"), game, shape)
        began = time.process_time()
        card = sizeup.card(monsters, party, preset=asked.preset)
        scores = 100 * card.score, 100 * card.guaranteed
        rows.append(
            [shape, *scores, scores[0] - scores[1], len(card.lines), time.process_time() - began]
        )
    print(tabulate(rows, ["Shape", "Solver", "Card", "Gives up", "Lines", "CPU s"], floatfmt=".1f"))
    *_, losses, lines, seconds = zip(*rows, strict=True)
    print(
        f"\nThe median card gives up {statistics.median(losses):.1f} points (the aim is {_AIM:g}),"
        f" and the worst {max(losses):.1f}. It has {statistics.median(lines):g} lines, and takes"
        f" {statistics.median(seconds):.0f} CPU seconds."
    )


if __name__ == "__main__":
    main()
