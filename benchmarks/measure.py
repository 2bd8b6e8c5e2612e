"""One method on one table: our time, memory and progress, and its peer's time."""

import multiprocessing
import os
import re
import signal
import time
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import joblib
import numpy as np

import featsel_core as fs
from benchmarks.peers import PEERS
from benchmarks.race import timed, traced
from featsel_core.data.sampling import sampled

SHORT_SECONDS = 1.0  # tracing memory slows a run that is shorter, so it is timed again without
FIRST_CALL_SECONDS = 0.1  # what a peer may spend on warming up, beyond its limit

# A plain fork would hang in OpenMP, which would pass for a slow peer.
_children = multiprocessing.get_context("forkserver")
_children.set_forkserver_preload(
    [__name__, "boruta", "feature_engine.selection", "skrebate", "sklearn.inspection"]
)


@dataclass(frozen=True)
class Run:
    seconds: float  # from the DataFrame to the result
    peak: int  # bytes, fitted trees aside
    estimate: float  # `Method.seconds` over the time of `Method.run`
    silence: float  # the most seconds between two progress reports
    sample: int | None  # the rows used, if not all
    settings: np.ndarray | None  # the sizes or penalties that the search went through


def run_ours(method, frame) -> Run:
    def run(frame, method=method):
        data, reports = fs.Dataset(frame, "y"), []
        result = method.run(data, lambda _: reports.append(time.perf_counter()))
        return data, result, reports

    best, peak = traced(run, frame)
    if best.seconds < SHORT_SECONDS + 2e-4 * frame.shape[1]:  # tracing costs most by the column
        del best  # or the next run's arrays land on memory that the system must first clear
        best = timed(run, frame, enough=0.3)
    if isinstance(method, fs.XGBoost):  # only its trees grow with the rounds; a forest keeps none
        peak = traced(partial(run, method=replace(method, rounds=1)), frame)[1]
    data, result, reports = best.answer
    said = " ".join(notice.message for notice in result.notices if notice.kind == "sampled")
    curve = getattr(result.details, "curve", None)
    return Run(
        seconds=best.seconds,
        peak=peak,
        estimate=method.seconds(data) / (reports[-1] - reports[0]),
        silence=np.diff(reports).max(),
        sample=int(re.findall(r"\d[\d,]+", said)[0].replace(",", "")) if said else None,
        settings=curve and curve.settings,
    )


def run_peer(name, frame, ours: Run, limit) -> float | Exception | None:
    """The peer's seconds on the rows that we used; None if they pass `limit`; or why it failed."""
    if ours.sample:
        frame = frame.iloc[sampled(fs.Dataset(frame, "y"), ours.sample)[0].rows]
    outcomes, sending = _children.Pipe(duplex=False)
    child = _children.Process(target=_peer, args=(name, frame, ours.settings, limit, sending))
    child.start()
    child.join()
    with suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGKILL)  # R or minepy, if the alarm left it running
    outcome = None if child.exitcode == -signal.SIGALRM else ChildProcessError(child.exitcode)
    while outcomes.poll():
        outcome = outcomes.recv()
    return outcome


def _peer(name, frame, settings, limit, outcomes) -> None:
    """Send the best time after each run. The alarm ends the process, even inside compiled code."""
    os.setpgrp()
    warnings.simplefilter("ignore")
    signal.setitimer(signal.ITIMER_REAL, limit + FIRST_CALL_SECONDS)
    best, work = np.inf, partial(PEERS[name].run, settings=settings)
    try:
        with joblib.parallel_config("threading"):  # starting processes would count against it
            for _ in range(2):
                best = min(best, timed(work, frame, most=1).seconds)
                outcomes.send(best)
    except Exception as error:
        outcomes.send(error)
