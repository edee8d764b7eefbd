import random

from solver.rosters.search import climb


def climbed(scores, start, target, close=0):
    found = {}

    def compare(rung):
        if scores[rung] is None:
            return None
        found[rung] = scores[rung]
        if abs(scores[rung] - target) < close:
            return 0
        return -1 if scores[rung] > target else 1

    climb(len(scores), start, compare)
    return found


def test_it_finds_the_nearest_rung_of_any_falling_ladder_in_few_tries():
    dice = random.Random(1)
    for _ in range(300):
        scores = sorted((dice.random() for _ in range(dice.randint(1, 40))), reverse=True)
        target = dice.random()
        found = climbed(scores, dice.randrange(len(scores)), target)
        assert min(scores, key=lambda score: abs(score - target)) in found.values()
        assert len(found) <= 11


def test_it_steps_round_rungs_that_cannot_be_used():
    assert climbed([0.9, 0.8, None, None, 0.4, None], 3, 0.7) == {1: 0.8, 4: 0.4}
    assert climbed([None] * 6, 3, 0.7) == {}


def test_it_ends_at_a_rung_that_will_do():
    assert climbed([0.9, 0.71, 0.5, 0.2], 0, 0.7, close=0.02) == {0: 0.9, 1: 0.71}
