import contextlib
import multiprocessing
import os
import select
import signal
import subprocess
import sys
import time

import pytest

from payoffs.game import Game
from payoffs.text.errors import SizeupError
from solver import pool
from solver.cores import cores
from solver.pool import run_all
from solver.rosters.scores import Pair, Scorer

forking = pytest.mark.skipif(sys.platform != "linux", reason="the work here cannot be pickled")


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setenv("SIZEUP_CORES", "2")


@forking
def test_results_keep_their_order_and_workers_use_one_thread():
    def work(job):
        time.sleep(0.03 * (job % 2))
        return job, os.getpid(), cores()

    jobs, pids, threads = zip(*run_all("", work, range(8), pace=1), strict=True)
    assert jobs == tuple(range(8))
    assert len(set(pids) - {os.getpid()}) == 2
    assert set(threads) == {1}
    assert multiprocessing.active_children() == []


@forking
def test_the_first_job_is_done_here_and_slow_ones_are_shared():
    pids = run_all("", lambda _: time.sleep(0.05) or os.getpid(), range(8))
    assert pids[0] == os.getpid() != pids[-1]


def test_quick_work_large_work_and_one_core_stay_here(monkeypatch):
    def pid(_):
        return os.getpid()

    assert run_all("", pid, []) == []
    assert set(run_all("", pid, range(3))) == {os.getpid()}
    assert set(run_all("", pid, range(3), pace=9, memory=1.5 * 2**30)) == {os.getpid()}
    monkeypatch.setenv("SIZEUP_CORES", "1")
    assert set(run_all("", pid, range(3), pace=9)) == {os.getpid()}


def test_a_bad_core_count_is_refused(monkeypatch):
    monkeypatch.setenv("SIZEUP_CORES", "many")
    with pytest.raises(SizeupError, match="SIZEUP_CORES must be a whole number"):
        cores()


@forking
def test_the_earliest_mistake_is_told_even_if_a_later_one_comes_first():
    def work(job):
        time.sleep(0.2 * (job == 0))
        raise SizeupError(f"job {job}.")

    with pytest.raises(SizeupError) as caught:
        run_all("", work, range(6), pace=1)
    assert str(caught.value) == "job 0."
    assert multiprocessing.active_children() == []


@forking
def test_a_dead_worker_is_reported():
    parent = os.getpid()
    with pytest.raises(SizeupError, match="worker process died"):
        run_all(
            "", lambda job: job == 2 and os.getpid() != parent and os._exit(9), range(6), pace=1
        )
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize("start", sorted({pool._START, "spawn"}))
def test_workers_give_the_very_same_scores(monkeypatch, start):
    scorer = Scorer(Game.of(rules={"defense-absorbs": 1}))
    pairs = [Pair(*map(scorer.game.fighter, ("masque", f"hard {n}"))) for n in range(9, 13)]
    alone = [scorer.result(pair) for pair in pairs]
    monkeypatch.setattr(pool, "_START", start)
    assert run_all("", scorer.result, pairs, pace=9) == alone


_SLEEPERS = """
import os, signal, time
from solver.pool import run_all
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    run_all("", lambda _: (os.write(1, b"+"), time.sleep(60)), range(4), pace=1)
except KeyboardInterrupt:
    os.write(1, b"stopped")
"""


@forking
@pytest.mark.parametrize("ctrl_c", [True, False])
def test_no_worker_outlives_an_interrupted_or_killed_parent(ctrl_c):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(
        [sys.executable, "-c", _SLEEPERS], start_new_session=True, **pipes
    ) as run:
        try:
            for _ in range(2):
                assert select.select([run.stdout], [], [], 30)[0]
                assert run.stdout.read(1) == b"+"
            os.killpg(run.pid, signal.SIGINT) if ctrl_c else run.kill()
            # The pipes close only when the workers, who hold them too, are gone.
            assert run.communicate(timeout=20) == (b"stopped" * ctrl_c, b"")
        except BaseException:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
            raise


def test_a_script_with_no_main_guard_runs_once(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from solver.rosters import pool\n"
        "pool._START = 'spawn'\n"
        "print('begun')\n"
        "print(pool.run_all('', abs, range(-3, 0), pace=9))\n"
    )
    ran = subprocess.run(
        [sys.executable, tmp_path / "mine.py"],
        capture_output=True,
        text=True,
        timeout=60,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
    )
    assert (ran.stdout, ran.stderr) == ("begun\n[3, 2, 1]\n", "")


_STARTING = """
import _thread, multiprocessing.util, os, signal, time
from solver import pool
signal.signal(signal.SIGINT, signal.default_int_handler)
pool._START, spawn = "spawn", multiprocessing.util.spawnv_passfds

def interrupted(path, args, kept):
    worker = spawn(path, args, kept)
    if "--multiprocessing-fork" in args:
        time.sleep(0.05)
        os.killpg(0, signal.SIGINT)
        _thread.interrupt_main()  # as when another thread hears it
    return worker

multiprocessing.util.spawnv_passfds = interrupted
try:
    pool.run_all("", time.sleep, [60] * 4, pace=9)
except KeyboardInterrupt:
    print("stopped")
"""


@forking
def test_ctrl_c_while_workers_start_afresh_gives_no_traceback():
    ran = subprocess.run(
        [sys.executable, "-c", _STARTING], capture_output=True, start_new_session=True, timeout=30
    )
    assert (ran.stdout, ran.stderr) == (b"stopped\n", b"")


@forking
def test_many_small_jobs_keep_their_order():
    assert run_all("", abs, range(5001), pace=1) == list(range(5001))
