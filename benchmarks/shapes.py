"""Every method on eight shapes of table, beside its fastest peer, and how its cost grows.

    python -m benchmarks.shapes [WORD...]

A word picks the methods, or the shapes, whose names hold it; "growth" counts as a shape.
"""

import sys
from functools import cache
from math import log

import featsel_core as fs
from benchmarks.measure import Run, run_ours, run_peer
from benchmarks.peers import PEERS
from benchmarks.race import PeerMissing, timed
from benchmarks.tables import table

SHAPES = {
    "150 x 4": (150, 4, 3),
    "5,000 x 40": (5000, 40),
    "100,000 x 100": (100_000, 100),
    "1,000,000 x 20": (1_000_000, 20),
    "100 x 20,000": (100, 20_000),
    "ten classes": (5000, 40, 10),
    "categories": (5000, 40, 0, 0.8),
    "gaps": (5000, 40, 0, 0.0, 0.2),
}
LONG = ["100,000 x 100", "1,000,000 x 20"]
NOTICEABLE_SECONDS, NOTICEABLE_BYTES = 0.1, 5e6

GROWTH, GROWTH_COLUMNS = "growth", 10
COSTS = {
    "n p": lambda n, p: n * p,
    "n p²": lambda n, p: n * p**2,
    "n p log n": lambda n, p: n * p * log(n),
    "n^1.8 p": lambda n, p: n**1.8 * p,
    "n² p": lambda n, p: n**2 * p,
}
# The rows to start from, few enough that ten times as many are not sampled, and the cost's bound.
STATED = {
    "Variance": (50_000, "n p"),
    "Correlation": (50_000, "n p"),
    "ChiSquare": (50_000, "n p log n"),
    "MutualInformation": (5000, "n p log n"),
    "MIC": (500, "n^1.8 p"),
    "MRMR": (50_000, "n p²"),
    "ReliefF": (500, "n² p"),
    "RFE": (50_000, "n p²"),
    "Stepwise": (50_000, "n p²"),
    "BestSubset": (50_000, "n p²"),
    "ForestElimination": (500, "n p log n"),
    "Boruta": (500, "n p log n"),
    "Lasso": (50_000, "n p²"),
    "Ridge": (50_000, "n p²"),
    "ElasticNet": (50_000, "n p²"),
    "DecisionTree": (5000, "n p log n"),
    "RandomForest": (2000, "n p log n"),
    "XGBoost": (2000, "n p"),
}

frame_of = cache(table)


def start_table(title, *headings) -> None:
    print(f"\n{title}\n")
    print_row("Method", *headings)
    print("|---" * (len(headings) + 1) + "|")


def print_row(*cells) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def marked(text, missed) -> str:
    return f"**{text}**" if missed else text


def against_peer(name, frame, ours: Run) -> str:
    limit = max(ours.seconds + min(ours.seconds, 1.5), NOTICEABLE_SECONDS)
    peer, sample = run_peer(name, frame, ours, limit), "†" if ours.sample else ""
    if isinstance(peer, Exception):
        print(f"{PEERS[name].name}: {peer!r}", file=sys.stderr)
        return "no peer" if isinstance(peer, PeerMissing) else "peer failed"
    if peer is None:
        return f">{limit / ours.seconds:.1f}{sample}"
    return marked(f"{peer / ours.seconds:.2f}{sample}", NOTICEABLE_SECONDS < peer < ours.seconds)


def race(names, shapes) -> dict[tuple[str, str], Run]:
    start_table(
        "The peer's time over ours. >: the peer was stopped there. †: both used our sample of the "
        "rows. Bold: we are slower than a peer that takes over 0.1 s.",
        "Peer",
        *shapes,
    )
    runs = {}
    for name in names:
        cells = []
        for shape in shapes:
            frame = frame_of(*SHAPES[shape])
            try:
                runs[name, shape] = run_ours(fs.METHODS[name](), frame)
            except fs.DataError:
                cells.append("refuses")
            else:
                cells.append(against_peer(name, frame, runs[name, shape]))
        print_row(name, PEERS[name].name, *cells)
    return runs


def print_runs(title, cell, runs, names, shapes) -> None:
    start_table(title, *shapes)
    for name in names:
        cells = (cell(runs[name, s], s) if (name, s) in runs else "refuses" for s in shapes)
        print_row(name, *cells)


def seconds(run, _) -> str:
    return f"{run.seconds:.2g}" if run.seconds < 10 else f"{run.seconds:.0f}"


def memory(run, shape) -> str:
    ratio = run.peak / frame_of(*SHAPES[shape]).memory_usage(deep=True).sum()
    return marked(f"{ratio:.1f}", ratio > 5 and run.peak > NOTICEABLE_BYTES)


def estimate(run, _) -> str:
    missed = not 0.5 <= run.estimate <= 2
    noticeable = run.seconds * max(run.estimate, 1) > 5 * NOTICEABLE_SECONDS
    return marked(f"{run.estimate:.2f}", missed and noticeable)


def silence(run, _) -> str:
    return marked(f"{run.silence:.2f}", run.silence > 1)


def passes(run, shape) -> str:
    return f"{run.seconds / one_pass(shape):,.0f}" + ("†" if run.sample else "")


@cache
def one_pass(shape) -> float:
    return timed(lambda cells: cells.sum(), frame_of(*SHAPES[shape]).to_numpy()).seconds


REPORTS = {
    "Our seconds, from the DataFrame to the result.": seconds,
    "Our peak memory, fitted trees aside, over the table's. Bold: over 5, and 5 MB.": memory,
    "Our estimate over the time taken. Bold: off by over 2x, and over half a second.": estimate,
    "The most seconds between two progress reports. Bold: over 1.": silence,
}


def growth(names) -> None:
    start_table(
        f"Growth from n rows and {GROWTH_COLUMNS} columns: time (the stated bound), and memory.",
        "Stated cost",
        "n",
        "Time, 10 n",
        "Time, 10 p",
        "Memory, 10 n",
        "Memory, 10 p",
    )
    for name in names:
        rows, stated = STATED[name]
        sizes = [(rows, GROWTH_COLUMNS), (10 * rows, GROWTH_COLUMNS), (rows, 10 * GROWTH_COLUMNS)]
        base, *grown = (run_ours(fs.METHODS[name](), frame_of(*size)) for size in sizes)
        times, memories = [], []
        for size, run in zip(sizes[1:], grown, strict=True):
            factor = run.seconds / base.seconds
            bound = COSTS[stated](*size) / COSTS[stated](*sizes[0])
            times.append(marked(f"{factor:.1f}x ({bound:.0f}x)", factor > 1.5 * bound))
            memories.append(f"{run.peak / base.peak:.1f}x")
        print_row(name, stated, f"{rows:,}", *times, *memories)


def picked(names, words) -> list[str]:
    return [name for name in names if any(word.lower() in name.lower() for word in words)] or names


def main(words) -> None:
    names, sections = picked(list(fs.METHODS), words), picked([*SHAPES, GROWTH], words)
    for name in names:  # loads the libraries and the compiled kernels
        for classes in (0, 3):
            fs.METHODS[name]().run(fs.Dataset(table(100, 4, classes, 0.5, 0.1), "y"))
    if shapes := [shape for shape in sections if shape != GROWTH]:
        runs = race(names, shapes)
        for title, cell in REPORTS.items():
            print_runs(title, cell, runs, names, shapes)
        if long := [shape for shape in shapes if shape in LONG]:
            title = "Our time in passes over the data; one pass is the sum of all the cells."
            print_runs(title, passes, runs, names, long)
    if GROWTH in sections:
        growth(names)


if __name__ == "__main__":
    main(sys.argv[1:])
