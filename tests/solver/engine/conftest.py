import numpy as np
import pytest

from payoffs.contest import Contest, Ending, Outcomes, Position, Side, Turn

ENDINGS = (Ending(1.0, "win"), Ending(0.5, "draw"), Ending(0.0, "loss"))


def build(turns, cells, after, endings=ENDINGS):
    """A contest from its cells, each a list of (chance, event, next phase)."""
    chance, event, phase = zip(*(outcome for cell in cells for outcome in cell), strict=True)
    starts = np.cumsum([0, *map(len, cells)]).astype(np.int32)
    outcomes = Outcomes(starts, np.array(chance), np.int32(event), np.int32(phase))
    moves = tuple(tuple(range(1 + max(t.options(side).max() for t in turns))) for side in Side)
    return Contest(moves, tuple(turns), outcomes, np.int32(after), endings, Position(0, 0), {}, {})


def make_random(seed, *, loops=True, linger=0.6, endings=ENDINGS):
    """Event 0 keeps the board, and event 1 does on some boards. Without `loops`, phases chain."""
    rng = np.random.default_rng(seed)
    boards, phases, events = rng.integers(1, 12), rng.integers(1, 6), 5
    here = np.arange(boards)[:, None]
    after = rng.integers(here + 1, boards + len(endings), (boards, events))
    after[:, :1] = here
    after[:, 1:2] = np.where(rng.random((boards, 1)) < 0.3, here, after[:, 1:2])
    turns, cells = [], []
    for phase in range(phases):
        rows, columns = (np.int32(np.sort(rng.permutation(6)[: rng.integers(1, 6)])) for _ in Side)
        own = len(cells) + np.arange(len(rows) * len(columns), dtype=np.int32)
        sees = [None, None, *Side][rng.integers(4)]
        length = [1.0, 1.0, 0.25, 0.0][rng.integers(4)]
        turns.append(Turn(rows, columns, own.reshape(len(rows), -1), sees, length))
        onward = np.arange(phases) if loops else np.arange(phase + 1, phases)
        for _ in own:
            stay = rng.uniform(linger / 2, linger) if len(onward) else 0
            cell = [(stay / 2, event, rng.choice(onward)) for event in (0, 1) if stay]
            for share in rng.dirichlet([1, 1]):
                cell.append(((1 - stay) * share, rng.integers(2, events), rng.integers(phases)))
            cells.append(cell)
    return build(turns, cells, after, endings)


@pytest.fixture
def random_contest():
    return make_random


@pytest.fixture
def build_contest():
    return build
