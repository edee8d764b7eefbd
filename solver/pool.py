"""Do many jobs on all cores, with joblib. Results and errors are those that one core would give."""

import os
import signal
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from payoffs.text.errors import SizeupError
from solver.cores import CORES_VARIABLE, cores
from solver.kernels.compiler import mode, prepare
from solver.progress import progress

Job = TypeVar("Job")
Result = TypeVar("Result")

_STARTING_SECONDS = 3.0  # of work, which pays for starting the workers and loading their kernels
_SENDING_SECONDS = 0.2  # of work, which pays for sending it to workers who have started
_ALL_BYTES = 2 * 2**30


@dataclass
class _Workers:
    """joblib keeps its workers, so many short lists of jobs come to pay for starting them."""

    missed: float = 0.0  # seconds of work done here, which they could have shared


_workers = _Workers()


class _Failure(NamedTuple):
    """A job's error, which waits its turn so that the earliest is the one raised."""

    error: Exception


def run_all(
    label: str,
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    *,
    memory: float = 0,
    pace: float = 0,
) -> list[Result]:
    """The result of `work` on each job, in order, with progress under a `label`.

    Jobs are done here until it is clear that sharing the rest pays. A caller who knows the `pace`,
    in seconds a job, can save that trial. `memory` is the bytes that one job needs.

    Work, jobs and results must pickle. A worker gets a copy of `work` with each batch of jobs.
    """
    waiting = list(jobs)
    most = min(cores(), int(_ALL_BYTES // max(memory, 1)))
    results: list[Result] = []
    seconds: list[float] = []
    with progress(label, len(waiting)) as advance:
        for done, job in enumerate(waiting):
            left = len(waiting) - done
            ahead = left * max(pace, fmean(seconds[-20:] or [0]))
            pays = ahead > _SENDING_SECONDS and ahead + _workers.missed > _STARTING_SECONDS
            if pays and min(most, left) > 1:
                _workers.missed += ahead
                return results + _share(work, waiting[done:], min(most, left), advance)
            with _timed(seconds, left - 1):
                results.append(work(job))
            advance(1)
    if len(waiting) > 2 and sum(seconds) > _SENDING_SECONDS:
        _workers.missed += sum(seconds)
    return results


@contextmanager
def _timed(seconds: list[float], more_jobs: int) -> Iterator[None]:
    """Add a job's time to `seconds`, less what machine code that is already loaded would save.

    Time spent waiting for a busy machine is left out, since workers would only add to the queue.
    If the job ran kernels as Python, they are made ready for so many more jobs like it.
    """
    clock, processor = time.perf_counter(), time.process_time()
    python, loading = mode.python_seconds, mode.loading_seconds
    yield
    took = min(time.perf_counter() - clock, time.process_time() - processor)
    python, loading = mode.python_seconds - python, mode.loading_seconds - loading
    seconds.append(max(0.0, took - python - loading))
    prepare(python * more_jobs)


def _share(
    work: Callable[[Job], Result],
    jobs: Sequence[Job],
    workers: int,
    advance: Callable[[float], object],
) -> list[Result]:
    """The results of the jobs, from worker processes. An error or Ctrl-C ends them all."""
    from concurrent.futures import BrokenExecutor

    from joblib import Parallel, delayed

    parallel = Parallel(
        workers, backend="loky", return_as="generator", max_nbytes=None, initializer=_begin
    )
    results = []
    try:
        with _deaf_to_ctrl_c():
            found = parallel(delayed(_attempt)(work, job, mode.machine_code) for job in jobs)
        with warnings.catch_warnings(), closing(found):
            warnings.filterwarnings("ignore", module="joblib")  # that jobs were left undone
            for result in found:
                if isinstance(result, _Failure):
                    raise result.error
                results.append(result)
                advance(1)
    except BrokenExecutor:
        raise SizeupError(
            "a worker process died, perhaps for lack of memory. "
            f"Set {CORES_VARIABLE}=1 to do one job at a time."
        ) from None
    return results


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers started inside inherit this, so that none prints a traceback while it starts up."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def _begin() -> None:
    """Set up a worker: it keeps to one core, leaves Ctrl-C to its parent, and ends with it."""
    parent = os.getppid()

    def end_with_parent() -> None:  # one that is killed outright cannot end its workers
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    os.environ[CORES_VARIABLE] = "1"
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _attempt(work: Callable[[Any], Any], job: object, machine_code: bool) -> object:
    """In a worker: a job's result, or its _Failure."""
    mode.cached_code = True  # its jobs are sure to pay for loading
    mode.machine_code |= machine_code
    try:
        return work(job)
    except Exception as error:
        error.add_note(traceback.format_exc())  # a traceback does not survive the way back
        return _Failure(error)
