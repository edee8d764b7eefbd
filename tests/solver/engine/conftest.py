import random

import numpy as np
import pytest

from payoffs import Fighter, Rules, fight
from payoffs.contest.contest import Contest, Ending, Outcomes, Position, Side, Turn
from solver.engine.strategy import BLIND, FixedStrategy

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


def make_fight(you, foe, contest="fight", **rules):
    return fight(Fighter.parse(you), Fighter.parse(foe), Rules(**rules), contest=contest)


def make_match(seed):
    """Two small fighters and a mix of settings, as arguments for `make_fight`."""
    rng = random.Random(seed)
    contest = rng.choice(["fight"] * 4 + ["boxing", "pursuit", "tug", "race"])
    rules = {
        "bank": rng.choice(["off", "off", "next-turn", "any-time"]),
        "sizing_up": rng.choice(["most-held", "least-used", "smallest-share"]),
        "attack_accuracy": rng.randint(0, 1),
        "defense_weight": rng.randint(1, 3),
        "defense_absorbs": rng.randint(0, 1),
    }
    if contest != "fight":
        rules["turns"] = 3
    if contest in ("pursuit", "tug", "race"):
        rules["goal"] = 3
    elif rng.random() < 0.25:
        rules["ht_only"] = 1
    most = 5 if rules["bank"] == "off" else 2
    you, foe = (
        f"skill {rng.randint(6, 16)} tactical {rng.randint(0, most)} "
        f"st {rng.randint(1, 3)} ht {rng.randint(2, 4)}"
        for _ in Side
    )
    return {"you": you, "foe": foe, "contest": contest, **rules}


def make_habit(contest, side, seed):
    """A random plan for each position, which mixes, and replies to about half of what it sees."""
    rng = np.random.default_rng(seed)
    plans = 2 * contest.phases
    mixes = np.zeros((plans, len(contest.moves[side])))
    replies = np.full((plans, len(contest.moves[side.other])), BLIND, dtype=np.int32)
    for plan in range(plans):
        legal = contest.turns[plan // 2].options(side)
        np.add.at(mixes[plan], rng.choice(legal, 2), [0.3, 0.7])
        answered = rng.random(replies.shape[1]) < 0.5
        replies[plan, answered] = rng.choice(legal, answered.sum())
    plan = 2 * np.arange(contest.phases) + rng.integers(2, size=(contest.boards, contest.phases))
    return FixedStrategy(side, np.int32(plan), mixes, replies, contest)


def walk_cell(contest, board, cell):
    """A cell's outcomes one by one, as (chance, next board or ending, next phase)."""
    pool = contest.outcomes
    for outcome in range(pool.starts[cell], pool.starts[cell + 1]):
        yield pool.chance[outcome], contest.after[board, pool.event[outcome]], pool.phase[outcome]


def make_single_turn(payoffs, sees=None):
    """One matrix as a contest: each cell leads to an ending of its own."""
    payoffs = np.array(payoffs, dtype=float)
    cells = np.arange(payoffs.size, dtype=np.int32)
    rows, columns = (np.arange(count, dtype=np.int32) for count in payoffs.shape)
    return build(
        [Turn(rows, columns, cells.reshape(payoffs.shape), sees)],
        [[(1.0, cell, 0)] for cell in cells],
        [cells + 1],
        tuple(Ending(worth, "draw") for worth in payoffs.ravel()),
    )


@pytest.fixture
def bout():
    return make_fight


@pytest.fixture
def random_match():
    return make_match


@pytest.fixture
def random_habit():
    return make_habit


@pytest.fixture
def outcomes_of():
    return walk_cell


@pytest.fixture
def single_turn():
    return make_single_turn


@pytest.fixture(params=["fast", "highs"])
def engine(request):
    return request.param
