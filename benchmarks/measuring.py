"""What the parts of the benchmark share: a line of its report, and a timed process."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
ADVISE = "advise masque louie"
_PYTHON = shlex.quote(sys.executable)


class Ratio(NamedTuple):
    """A speed or a size, against a peer's in the same run."""

    what: str
    ratio: float
    detail: str


class Run(NamedTuple):
    """What one process took."""

    seconds: float
    busy: float  # seconds of processor time
    mebibytes: float  # the peak of its largest process
    printed: str

    def __str__(self) -> str:
        return (
            f"{self.seconds:.1f} s ({self.busy:.1f} s of processor time), {self.mebibytes:.0f} MiB"
        )


def sizeup(line: str, **variables: str) -> Run:
    """Run one of our commands, with these environment variables."""
    return _run(f"{_PYTHON} -m cli {line}", variables)


def python(script: str, **variables: str) -> Run:
    """Run a script, with these environment variables."""
    return _run(f"{_PYTHON} -c {shlex.quote(script)}", variables)


def _run(command: str, variables: dict[str, str]) -> Run:
    """Run a command line in an empty folder. It must succeed."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "SIZEUP_CAMPAIGN": "", **variables}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with tempfile.TemporaryDirectory() as folder:
        out, errors = Path(folder, "stdout"), Path(folder, "stderr")
        with out.open("w") as stdout, errors.open("w") as stderr:
            began = time.perf_counter()
            process = subprocess.Popen(
                shlex.split(command), stdout=stdout, stderr=stderr, cwd=folder, env=environment
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise RuntimeError(f"{command} failed: {errors.read_text()}")
        mebibytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Run(seconds, usage.ru_utime + usage.ru_stime, mebibytes, out.read_text())
