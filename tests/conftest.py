import json
import shlex
import shutil
from typing import NamedTuple

import pytest

from cli.main import run
from solver.kernels.compiler import mode


def pytest_sessionstart(session):
    """Tests are of the machine code, unless they say otherwise.

    Each kernel is compiled when a test first calls it, and under xdist by one worker only.
    """
    mode.machine_code = True


class Result(NamedTuple):
    status: int
    out: str
    err: str


class Sizeup:
    """Runs command lines in this process. Each is one string, or a list of arguments."""

    def __init__(self, capsys):
        self._capsys = capsys

    def run(self, line):
        self._capsys.readouterr()
        status = run(shlex.split(line) if isinstance(line, str) else [str(arg) for arg in line])
        return Result(status, *self._capsys.readouterr())

    def text(self, line):
        result = self.run(line)
        assert result.status == 0, result.err
        return result.out

    def json(self, line):
        return json.loads(
            self.text(f"{line} --json" if isinstance(line, str) else [*line, "--json"])
        )

    def error(self, line):
        """The message of a command that must be refused."""
        result = self.run(line)
        assert (result.status, result.out) == (2, "")
        return result.err


@pytest.fixture
def sizeup(capsys, tmp_path, monkeypatch):
    """The command, in an empty folder with no campaign."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SIZEUP_CAMPAIGN", raising=False)
    return Sizeup(capsys)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if not found:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=found, args=["--disable-background-networking"]
        )
