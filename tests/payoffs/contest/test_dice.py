from collections import Counter
from itertools import product

import pytest

from payoffs import Side, SizeupError
from payoffs.contest.dice import Given, Roll, ways


@pytest.mark.parametrize("dice", range(5))
def test_ways_match_counting_every_throw(dice):
    assert ways(dice) == Counter(map(sum, product(range(1, 7), repeat=dice)))


def test_given_rolls_must_fit_the_turn():
    roll = Roll(Side.FOE, 3, "to hit")
    with pytest.raises(SizeupError, match="from 3 to 18"):
        Given([19])(roll)
    with pytest.raises(SizeupError, match="too few rolls: next comes the foe's 3d6 to hit"):
        Given([])(roll)
    given = Given([7, 8])
    assert given(roll) == 7
    with pytest.raises(SizeupError, match="takes 1, not 2"):
        given.finish()
