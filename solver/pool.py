"""Do many jobs on all cores. Results and errors are those that one core would give."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from types import ModuleType
from typing import Any, TypeVar

from payoffs.text.errors import SizeupError
from solver.cores import CORES_VARIABLE, cores
from solver.matrix.warm_up import prepare_workers
from solver.progress import progress

Job = TypeVar("Job")
Result = TypeVar("Result")

# A forked worker has the kernels loaded; elsewhere forking is unsafe, and it must start afresh.
_START = "fork" if sys.platform == "linux" else "spawn"
_WORTH_SHARING = {"fork": 0.15, "spawn": 3.0}  # seconds of work left
_LOADING_SECONDS = 2.0
_ALL_BYTES = 2 * 2**30
_MOST_BATCHES = 2000

_work: Callable[[Any], Any]  # a worker's own: sent once, so that it keeps what it has cached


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
                # A given pace is that of machine code, which is about 100 times quicker.
                prepare_workers(left * max(100 * pace, _pace(seconds)))
                return results + _share(work, waiting[done:], min(most, left), advance)
            began = time.perf_counter()
            results.append(work(job))
            seconds.append(time.perf_counter() - began)
            advance(1)
    return results


def _pace(seconds: list[float]) -> float:
    """How long a job takes. The first loads the kernels, so a short one tells nothing."""
    recent = seconds[max(1, len(seconds) - 20) :] or [s for s in seconds if s > _LOADING_SECONDS]
    return sum(recent) / len(recent) if recent else 0.0


def _share(
    work: Callable[[Job], Result], jobs: list[Job], workers: int, advance: Callable[[float], None]
) -> list[Result]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    size = 1 + len(jobs) // _MOST_BATCHES
    results: list[Result] = []
    pool: Any = ProcessPoolExecutor(workers, get_context(_START), _begin, (work,))
    try:
        with _starting_workers():
            batches = [pool.submit(_do, jobs[at : at + size]) for at in range(0, len(jobs), size)]
        for batch in batches:
            results += batch.result()
            advance(size)
        return results
    except BrokenExecutor:
        raise SizeupError(
            "a worker process died, perhaps for lack of memory. "
            f"Set {CORES_VARIABLE}=1 to do one job at a time."
        ) from None
    finally:
        # Before Python 3.14, a pool has no public way to stop the jobs in hand.
        for worker in list(pool._processes.values()):
            worker.kill()
        pool._result_queue._writer.close()  # or it would wait for the rest of a half-sent result
        pool.shutdown()


@contextmanager
def _starting_workers() -> Iterator[None]:
    """A new worker must not run the user's script again, nor hear Ctrl-C: the parent answers it."""
    with ExitStack() as undo:
        # Any thread may hear it, and a worker that is left half started would print a traceback.
        if threading.current_thread() is threading.main_thread():
            put_off = undo.enter_context(ExitStack())
            usual = signal.signal(
                signal.SIGINT, lambda number, _: put_off.callback(signal.raise_signal, number)
            )
            undo.callback(signal.signal, signal.SIGINT, usual or signal.SIG_DFL)
        if sys.platform == "win32":
            from ctypes import windll

            windll.kernel32.SetConsoleCtrlHandler(None, True)
            undo.callback(windll.kernel32.SetConsoleCtrlHandler, None, False)
        else:
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        if _START == "spawn":
            undo.callback(sys.modules.update, __main__=sys.modules["__main__"])
            sys.modules["__main__"] = ModuleType("__main__")
        yield


def _begin(work: Callable[[Any], Any]) -> None:
    from multiprocessing import parent_process

    def follow(parent: Any) -> None:  # one that is killed outright cannot end its workers
        parent.join()
        os._exit(1)

    global _work
    _work, os.environ[CORES_VARIABLE] = work, "1"
    threading.Thread(target=follow, args=(parent_process(),), daemon=True).start()


def _do(jobs: list[Any]) -> list[Any]:
    return [_work(job) for job in jobs]
