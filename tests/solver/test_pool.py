import contextlib
import os
import select
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from payoffs import Fighter, Rules, fight
from payoffs.text.errors import OptionName, SizeupError
from solver import solve
from solver.cores import cores, in_threads
from solver.pool import run_all

posix = pytest.mark.skipif(os.name != "posix", reason="needs process groups and signals")
share = partial(run_all, "", pace=9)


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setenv("SIZEUP_CORES", "2")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))


def test_results_keep_their_order_and_workers_use_one_thread():
    def work(job):
        time.sleep(0.03 * (job % 2))
        return job, os.getpid(), cores()

    jobs, pids, threads = zip(*share(work, range(8)), strict=True)
    assert jobs == tuple(range(8))
    assert os.getpid() not in pids
    assert set(threads) == {1}
    assert share(abs, range(5001)) == list(range(5001))


def test_the_first_job_is_done_here_and_slow_ones_are_shared():
    def work(job):
        began = time.process_time()
        while job == 0 and time.process_time() < began + 0.2:
            pass
        return os.getpid()

    pids = run_all("", work, range(40))
    assert pids[0] == os.getpid() != pids[-1]


def test_workers_give_the_very_same_scores():
    def score(skill):
        fighters = Fighter.parse("hard 13"), Fighter.parse(f"hard {skill}")
        return solve(fight(*fighters, Rules(defense_absorbs=1))).score

    assert [score(skill) for skill in range(9, 13)] == share(score, range(9, 13))


def test_quick_work_large_work_and_one_core_stay_here(monkeypatch):
    def pid(_):
        return os.getpid()

    assert run_all("", pid, []) == []
    assert set(run_all("", pid, range(3))) == {os.getpid()}
    assert set(share(pid, range(3), memory=1.5 * 2**30)) == {os.getpid()}
    monkeypatch.setenv("SIZEUP_CORES", "1")
    assert set(share(pid, range(3))) == {os.getpid()}


def test_threads_keep_the_order():
    assert in_threads(lambda job: time.sleep(0.01 * (job % 2)) or job, range(5)) == list(range(5))


def test_a_bad_core_count_is_refused(monkeypatch):
    monkeypatch.setenv("SIZEUP_CORES", "many")
    with pytest.raises(SizeupError, match="SIZEUP_CORES must be a whole number"):
        cores()


def test_the_earliest_mistake_is_told_whole_even_if_a_later_one_comes_first(recwarn):
    def work(job):
        time.sleep(0.2 if job == 0 else 0)
        raise SizeupError(f"job {job} needs ", OptionName("no_limit"))

    with pytest.raises(SizeupError) as caught:
        share(work, range(60))
    assert (
        caught.value.message.spelled(lambda option: option.name.upper()) == "job 0 needs NO_LIMIT"
    )
    assert not recwarn


def test_a_dead_worker_is_reported():
    with pytest.raises(SizeupError, match="worker process died"):
        share(lambda job: job == 2 and os._exit(9), range(6))


_SLEEPERS = """
import os, signal, time
from solver.pool import run_all
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    run_all("", lambda _: (os.write(1, b"+"), time.sleep(60)), range(4), pace=9)
except KeyboardInterrupt:
    os.write(1, b"stopped")
"""


@posix
@pytest.mark.parametrize("ctrl_c", [True, False])
def test_no_worker_outlives_an_interrupted_or_killed_parent(ctrl_c):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    command = [sys.executable, "-c", _SLEEPERS]
    with subprocess.Popen(command, start_new_session=True, **pipes) as run:
        try:
            for _ in range(2):
                assert select.select([run.stdout], [], [], 60)[0]
                assert run.stdout.read(1) == b"+"
            # The pipes close only when the workers, who hold them too, are gone.
            if ctrl_c:
                os.killpg(run.pid, signal.SIGINT)
                assert run.communicate(timeout=30) == (b"stopped", b"")
            else:
                run.kill()
                assert run.communicate(timeout=30)[0] == b""
        except BaseException:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
            raise


def test_a_script_with_no_main_guard_runs_once_and_short_work_starts_no_worker(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import sys, time\n"
        "from solver.pool import run_all\n"
        "run_all('', time.sleep, [0.05] * 8)\n"
        "print('joblib' in sys.modules)\n"
        "print(run_all('', abs, range(-3, 0), pace=9))\n"
    )
    command = [sys.executable, tmp_path / "mine.py"]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ran.stdout, ran.stderr) == ("False\n[3, 2, 1]\n", "")
