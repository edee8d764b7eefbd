import json
from pathlib import Path

import numpy as np
import pytest

HARD_GAMES = json.loads((Path(__file__).parents[2] / "data" / "hard-games.json").read_text())


@pytest.fixture(params=HARD_GAMES, ids=lambda game: game["name"])
def hard_game(request):
    return request.param


@pytest.fixture(params=["fast", "highs"])
def engine(request):
    return request.param


@pytest.fixture
def tied_games():
    """Small matrices of small whole numbers, where ties and twins abound."""
    rng = np.random.default_rng(1)
    return [rng.integers(-2, 3, size=rng.integers(1, 7, size=2)).astype(float) for _ in range(100)]


@pytest.fixture
def awkward_games():
    """Like a fight that is all but decided: near 1, with differences of every size."""
    rng = np.random.default_rng(2)
    games = []
    for _ in range(60):
        shape = rng.integers(2, 25, size=2)
        sizes = 10.0 ** -np.sort(rng.integers(1, 15, size=3))
        games.append(1 - sum(size * rng.integers(0, 3, size=shape) for size in sizes))
    return games
