"""Do many jobs on all cores. Results and errors are those that one core would give."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from solver.cores import cores
from solver.progress import progress
from solver.studies.workers import share_out

Job = TypeVar("Job")
Result = TypeVar("Result")

# A forked worker has the kernels loaded; elsewhere forking is unsafe, and it must start afresh.
_START = "fork" if sys.platform == "linux" else "spawn"
_WORTH_SHARING = {"fork": 0.15, "spawn": 3.0}  # seconds of work left
_LOADING_SECONDS = 2.0
_ALL_BYTES = 2 * 2**30


def run_all(
    label: str,
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    *,
    memory: float = 0,
    pace: float = 0,
) -> list[Result]:
    """`work` on each job, in order, with progress. `memory` is the bytes that one job needs.

    The first jobs are done here, to load the kernels and to see whether sharing pays. A caller
    who has loaded them can skip that, by giving the `pace` in seconds a job.

    Work, jobs and results must pickle: use a module's function, or a `partial` of one.
    """
    waiting = list(jobs)
    most = min(cores(), int(_ALL_BYTES // max(memory, 1)))
    results: list[Result] = []
    seconds: list[float] = []
    with progress(label, len(waiting)) as advance:
        for done, job in enumerate(waiting):
            left = len(waiting) - done
            if min(most, left) > 1 and left * max(pace, _pace(seconds)) > _WORTH_SHARING[_START]:
                return results + share_out(work, waiting[done:], min(most, left), _START, advance)
            began = time.perf_counter()
            results.append(work(job))
            seconds.append(time.perf_counter() - began)
            advance(1)
    return results


def _pace(seconds: list[float]) -> float:
    """How long a job takes. The first loads the kernels, so a short one tells nothing."""
    recent = seconds[max(1, len(seconds) - 20) :] or [s for s in seconds if s > _LOADING_SECONDS]
    return sum(recent) / len(recent) if recent else 0.0
