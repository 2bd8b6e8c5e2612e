import threading
import time

from featsel_core import DataError, work
from featsel_ui import scheduler
from featsel_ui.scheduler import Job, Scheduler

PATIENCE = 60


def endless():
    while True:
        work.report(0.5)
        time.sleep(0.005)


def submitted(queue, visitor, function=endless, seconds=10):
    job = Job(function, seconds, visitor, {visitor})
    queue.submit(job)
    return job


def test_a_visitor_with_nothing_running_goes_ahead_of_one_who_has():
    queue = Scheduler(heavy_at_once=1)
    jobs = [submitted(queue, visitor) for visitor in "aaab"]
    assert [queue.place(job) for job in jobs] == [0, 2, 3, 1]
    for job in reversed(jobs):
        queue.leave(job, job.visitor)
        assert job.ended.wait(PATIENCE)
    assert [job.started is not None for job in jobs] == [True, False, False, False]


def test_a_light_job_does_not_wait_for_a_heavy_one():
    queue = Scheduler(heavy_at_once=1)
    heavy, light = submitted(queue, "a"), submitted(queue, "b", lambda: 7, seconds=0.1)
    assert light.ended.wait(PATIENCE)
    assert (light.value, heavy.ended.is_set()) == (7, False)
    queue.leave(heavy, "a")


def test_a_shared_job_stops_only_when_its_last_watcher_leaves():
    queue = Scheduler()
    job = submitted(queue, "a")
    job.watchers.add("b")
    queue.leave(job, "a")
    assert not job.cancelled
    queue.leave(job, "b")
    assert job.ended.wait(PATIENCE)
    assert job.work is None


def test_a_job_past_the_deadline_is_stopped_and_says_so(monkeypatch):
    monkeypatch.setattr(scheduler, "DEADLINE_SECONDS", 0.01)
    job = submitted(Scheduler(), "a")
    assert job.ended.wait(PATIENCE)
    assert "limit of 0.01 seconds" in job.error


def test_one_failure_reaches_nobody_else_and_shows_no_detail():
    queue, go = Scheduler(heavy_at_once=1), threading.Event()

    def fail():
        go.wait()
        raise KeyError("secret")

    def refuse():
        raise DataError("Choose another target.")

    jobs = [submitted(queue, *pair) for pair in zip("abc", (fail, refuse, lambda: 7), strict=True)]
    go.set()
    assert all(job.ended.wait(PATIENCE) for job in jobs)
    assert "fault of ours" in jobs[0].error
    assert "secret" not in jobs[0].error
    assert (jobs[1].error, jobs[2].value) == ("Choose another target.", 7)
