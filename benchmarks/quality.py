"""How good Compare's answers are: `python -m benchmarks.quality [SECTION...] [--seeds 2000 2010]`.

Seeds under 2000 are for development, so report only those from there up.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import featsel_core as fs
from benchmarks import planted, problems
from featsel_core.compare.holdout import score_on

FIRST_SEED = 2000
FRESH_ROWS = 10_000
REAL_FILES = Path(__file__).parents[2] / "shared" / "data"
# File, target (or its position) and what a user would answer to the audit's questions.
REAL_TABLES = [
    ("titanic_train.csv", "Survived", {}),
    ("iris.data", -1, {}),
    ("wdbc_kaggle_data.csv", "diagnosis", {}),
    ("vote.arff", "Class", {}),
    ("housing.data", -1, {}),
    ("insurance-chinese_gbk.csv", -1, {}),
    ("Concrete_Data.xls", -1, {}),
    ("ENB2012_data.xlsx", "Y1", {"exclude": ["Y2"]}),
    ("Algerian_forest_fires.csv", -1, {}),
    ("student-mat_stray_semicolon.csv", "G3", {}),
    ("bike_day.csv", "cnt", {"exclude": ["casual", "registered"]}),
    ("winequality-red.csv", "quality", {"task": "regression"}),
    ("abalone.txt", -1, {}),
    ("colon_62x2000.csv", -1, {}),
    ("telco_churn.csv", "Churn", {}),
    ("mushrooms.csv", "type", {}),
    ("ames_train.csv", "SalePrice", {}),
    ("adult-train.csv", -1, {}),
]
# Small samples, where selection flatters most.
CALIBRATION = [
    ("few_rows", 80),
    ("many_weak", 300),
    ("ring", 300),
    ("multiclass", 300),
    ("products", 300),
]


def truth(seeds, only):
    """F1 of the recommended columns against the useful ones, on the planted problems."""

    def problem(name, seed):
        frame, task, useful = planted.PROBLEMS[name](seed)
        return fs.Dataset(frame, "y", task=task), useful

    _report_f1(problem, _among(planted.PROBLEMS, only), seeds or _seeds(10))


def other_shapes(seeds, only):
    """The same on problems of other shapes."""

    def problem(name, seed):
        frame, _, useful, options = problems.draw(name, seed)
        return fs.Dataset(frame, "y", **options), useful

    _report_f1(problem, _among(problems.NAMES, only), seeds or _seeds(10))


def noise(seeds, only):
    """How often nothing is recommended when nothing predicts the target."""
    seeds = seeds or _seeds(20)
    tables = (fs.Dataset(planted.noise(seed)[0], "y") for seed in seeds)
    empty = sum(not fs.compare(data).recommended for data in tables)
    print(f"Nothing recommended in {empty} of {len(seeds)} seeds.")


def honesty(seeds, only):
    """The stated score, and the flattering one, less the score on a large fresh sample."""
    sources, rows = [one for one in CALIBRATION if not only or one[0] in only], []
    for seed in seeds or _seeds(50):
        name, size = sources[seed % len(sources)]
        frame, fresh, _, _ = problems.draw(name, seed, FRESH_ROWS, size)
        data = fs.Dataset(frame, "y")
        answer = fs.compare(data)
        real = score_on(data, answer.recommended, fresh, answer.metric, answer.model).score
        excess = answer.score - real
        rows.append((name, excess, answer.flattering_score - real, abs(excess) <= answer.margin))
    table = pd.DataFrame(rows, columns=["source", "stated", "flattering", "covered"])
    _row(
        "Source",
        "Seeds",
        "Stated less fresh",
        "Flattering less fresh",
        "95% interval covers",
        head=True,
    )
    for name, part in [*table.groupby("source"), ("all", table)]:
        stated = f"{part['stated'].mean():+.3f} ± {part['stated'].sem():.3f}"
        _row(
            name,
            len(part),
            stated,
            f"{part['flattering'].mean():+.3f}",
            f"{part['covered'].mean():.0%}",
        )


def copies(seeds, only):
    """Real tables with a shuffled copy of each column, and a quarter of the rows set aside.

    Ahead: the score on those rows less that of every column, in standard errors of the latter.
    The real columns are what a method that knew the copies would keep.
    """
    headings = "Kept", "Copies", "Score", "Every column", "Ahead", "Least", "Real columns' least"
    _row("Table", *headings, head=True)
    runs = []
    for file, target, options in REAL_TABLES:
        if only and not any(word in file for word in only):
            continue
        real = real_dataset(file, target, options)
        own = pd.DataFrame(_among_copies(real, seed) for seed in seeds or _seeds(3))
        scores = (f"{own[name].mean():.3f}" for name in ("score", "every"))
        leads = own["lead"].mean(), own["lead"].min(), own["real_lead"].min()
        _row(file, f"{own['kept'].mean():.1f}", own["copies"].sum(), *scores, *map(_signed, leads))
        runs.append(own)
    every = pd.concat(runs)
    behind = (every[["lead", "real_lead"]] < -1).sum()
    print(
        f"\nCopies: {every['copies'].sum()} of {every['kept'].sum()} recommended columns. "
        f"Over an error behind: {behind['lead']} of {len(every)} splits; "
        f"the real columns, {behind['real_lead']}."
    )


def _among_copies(real, seed):
    rng, sources = np.random.default_rng(seed), real.source_columns(real.features)
    shuffled = {f"shuffled {n}": rng.permutation(real.frame[n].to_numpy()) for n in sources}
    frame = pd.concat([real.frame, pd.DataFrame(shuffled, real.frame.index)], axis=1)
    data, unseen = _split(frame, real, seed)
    answer = fs.compare(data)
    found = score_on(data, answer.recommended, unseen, model=answer.model)
    reals = score_on(data, [name for name in data.features if name not in shuffled], unseen)
    every = score_on(data, data.features, unseen)
    error = every.margin / 1.96
    return {
        "kept": len(answer.recommended),
        "copies": sum(name in shuffled for name in answer.recommended),
        "score": found.score,
        "every": every.score,
        "lead": (found.score - every.score) / error,
        "real_lead": (reals.score - every.score) / error,
    }


def _signed(value):
    return f"{value:+.1f}"


def madelon(seeds, only):
    """Accuracy with few columns, on a table whose 20 useful ones work only together."""
    for seed in seeds or _seeds(1):
        answer = fs.compare(real_dataset("madelon.csv", "Y", {"seed": seed}))
        print(f"Seed {seed}: {len(answer.recommended)} columns, accuracy {answer.score:.3f}.")


def _report_f1(problem, names, seeds):
    _row("Problem", "Mean F1", "Lowest", head=True)
    means = []
    for name in names:
        drawn = (problem(name, seed) for seed in seeds)
        scores = [planted.f1(fs.compare(data).recommended, useful) for data, useful in drawn]
        means.append(np.mean(scores))
        _row(name, f"{means[-1]:.3f}", f"{min(scores):.2f}")
    _row(f"all, {len(seeds)} seeds each", f"{np.mean(means):.3f}", "")


def real_dataset(file, target, options):
    frame = fs.read_table(REAL_FILES / file).frame
    target = frame.columns[target] if isinstance(target, int) else target
    return fs.Dataset(frame, target, independent=True, warn=False, **options)


def _split(frame, real, seed):
    """Copies of a row stay on one side."""
    unseen = real.rows[
        np.random.default_rng(seed).permutation(len(real.y))[real.plan.unit] % 4 == 0
    ]
    seen = frame.drop(index=frame.index[unseen])
    options = real.options | {"task": real.task}
    return fs.Dataset(seen, real.target, warn=False, **options), frame.iloc[unseen]


def _among(names, only):
    return [name for name in names if not only or name in only]


def _seeds(count):
    return range(FIRST_SEED, FIRST_SEED + count)


def _row(*cells, head=False):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if head:
        print("|---" * len(cells) + "|")


SECTIONS = {one.__name__: one for one in (truth, other_shapes, noise, honesty, copies, madelon)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--seeds", nargs=2, type=int, metavar=("FIRST", "STOP"))
    parser.add_argument("--only", nargs="+", metavar="NAME", help="problems or files to run")
    given = parser.parse_args()
    if unknown := set(given.sections) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()}")
    for name in given.sections or SECTIONS:
        print(f"\n{SECTIONS[name].__doc__}\n")
        if name in ("copies", "madelon") and not REAL_FILES.is_dir():
            print("Skipped: needs the real files in ../shared/data.")
        else:
            SECTIONS[name](given.seeds and range(*given.seeds), given.only)


if __name__ == "__main__":
    main()
