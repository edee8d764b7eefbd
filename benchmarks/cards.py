"""What a brawl's card gives up against the solver's own play, over seeded party fights.

    python -m benchmarks.cards [--cards 8] [--seed 0] [--preset written] [--ranges]

Each fight is drawn again until neither side is a sure winner, since there any card would do. With
--ranges the brawls are small instead, and each card's estimated score is held to its exact one.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from random import Random

import numpy as np
from tabulate import tabulate

import sizeup
from payoffs.contest.contest import Side
from payoffs.game import Game
from solver.cards.brawl_card import BrawlWriter
from solver.fights.open_fight import Effort, open_fight
from solver.fights.search.estimate import Search, estimate
from solver.fights.search.policies import Policy, exploiting
from solver.fights.search.rounds import Budget, practise
from solver.kernels.brawl.value import Values

SHAPES = ("mob", "boss", "leader", "waves")
_OPEN = 0.2, 0.8  # the monsters' rough score in a fight worth playing
_SMALL_FIGHTS = 600  # for the estimate of a small brawl, which is about what a large one can afford
_STUDY = Budget(4000, 3e9)  # twice a card's, since the monsters' play takes half of the work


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


def _party_fight(dice: Random, shape: str) -> tuple[str, str]:
    """Monsters of a shape, and three to five heroes."""
    heroes = [_fighter(dice, (11, 16), (9, 14), 6) for _ in range(dice.randint(3, 5))]
    return _monsters(dice, shape), " and ".join(heroes)


def _small_brawl(dice: Random) -> tuple[str, str]:
    """Two monsters against one or two, who are frail enough to be solved quickly."""

    def frail(size: int) -> str:
        art = dice.choice(["easy", "average"])
        return f"{art} {dice.randint(10, 14)} st {size + dice.randint(0, 2)} ht {size}"

    heroes = dice.choice([frail(8), f"{frail(4)} and {frail(4)}"])
    return f"2x {frail(4)}", heroes


def _open(game: Game, draw: Callable[[], tuple[str, str]]) -> tuple[str, str]:
    """The first fight drawn that either side might win."""
    while True:
        monsters, party = draw()
        referee = game.referee(monsters, party)
        search = Search(referee, referee.state())
        # A glance rules out most, and costs far less.
        is_close = 0.02 < search.estimate(search.budget(None, rough=True)).score < 0.98
        if is_close and _OPEN[0] < estimate(referee, fights=40).score < _OPEN[1]:
            return monsters, party


def _studied(search: Search) -> float:
    """The score of the solver's own play, against a party that studies it as it would a card."""
    fixed, party = search.searcher(search.learner.values, 0), search.side(Side.FOE)

    def policy_for(values: Values, seed: int) -> Policy:
        return exploiting(fixed._replace(seed=seed), search.harder(values, seed), party)

    rng = np.random.default_rng(0)
    played = practise(search.learner.copy(), policy_for, search.start, _STUDY, rng, lambda _: None)
    return search.for_you(played.mean)


def losses(preset: str, cards: int, seed: int) -> None:
    """Print what each card gives up."""
    game, rows = Game.of(preset=preset), []
    for number in range(cards):
        shape = SHAPES[number % len(SHAPES)]
        monsters, party = _open(game, partial(_party_fight, Random(f"{seed} {number}"), shape))
        fight = open_fight(game, monsters, party)
        studied = 100 * _studied(fight.search(fight.start))  # the card finds that search on disk
        began = time.process_time()
        card = sizeup.card(monsters, party, preset=preset)
        best, own, seconds = 100 * card.score, 100 * card.guaranteed, time.process_time() - began
        rows.append([shape, best, studied, own, best - own, len(card.lines), seconds])
        print(f"{shape}: {best:.1f}, {studied:.1f} and {own:.1f}", file=sys.stderr)
    heads = ["Shape", "Solver", "Studied", "Card", "Gives up", "Lines", "CPU s"]
    print(tabulate(rows, heads, floatfmt=".1f"))
    _, _, studied_scores, scores, lost, lines, times = zip(*rows, strict=True)
    print(
        f"\nThe median card gives up {statistics.median(lost):.1f} points, and the worst"
        f" {max(lost):.1f}. Where the solver's play is studied too, the median is"
        f" {np.median(np.subtract(studied_scores, scores)):.1f}. A card has"
        f" {statistics.median(lines):g} lines, and takes {statistics.median(times):.0f} CPU seconds"
        " after the fight's search."
    )


def ranges(preset: str, cards: int, seed: int) -> None:
    """Print each card's estimated score and its range, beside the exact score of the same card."""
    game, rows = Game.of(preset=preset), []
    for number in range(cards):
        sides = _open(game, partial(_small_brawl, Random(f"{seed} {number}")))
        estimated = open_fight(game, *sides, effort=Effort(fights=_SMALL_FIGHTS))
        estimating = BrawlWriter(estimated, fights=_SMALL_FIGHTS)
        solving = BrawlWriter(open_fight(game, *sides))
        card = estimating.sides(None), estimating.best_plan(None)
        found, exact = estimating.measure(*card), solving.measure(*card)
        assert found.interval
        rows.append([100 * n for n in (solving.best, exact.value, found.value, *found.interval)])
    print(tabulate(rows, ["Perfect play", "Card", "Estimate", "From", "To"], floatfmt=".1f"))
    misses = [abs(found - exact) for _, exact, found, _, _ in rows]
    lost = [best - exact for best, exact, *_ in rows]
    held = sum(low <= exact <= high for _, exact, _, low, high in rows)
    print(
        f"\nThe estimate misses by a median of {statistics.median(misses):.1f} points, and at most"
        f" {max(misses):.1f}. The range holds {held} of {cards}. The card gives up a median of"
        f" {statistics.median(lost):.1f} points, and at most {max(lost):.1f}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cards", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--preset", default="written")
    parser.add_argument("--ranges", action="store_true")
    asked = parser.parse_args()
    (ranges if asked.ranges else losses)(asked.preset, asked.cards, asked.seed)


if __name__ == "__main__":
    main()
