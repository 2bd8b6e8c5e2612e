"""The regression lab's models on a long, a wide and a mostly-category table.

Each is fitted and predicts its own rows, as on the page.
`python -m benchmarks.lab_shapes [WORD...]` runs the cases whose name holds every word.
"""

import sys
import time
from functools import partial

import numpy as np

import featsel_core as fs
from benchmarks.race import timed, traced
from benchmarks.tables import table
from featsel_core.work import running

SHAPES = {
    "long": partial(table, 200_000, 20),
    "wide": partial(table, 100, 20_000),
    "categories": partial(table, 20_000, 40, categories=0.8),
}


def measured(regressor, frame) -> str:
    def fit(frame):
        data, reports = fs.Dataset(frame, "y"), []
        with running(lambda _: reports.append(time.perf_counter())):
            regressor.fit(data).predict_within(data)
        return data, reports

    try:
        peak = traced(fit, frame)[1] / frame.memory_usage(deep=True).sum()
    except fs.DataError:
        return "refused | | |"
    run = timed(fit, frame, enough=0.3)
    data, reports = run.answer
    estimate = regressor.seconds(data) / (reports[-1] - reports[0])
    return f"{run.seconds:.2f} s | {peak:.1f}x | {estimate:.1f}x | {np.diff(reports).max():.2f} s"


def main(words) -> None:
    print("| Model | Table | Time | Peak over table | Estimate over time | Longest silence |")
    print("|---" * 6 + "|")
    for shape, make in SHAPES.items():
        frame = make()
        for name, kind in fs.regression.MODELS.items():
            if all(word.lower() in f"{name} {shape}".lower() for word in words):
                kind().fit(fs.Dataset(table(60, 3), "y"))  # loads the compiled kernels
                print(f"| {name} | {shape} | {measured(kind(), frame)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
