"""Runs everything once on tiny tables, so that no click waits for an import or the compiler.

`python -m featsel_ui.warm_up` does so ahead of time, which fills Numba's cache on disk.
"""

import gc
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

import featsel_core as fs
from featsel_core.data.samples import SAMPLES

FIRST_PAGE_SECONDS = 1.5  # left to the first page, to reach the browser
ROWS, COLUMNS = 120, 6  # on fewer rows, Compare would try no boosted trees
CORE = Path(fs.__file__).parent
# Beside Numba's cache, and out of date whenever that is.
MARK = CORE / f"__pycache__/compiled.{sys.implementation.cache_tag}.numba-{version('numba')}"


def ahead_of_time() -> None:
    """Unless that has been done since the code last changed."""
    changed = max(path.stat().st_mtime for path in CORE.rglob("*.py"))
    if not MARK.exists() or MARK.stat().st_mtime < changed:
        print("Compiling the methods for this computer, once. It may take a minute.", flush=True)
        run()


@cache
def start() -> None:
    """In the background, once for the process."""
    timer = threading.Timer(FIRST_PAGE_SECONDS, run)
    timer.daemon = True
    timer.start()


def run() -> None:
    binary, number, classes = map(_tiny, ("subscribers", "diabetes", "iris"))
    # In the order in which a visitor is likely to want them.
    for first in (fs.Correlation(), fs.RFE(), fs.Lasso()):
        fs.chart(first.run(binary)).to_json()
    fs.compare(binary, [fs.Correlation()])
    for data in (binary, number, classes):
        for kind in fs.METHODS.values():
            kind().run(data)
    fs.MIC(p_values=True).run(binary)
    for model in fs.regression.MODELS.values():
        model().fit(number)
    with suppress(OSError):  # in a read-only install, each start is taken for the first
        MARK.parent.mkdir(exist_ok=True)
        MARK.touch()
    gc.collect()
    gc.freeze()  # the libraries are here to stay, so collections need not walk through them


def _tiny(sample: str) -> fs.Dataset:
    data = SAMPLES[sample].dataset()
    return data.take(np.arange(ROWS) * (len(data.y) // ROWS)).only(data.names[:COLUMNS])


if __name__ == "__main__":
    run()
