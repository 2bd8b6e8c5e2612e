"""Estimates of a wait against the wait, on real tables, planted problems and pure noise.

`python -m benchmarks.estimates [WORD...]` runs the cases whose name holds every word.
"""

import sys
import time
from functools import partial

import numpy as np

import featsel_core as fs
from benchmarks.planted import PROBLEMS
from benchmarks.quality import FIRST_SEED, REAL_TABLES, real_dataset
from benchmarks.tables import table
from featsel_core.compare import cost
from featsel_ui import warm_up

LONG_SECONDS = 1.0  # a page shows no estimate for less


def with_signal(name):
    frame, task, _ = PROBLEMS[name](FIRST_SEED)
    return fs.Dataset(frame, "y", task=task, warn=False)


def noise(rows, columns, classes):
    frame = table(rows, columns, classes)
    return fs.Dataset(frame.assign(y=np.random.default_rng(0).permutation(frame["y"])), "y")


TABLES = {
    **{real[0]: partial(real_dataset, *real) for real in REAL_TABLES},
    "madelon.csv": partial(real_dataset, "madelon.csv", -1, {}),
    "parkinsons_updrs.data": partial(real_dataset, "parkinsons_updrs.data", "total_UPDRS", {}),
    "AirQualityUCI.csv": partial(real_dataset, "AirQualityUCI.csv", "T", {}),
    **{f"planted, {name}": partial(with_signal, name) for name in PROBLEMS if name != "noise"},
    "noise": partial(noise, 3000, 30, 0),
    "noise, two classes": partial(noise, 3000, 30, 2),
    "noise, ten classes": partial(noise, 3000, 30, 10),
}
WORK = {name: (kind().seconds, kind().run) for name, kind in fs.METHODS.items()}
WORK["Compare"] = cost.seconds, fs.compare


def main(words) -> None:
    warm_up.run()
    print("| Work | Table | Estimate | Wait | Ratio |\n" + "|---" * 5 + "|")
    ratios = []
    for about, make in TABLES.items():
        data = make()
        for name, (seconds, run) in WORK.items():
            if all(word.lower() in f"{name} {about}".lower() for word in words):
                estimate, start = seconds(data), time.perf_counter()
                run(data)
                wait = time.perf_counter() - start
                if max(estimate, wait) > LONG_SECONDS:
                    ratios.append(ratio := estimate / wait)
                    verdict = f"{ratio:.2f}" + ("" if 0.5 <= ratio <= 2 else ", missed")
                    cells = name, about, f"{estimate:.1f} s", f"{wait:.1f} s", verdict
                    print(f"| {' | '.join(cells)} |", flush=True)
    print(f"\n{sum(0.5 <= ratio <= 2 for ratio in ratios)} of {len(ratios)} are within twofold.")


if __name__ == "__main__":
    main(sys.argv[1:])
