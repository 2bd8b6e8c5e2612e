"""How long work runs: one thread budget for the process, progress reports and cancelling.

The listener travels in a context variable, so code at any depth can report without being
handed a callback. A listener cancels the work by raising.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
R = TypeVar("R")
Progress: TypeAlias = Callable[[float], object]

_usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
CORES = int(os.environ.get("FEATSEL_THREADS") or _usable or 1)
_SECONDS_WORTH_THREADS = 2e-4  # for quicker tasks, threads only queue for the interpreter

_listener: ContextVar[Progress | None] = ContextVar("listener", default=None)
_in_worker: ContextVar[bool] = ContextVar("in_worker", default=False)


class Cancelled(Exception):
    """For a progress listener to raise when the work should stop."""


def report(done: float) -> None:
    """Say what share of the current stage is done. Call it at least twice a second."""
    if listener := _listener.get():
        listener(done)


@contextmanager
def _listening(listener: Progress | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def stage(start: float, end: float) -> Iterator[None]:
    """Make the work inside count as the part from `start` to `end` of the current stage."""
    outer = _listener.get()
    with _listening(outer and (lambda done: outer(start + done * (end - start)))):
        report(0.0)
        yield


def each(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Map in this thread, each item an equal part of the current stage."""
    results = []
    for index, item in enumerate(items):
        with stage(index / len(items), (index + 1) / len(items)):
            results.append(function(item))
    return results


def threads() -> int:
    """How many threads a library may use here: one if this thread is already one of several."""
    return 1 if _in_worker.get() else CORES


def parallel(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Like `each`, on all cores. It pays only where `function` releases the GIL."""
    tasks = list(items)
    if threads() == 1 or len(tasks) < 2:
        return each(function, tasks)
    outer, shares, lock = _listener.get(), [0.0] * len(tasks), threading.Lock()
    total, failure = 0.0, list[BaseException]()

    def advance(index: int, done: float) -> None:
        nonlocal total
        with lock:
            if failure:
                raise failure[0]
            total += max(done - shares[index], 0.0)
            shares[index] = max(done, shares[index])
            if outer:
                outer(min(total / len(tasks), 1.0))

    def run(index: int) -> R:
        _in_worker.set(True)
        _listener.set(lambda done: advance(index, done))
        try:
            report(0.0)
            result = function(tasks[index])
            report(1.0)
        except BaseException as error:
            failure.append(error)
            raise
        return result

    # A pool for each call, so that one visitor's short job never queues behind another's long one.
    with _serial_blas, ThreadPoolExecutor(min(CORES, len(tasks))) as pool:
        futures = [pool.submit(copy_context().run, run, index) for index in range(len(tasks))]
        try:
            return [future.result() for future in futures]
        except BaseException as error:
            failure.append(error)
            raise


def spread(function: Callable[[T], R], items: Sequence[T], seconds_each: float) -> list[R]:
    """`parallel` where that pays, and otherwise `each`."""
    return (parallel if seconds_each >= _SECONDS_WORTH_THREADS else each)(function, items)


@contextmanager
def running(progress: Progress | None = None) -> Iterator[None]:
    """Wrap a public call: hold it to the thread budget and send its progress to `progress`."""
    with _serial_blas, _listening(_rising(progress) if progress else _listener.get()):
        report(0.0)
        yield
        report(1.0)


def _rising(progress: Progress) -> Progress:
    """A listener that never sees the share go down, as it would when a step is repeated."""
    highest = 0.0

    def listener(done: float) -> None:
        nonlocal highest
        highest = min(max(highest, done), 1.0)
        progress(highest)

    return listener


class _SerialBlas:
    """Holds BLAS to one thread while any of our work runs, and restores it after the last.

    BLAS threads on top of ours oversubscribe the cores, and make sums depend on their number.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = _blas().limit(limits=1)
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  (SciPy has a BLAS of its own, found only once loaded)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


_serial_blas = _SerialBlas()
