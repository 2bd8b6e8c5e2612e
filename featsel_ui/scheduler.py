"""Work that runs off the page's thread, in a queue that all visitors share. No Streamlit here."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from featsel_core.messages import DataError
from featsel_core.work import Cancelled, running

HEAVY_AT_ONCE = int(os.environ.get("FEATSEL_JOBS", 2))
DEADLINE_SECONDS = float(os.environ.get("FEATSEL_DEADLINE_SECONDS", 900))
HEAVY_SECONDS = 1.5  # a job expected to take less does not queue
PAUSE_SECONDS, STINT_SECONDS = 0.06, 0.02  # a heavy job's rest and work while a light one runs

_current: ContextVar["Job"] = ContextVar("current")


@dataclass(eq=False)
class Job:
    work: Callable[[], Any] | None  # let go of when the job ends, with the data that it holds
    seconds: float  # an estimate
    visitor: Hashable
    watchers: set[Hashable] = field(default_factory=set)  # with none left, the job stops
    started: float | None = None
    done: float = 0.0
    partial: Any = None
    value: Any = None
    error: str = ""
    ended: threading.Event = field(default_factory=threading.Event)
    cancelled: bool = False

    @property
    def heavy(self) -> bool:
        return self.seconds >= HEAVY_SECONDS

    @property
    def seconds_left(self) -> float:
        """The estimate at first, giving way to the pace so far as the work goes on."""
        elapsed = time.monotonic() - (self.started or time.monotonic())
        trust = min(1.0, 4 * self.done)
        total = trust * elapsed / max(self.done, 1e-9) + (1 - trust) * max(self.seconds, elapsed)
        return total * (1 - self.done)

    def run(self, pause: Callable[[], object]) -> None:
        """`pause` is called with every report of progress."""

        def listener(done: float) -> None:
            self._advance(done)
            pause()

        assert self.work
        _current.set(self)
        try:
            with running(listener):
                self.value = self.work()
        except Cancelled:
            self.error = "Cancelled."
        except DataError as refusal:
            self.error = str(refusal)
        except MemoryError:
            self.error = "There is not enough memory for this. Use fewer rows or columns."
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            self.error = (
                "This failed through a fault of ours. Try other settings or another method."
            )

    def _advance(self, done: float) -> None:
        self.done = done
        if self.cancelled:
            raise Cancelled
        if self.started and time.monotonic() - self.started > DEADLINE_SECONDS:
            raise DataError(
                f"Stopped at this server's limit of {DEADLINE_SECONDS:g} seconds. "
                "Use fewer rows or columns, or a quicker method."
            )


def publish(partial: Any) -> None:
    """From inside a job: offer what it has found so far."""
    _current.get().partial = partial


def _give_way() -> None:
    """Let pages and light jobs go before this thread and those that it starts."""
    sys.setswitchinterval(0.0005)  # a page waits this long each time that it asks for the GIL
    if sys.platform == "linux":  # elsewhere this would slow the whole process
        os.nice(10)


class Scheduler:
    """Light jobs start at once. Heavy ones take turns, a visitor with none running going first."""

    def __init__(self, heavy_at_once: int = HEAVY_AT_ONCE) -> None:
        self._heavy_at_once = heavy_at_once
        self._lock = threading.RLock()
        self._waiting: list[Job] = []
        self._running: list[Job] = []
        self._light: list[Job] = []

    def submit(self, job: Job) -> None:
        with self._lock:
            if job.heavy:
                self._waiting.append(job)
                self._start_next()
            else:
                self._light.append(job)
                self._start(job)

    def place(self, job: Job) -> int:
        """The job's place in the queue, from 1; 0 once it has started."""
        with self._lock:
            return self._in_turn().index(job) + 1 if job in self._waiting else 0

    def leave(self, job: Job, visitor: Hashable) -> None:
        """`visitor` no longer wants the result. The job stops if nobody else does."""
        with self._lock:
            job.watchers.discard(visitor)
            if not job.watchers and not job.ended.is_set():
                job.cancelled = True
                if job in self._waiting:
                    self._end(job)

    def _in_turn(self) -> list[Job]:
        jobs = [*self._running, *self._waiting]
        earlier = {
            job: sum(j.visitor == job.visitor for j in jobs[:i]) for i, job in enumerate(jobs)
        }
        return sorted(self._waiting, key=earlier.__getitem__)

    def _start_next(self) -> None:
        while self._waiting and len(self._running) < self._heavy_at_once:
            job = self._in_turn()[0]
            self._waiting.remove(job)
            self._running.append(job)
            self._start(job)

    def _start(self, job: Job) -> None:
        rested = time.monotonic()

        def pause() -> None:
            """A low priority alone is not enough, since it does not reach the GIL."""
            nonlocal rested
            if job.heavy and self._light and time.monotonic() - rested > STINT_SECONDS:
                time.sleep(PAUSE_SECONDS)
                rested = time.monotonic()

        def run() -> None:
            try:
                if job.heavy:
                    _give_way()
                job.run(pause)
            finally:
                self._end(job)

        job.started = time.monotonic()
        threading.Thread(target=run, name="featsel-job", daemon=True).start()

    def _end(self, job: Job) -> None:
        with self._lock:
            job.work = job.partial = None
            for jobs in (self._waiting, self._running, self._light):
                if job in jobs:
                    jobs.remove(job)
            job.ended.set()
            self._start_next()
