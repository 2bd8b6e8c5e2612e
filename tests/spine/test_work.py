import threading

import pytest
from threadpoolctl import threadpool_info

from featsel_core import work


def blas_threads():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


def test_stages_nest_into_one_rising_share():
    seen = []
    with work.running(seen.append), work.stage(0.5, 1.0), work.stage(0.0, 0.5):
        work.report(0.5)
        work.report(0.2)
    assert seen == [0.0, 0.5, 0.5, 0.625, 0.625, 1.0]


def test_parallel_keeps_order_and_does_not_nest_threads(monkeypatch):
    monkeypatch.setattr(work, "CORES", 3)

    def outer(item):
        inner = work.parallel(lambda _: threading.get_ident(), range(4))
        return item, set(inner) == {threading.get_ident()}

    assert work.parallel(outer, range(7)) == [(item, True) for item in range(7)]


@pytest.mark.parametrize("cores", [1, 3])
def test_a_listener_that_raises_stops_the_remaining_items(monkeypatch, cores):
    monkeypatch.setattr(work, "CORES", cores)
    started = []

    def listener(done):
        if done > 0.1:
            raise work.Cancelled

    with pytest.raises(work.Cancelled), work.running(listener):
        work.parallel(started.append, range(100))
    assert 10 <= len(started) < 20


def test_blas_is_serial_during_work_and_restored_after():
    with work.running():
        pass
    before = blas_threads()
    with work.running():
        assert set(blas_threads()) <= {1}
    assert blas_threads() == before
