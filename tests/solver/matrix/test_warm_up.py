"""Plain Python gives the same digits as machine code, and compiling ahead covers what is used."""

import json
from pathlib import Path

import numpy as np
import pytest

from solver import solve_matrix
from solver.kernels import compiler
from solver.kernels.backward_induction import solve_boards
from solver.kernels.best_response import respond
from solver.kernels.perfect_play import choose, fill
from solver.kernels.tie_rule import solve_stack
from solver.matrix.warm_up import compile_kernels

HARD_GAMES = json.loads((Path(__file__).parents[2] / "data" / "hard-games.json").read_text())
PAIR = "'average 10 st 3 ht 3' 'easy 11 st 3 ht 3'"
MIXED = f"{PAIR} --rule attack-accuracy=0"


@pytest.fixture
def as_python(monkeypatch):
    """Call it to run kernels as Python from then on, however long that takes."""

    def switch():
        monkeypatch.setattr(compiler.mode, "machine_code", False)
        monkeypatch.setattr(compiler.mode, "cached_code", False)
        monkeypatch.setattr(compiler.mode, "python_seconds", -1000.0)

    return switch


@pytest.mark.parametrize(
    "line",
    [
        *(f"{command} {MIXED}" for command in ("advise", "counter", "dominated", "card", "matrix")),
        f"advise {PAIR} --rule bank=next-turn",
        f"exploit {PAIR} --habit 1/1",
        f"verify {MIXED} --fights 100 --seed 1",
        "advise 'skill 3 str 3 dex 3 end 2' 'skill 2 str 3 dex 3 end 2' --contest traveller"
        " --rule rounds=1",
    ],
)
def test_a_small_job_gives_the_same_digits_as_python(sizeup, as_python, line):
    expected = sizeup.json(line)
    as_python()
    assert sizeup.json(line) == expected
    assert not compiler.mode.machine_code


def test_a_matrix_gives_the_same_digits_as_python(as_python):
    rng = np.random.default_rng(0)
    games = [game["payoffs"] for game in HARD_GAMES]
    games += [rng.integers(-2, 3, rng.integers(1, 9, 2)) for _ in range(60)]
    games += [rng.normal(size=(size, 30)) * 10.0**power for size in (3, 30) for power in (-99, 99)]

    def answers():
        found = map(solve_matrix, games)
        return [(s.value, s.gap, s.row_mix.tolist(), s.column_mix.tolist()) for s in found]

    expected = answers()
    as_python()
    assert answers() == expected
    assert not compiler.mode.machine_code


def test_many_small_jobs_come_to_use_machine_code(as_python):
    as_python()
    compiler.mode.python_seconds = 0.0
    solve_matrix(np.eye(3))
    assert not compiler.mode.cached_code
    for _ in range(20_000):
        solve_matrix(np.eye(3))
    assert compiler.mode.cached_code


def test_compiling_ahead_uses_the_very_types_that_a_fight_does(sizeup):
    compile_kernels()
    sizeup.json(f"verify {MIXED} --fights 100")
    sizeup.json(f"counter {PAIR} --rule bank=next-turn")
    for kernel in (solve_boards, choose, fill, respond, solve_stack):
        assert len(kernel.dispatcher.signatures) == 1
