"""A race: the same work done by us and by a peer, and a check that the answers agree."""

import signal
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Race:
    """Modules in `benchmarks/races/` each list theirs in `RACES`.

    `ours` goes from the DataFrame to the result through the public call. `peer` gets the same
    table, both cores and the same folds. It raises PeerMissing if it is not installed, and
    returns a Timed if it runs in another process and times itself there.
    """

    work: str
    peer_name: str
    target: float  # how many times faster we mean to be
    table: Callable[[], Any]
    ours: Callable[[pd.DataFrame], Any]
    peer: Callable[[pd.DataFrame], Any]
    agree: Callable[[Any, Any], bool]


@dataclass(frozen=True)
class Timed:
    answer: Any
    seconds: float


class PeerMissing(Exception):
    """The peer is not installed here; the message says how to get it."""


def timed(work, table, most=5, enough=2.0) -> Timed:
    """The best of up to `most` runs, stopping early once they have taken `enough` seconds."""
    runs, began = [], time.perf_counter()
    while len(runs) < most and time.perf_counter() - began < enough:
        start = time.perf_counter()
        answer = work(table)
        seconds = time.perf_counter() - start
        runs.append(answer if isinstance(answer, Timed) else Timed(answer, seconds))
    return min(runs, key=lambda run: run.seconds)


def traced(work, table) -> tuple[Timed, int]:
    """One run, and the peak bytes that Python, NumPy and Numba allocate; no others are seen."""
    tracemalloc.start()
    try:
        return timed(work, table, most=1), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Pause the alarm that stops a slow peer, if one is set, for work that is not the peer's."""
    left = signal.setitimer(signal.ITIMER_REAL, 0)[0]
    yield
    signal.setitimer(signal.ITIMER_REAL, left)
