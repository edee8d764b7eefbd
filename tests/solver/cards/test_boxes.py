from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from solver.cards.boxes import best_box

TOLL = 0.3


def worth(readings, sizes, gains, ranges):
    ranges = np.array(ranges)
    inside = ((ranges[:, 0] <= readings) & (readings <= ranges[:, 1])).all(axis=1)
    return gains[inside].sum() - TOLL * (
        (ranges[:, 0] > 0).sum() + (ranges[:, 1] < sizes - 1).sum()
    )


@pytest.mark.parametrize("seed", range(20))
def test_no_rectangle_inside_the_fence_does_better(seed):
    rng, sizes = np.random.default_rng(seed), np.array([5, 4])
    readings, gains = rng.integers(sizes, size=(40, 2)), rng.normal(size=(2, 40))
    fences = np.array([[[0, 4], [0, 3]], [[2, 4], [0, 2]]])
    best = max(
        worth(readings, sizes, gains[row], ranges)
        for row, fence in enumerate(fences)
        for ranges in product(
            *(combinations_with_replacement(range(a, b + 1), 2) for a, b in fence)
        )
    )
    row, ranges = best_box(readings, sizes, gains, fences, np.zeros(2), TOLL, 2)
    assert worth(readings, sizes, gains[row], ranges) == pytest.approx(best)
    assert (fences[row, :, 0] <= ranges[:, 0]).all()
    assert (ranges[:, 1] <= fences[row, :, 1]).all()


@pytest.mark.parametrize("most", [2, 3])
def test_a_box_has_no_more_conditions_than_allowed(most):
    readings, sizes = np.array(list(product(range(2), repeat=4))), np.full(4, 2)
    gains = np.where(readings.all(axis=1), 20.0, -1.0)[None]
    _, ranges = best_box(readings, sizes, gains, np.array([[[0, 1]] * 4]), np.zeros(1), TOLL, most)
    assert ranges[:, 0].sum() == most
