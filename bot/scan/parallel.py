"""Spreads batches of work over the processor's cores."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar, cast

from bot.model import Progress

T = TypeVar("T")
R = TypeVar("R")

_MAX_WORKERS = 8
# A sandbox with no semaphores, or a worker that was killed. This process then does the rest.
_NO_WORKERS = (OSError, NotImplementedError, BrokenExecutor)
_jobs: list[Callable[[], Any]] = []  # in a worker


def in_batches(
    work: Callable[[Sequence[T]], R], items: Sequence[T], size: int, stage: str, progress: Progress | None
) -> Iterator[R]:
    """Each batch's result, in order."""
    batches = [items[at : at + size] for at in range(0, len(items), size)]
    if progress and batches:
        progress(stage, 0, len(items))
    for done, result in enumerate(_map(work, batches), 1):
        if progress:
            progress(stage, min(done * size, len(items)), len(items))
        yield result


def in_threads(work: Callable[[Sequence[T]], R], items: Sequence[T], size: int) -> list[R]:
    """Each batch's result, for work that mostly waits for git."""
    with ThreadPoolExecutor(min(_cores(), _MAX_WORKERS)) as threads:
        return list(threads.map(work, [items[at : at + size] for at in range(0, len(items), size)]))


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def beside(work: Callable[[], R], meanwhile: Callable[[], None]) -> R:
    """The result of `work`. If another core can do that, this one does `meanwhile`."""
    if _cores() > 1 and _can_fork():
        with suppress(*_NO_WORKERS), _pool(1, [work]) as pool:
            result = pool.submit(_do, 0)
            meanwhile()
            return cast(R, result.result())
    return work()


def _map(work: Callable[[T], R], batches: list[T]) -> Iterator[R]:
    workers = min(_cores(), len(batches), _MAX_WORKERS)
    done = 0
    if workers > 1 and _can_fork():
        with suppress(*_NO_WORKERS), _pool(workers, [partial(work, batch) for batch in batches]) as pool:
            for result in pool.map(_do, range(len(batches))):
                done += 1
                yield result
    yield from map(work, batches[done:])


def _can_fork() -> bool:
    """Forking a process that has threads can deadlock it. The server has them, so it works on one core."""
    return threading.active_count() == 1 and hasattr(os, "fork")


@contextmanager
def _pool(workers: int, jobs: Sequence[Callable[[], object]]) -> Iterator[Executor]:
    """Its workers get the jobs as they fork, so that only results are pickled."""
    import multiprocessing
    from concurrent.futures.process import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker, (jobs,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(jobs: Sequence[Callable[[], object]]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it with no traceback
    _jobs[:] = jobs


def _do(job: int) -> Any:
    return _jobs[job]()
