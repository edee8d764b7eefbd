import sys
from types import SimpleNamespace

import pytest

from solver import progress as module
from solver.progress import progress, showing_progress


@pytest.fixture
def work(monkeypatch):
    """Ten steps that each take some seconds, on a clock of our own."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def run(label, seconds, inside=lambda: None):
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


def test_a_log_gets_occasional_plain_lines(work, capsys):
    with showing_progress():
        work("Solving", 2)
    assert capsys.readouterr() == ("", "Solving: 10%\nSolving: 60%\n")


def test_only_the_outermost_work_shows(work, capsys):
    with showing_progress():
        work("Roster", 0, inside=lambda: work("Solving", 2))
        work("After", 2)
    shown = capsys.readouterr().err
    assert "Roster" in shown
    assert "After" in shown
    assert "Solving" not in shown


def test_a_terminal_gets_one_line_that_is_wiped_even_on_ctrl_c(work, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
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


def test_inner_work_keeps_the_outer_line_alive(work, capsys):
    with showing_progress(), progress("Judging", 2):
        work("Solving", 2)
    assert capsys.readouterr().err == "Judging: 0%\nJudging: 0%\n"


def test_a_single_job_leaves_the_line_to_its_parts(work, capsys):
    with showing_progress(), progress("Each foe", 1):
        work("Solving", 0.2)
    assert capsys.readouterr().err.startswith("Solving")
