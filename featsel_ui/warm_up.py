"""Runs everything once on tiny tables, so that no click waits for an import or the compiler.

`python -m featsel_ui.warm_up` does so ahead of time, which fills Numba's cache on disk.
"""

import gc
import threading
from functools import cache

import numpy as np

import featsel_core as fs
from featsel_core.data.samples import SAMPLES

FIRST_PAGE_SECONDS = 1.5  # left to the first page, to reach the browser
ROWS, COLUMNS = 40, 6


@cache
def start() -> None:
    """In the background, once for the process."""
    timer = threading.Timer(FIRST_PAGE_SECONDS, run)
    timer.daemon = True
    timer.start()


def run() -> None:
    binary, number, classes = map(_tiny, ("subscribers", "diabetes", "iris"))
    for kind in fs.METHODS.values():
        for data in (binary, number, classes):
            kind().run(data)
    fs.MIC(p_values=True).run(binary)
    fs.compare(binary, [fs.Correlation()])
    for model in fs.regression.MODELS.values():
        model().fit(number)
    gc.collect()
    gc.freeze()  # the libraries are here to stay, so collections need not walk through them


def _tiny(sample: str) -> fs.Dataset:
    data = SAMPLES[sample].dataset()
    return data.take(np.arange(ROWS) * (len(data.y) // ROWS)).only(data.names[:COLUMNS])


if __name__ == "__main__":
    run()
