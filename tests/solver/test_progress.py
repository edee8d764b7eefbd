import os
import select
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

from solver.progress import progress, showing_progress, waiting


@pytest.fixture
def work(monkeypatch):
    """Ten steps that each take some seconds, on a clock of our own."""
    clock = SimpleNamespace(now=1000.0)
    monkeypatch.setattr("tqdm.std.time", lambda: clock.now)

    def run(label, seconds, inside=lambda: None, terminal=True):
        monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
        with progress(label, 10) as advance:
            for _ in range(10):
                clock.now += seconds
                inside()
                advance(1)

    return run


def test_the_library_is_silent(work, capsys):
    work("Solving", 60)
    assert capsys.readouterr() == ("", "")


def test_quick_work_shows_nothing(work, capsys):
    with showing_progress():
        work("Solving", 0.09)
    assert capsys.readouterr() == ("", "")


def test_a_redirected_stderr_gets_nothing(work, capsys):
    with showing_progress():
        work("Solving", 2, terminal=False)
    assert capsys.readouterr() == ("", "")


def test_only_the_outermost_work_shows(work, capsys):
    with showing_progress():
        work("Roster", 0, inside=lambda: work("Solving", 2))
        work("After", 2)
    shown = capsys.readouterr().err
    assert "Roster" in shown
    assert "After" in shown
    assert "Solving" not in shown


def test_a_terminal_gets_one_line_that_is_wiped_even_on_ctrl_c(work, capsys):
    steps = iter(range(10))

    def interrupt():
        if next(steps) == 5:
            raise KeyboardInterrupt

    with showing_progress(), pytest.raises(KeyboardInterrupt):
        work("Solving", 1, inside=interrupt)
    *_, last, wipe, end = capsys.readouterr().err.split("\r")
    assert last == "Solving [############............] 50% 5 s"
    assert (wipe.strip(), end) == ("", "")
    assert len(wipe) >= len(last)


def test_inner_work_keeps_the_outer_line_alive(work, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with showing_progress(), progress("Judging", 2):
        work("Solving", 2)
    assert f"Judging [{'.' * 24}] 0% 20 s" in capsys.readouterr().err


def test_a_single_job_leaves_the_line_to_its_parts(work, capsys):
    with showing_progress(), progress("Each foe", 1):
        work("Solving", 0.2)
    assert capsys.readouterr().err.startswith("\rSolving")


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX terminal and signals")
def test_a_long_command_shows_progress_and_ctrl_c_ends_it_cleanly(tmp_path):
    screen, terminal = os.openpty()
    line = ["verify", "hard 9 st 3 ht 3", "easy 9 st 3 ht 3", "--fights", "100000000", "--no-limit"]
    shown = b""
    with subprocess.Popen(
        [sys.executable, "-m", "cli", *line],
        stdout=subprocess.PIPE,
        stderr=terminal,
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while b"Rolling fights" not in shown and select.select([screen], [], [], 90)[0]:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == (b"", None)
    shown += os.read(screen, 4096)
    os.close(screen), os.close(terminal)
    assert b"Rolling fights [" in shown
    assert (process.returncode, shown.split()[-1]) == (130, b"Stopped.")


def test_a_wait_gets_a_line_of_its_own_at_once_and_wipes_it(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with showing_progress(), waiting("Compiling"):
        assert capsys.readouterr().err == "\rCompiling..."
    assert capsys.readouterr().err == f"\r{' ' * len('Compiling...')}\r"
