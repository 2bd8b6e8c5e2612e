"""Results for a page: computed once, off its thread, with progress, time left and Cancel."""

import math
import os
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from featsel_core.data.dataset import Dataset
from featsel_ui import settings, show
from featsel_ui.scheduler import Job, Scheduler
from featsel_ui.scheduler import publish as publish

T = TypeVar("T")

MEMORY_MEGABYTES = float(os.environ.get("FEATSEL_JOB_MEGABYTES", 6000))
COPIES_OF_TABLE = 5  # what a job may need at its peak
PATIENCE_SECONDS = 1.0  # how long a page waits for a light job before it shows progress
POLL_SECONDS = 0.5


class _Shelf:
    """Jobs by key. Past `size`, the ended ones that were used longest ago are dropped."""

    def __init__(self, size: int) -> None:
        self.size, self.jobs, self.lock = size, dict[Hashable, Job](), threading.Lock()

    def job(self, key: Hashable, new: Job) -> Job:
        """The job under `key`, now watched by `new`'s visitor; if there is none, `new` starts."""
        with self.lock:
            found = self.jobs.pop(key, new)
            failed_another = found.error and new.visitor not in found.watchers
            job = self.jobs[key] = new if found.cancelled or failed_another else found
            job.watchers.add(new.visitor)
            if job is new:
                _scheduler.submit(job)
            ended = [key for key, job in self.jobs.items() if job.ended.is_set()]
            for old in ended[: -self.size]:
                del self.jobs[old]
            return job


@dataclass(eq=False)
class _Visitor:
    name: object = field(default_factory=object)  # a job holds this, and so none of the results
    shelf: _Shelf = field(default_factory=lambda: _Shelf(30))
    watching: dict[str, Job] = field(default_factory=dict)  # by slot
    cancelled: set[Hashable] = field(default_factory=set)

    def stop(self, slot: str) -> None:
        if job := self.watching.pop(slot, None):
            _scheduler.leave(job, self.name)

    def leave(self) -> None:
        for slot in list(self.watching):
            self.stop(slot)
        self.shelf.jobs.clear()


_scheduler = Scheduler()
_samples = _Shelf(300)


@st.cache_resource(scope="session", on_release=_Visitor.leave, show_spinner=False)
def _visitor() -> _Visitor:
    return _Visitor()


def result(
    label: str,
    key: Hashable,
    work: Callable[[], T],
    *,
    data: Dataset | None = None,
    seconds: float = 0.0,
    shared: bool | None = None,
    partial: Callable[[Any], object] | None = None,
    patient: bool = True,
    slot: str | None = None,
) -> T | None:
    """What `work` gives, or None while this shows progress or a refusal in its place.

    `label`, `key` and `data` together say what is computed; asking for something else in the same
    `slot`, by default the label, stops the earlier job. `work` must not call Streamlit.
    `seconds` is an estimate. Unless `patient`, the page does not wait even for a light job.
    A result on a sample is shared by all visitors: pass `shared=False` if the work uses anything
    else that this visitor gave. `partial` draws whatever the job last passed to `publish`.
    """
    visitor, key, slot = _visitor(), (label, key, data and data.digest), slot or label
    if data and (megabytes := COPIES_OF_TABLE * data.x.nbytes / 1e6) > MEMORY_MEGABYTES:
        show.problem(
            f"This would need about {megabytes:,.0f} MB, and this server allows "
            f"{MEMORY_MEGABYTES:,g} MB. Leave out some columns or keep a segment of the rows."
        )
        return None
    if key in visitor.cancelled:
        st.text(f"{label} was cancelled.")
        st.button("Run again", f"again.{label}", on_click=lambda: visitor.cancelled.discard(key))
        return None

    shared = settings.get("file", None) is None if shared is None else shared
    job = (_samples if shared else visitor.shelf).job(key, Job(work, seconds, visitor.name))
    if visitor.watching.get(slot) is not job:
        visitor.stop(slot)
        visitor.watching[slot] = job
    if not job.ended.wait(PATIENCE_SECONDS if patient and not job.heavy else 0):
        _watch(label, slot, key, job, partial)
        return None
    if job.cancelled:  # by a run of this page that was being replaced
        st.rerun()
    if job.error:
        show.problem(job.error)
    return job.value


def drop_all() -> None:
    """Stop this visitor's jobs and free their results, as when another table is loaded."""
    _visitor().leave()


def _watch(
    label: str, slot: str, key: Hashable, job: Job, partial: Callable[[Any], object] | None
) -> None:
    @st.fragment(run_every=POLL_SECONDS)
    def progress() -> None:
        if job.ended.is_set():
            st.rerun()
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"{label}: {_status(job)}", width="stretch")
                if st.button("Cancel", f"cancel.{label}"):
                    _visitor().stop(slot)
                    _visitor().cancelled.add(key)
                    st.rerun()
            st.progress(job.done)
        if partial and (so_far := job.partial) is not None:
            partial(so_far)

    progress()


def _status(job: Job) -> str:
    if place := _scheduler.place(job):
        return f"number {place} in the queue, then about {_duration(job.seconds)}"
    if not job.heavy and time.monotonic() - (job.started or 0) < 2:
        return "working"
    return f"about {_duration(job.seconds_left)} left"


def _duration(seconds: float) -> str:
    return f"{max(1, math.ceil(seconds))} s" if seconds < 90 else f"{seconds / 60:.0f} min"
