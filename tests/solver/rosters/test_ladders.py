import random

from solver.rosters.ladders import climb


def test_it_finds_the_nearest_rung_of_any_falling_ladder_in_few_tries():
    dice = random.Random(1)
    for _ in range(300):
        scores = sorted((dice.random() for _ in range(dice.randint(1, 40))), reverse=True)
        target, start = dice.random(), dice.randrange(len(scores))
        found = climb(len(scores), start, target, scores.__getitem__, wary=False)
        assert min(scores, key=lambda score: abs(score - target)) in found.values()
        assert len(found) <= 11


def test_it_steps_round_rungs_that_cannot_be_used():
    scores = [0.9, 0.8, None, None, 0.4, None]
    assert climb(6, 3, 0.7, scores.__getitem__, wary=True).items() >= {(1, 0.8), (4, 0.4)}
    assert climb(6, 3, 0.7, lambda rung: None, wary=True) == {}


def test_a_wary_climb_finds_a_nearer_rung_behind_the_crossing():
    scores = [0.99, 0.95, 0.2, 0.69, 0.1]
    assert 3 not in climb(5, 1, 0.7, scores.__getitem__, wary=False)
    assert 3 in climb(5, 1, 0.7, scores.__getitem__, wary=True)


def test_a_hasty_climb_ends_at_a_close_rung():
    scores = [0.9, 0.71, 0.5, 0.2]
    assert climb(4, 0, 0.7, scores.__getitem__, wary=False, close=0.02) == {0: 0.9, 1: 0.71}
