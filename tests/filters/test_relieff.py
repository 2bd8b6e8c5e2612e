import numpy as np
import pandas as pd
import pytest

import featsel_core as fs
from featsel_core.filters import relieff


def by_definition(x, y, k, balanced):
    """ReliefF for classes of equal size, or RReliefF, with every distance written out."""
    x = x / (2 * np.abs(x - x.mean(axis=0)).mean(axis=0) if balanced else np.ptp(x, axis=0))
    differences, weights = np.minimum(np.abs(x[:, None] - x), 1), []
    for own in differences.transpose(2, 0, 1):
        distances = differences.sum(axis=2) - balanced * own + np.diag(np.full(len(x), np.inf))
        if y.dtype == float:
            near = np.argsort(distances)[:, :k]
            miss = np.abs(y[near] - y[:, None]) / np.ptp(y)
        else:
            by_class = [np.argsort(np.where(y == c, distances, np.inf))[:, :k] for c in set(y)]
            near = np.hstack(by_class)
            miss = 1.0 * (y[near] != y[:, None])
        found = np.take_along_axis(own, near, axis=1)
        weights.append(np.average(found, weights=miss) - np.average(found, weights=1 - miss))
    return weights


@pytest.mark.parametrize("form", ["balanced", "classic"])
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_it_equals_its_definition(classes, form):
    x = np.random.default_rng(0).normal(size=(120, 9))
    y = x[:, 0] + x[:, 1] * x[:, 2]
    y = pd.qcut(y, classes, labels=False) if classes else y
    data = fs.Dataset(pd.DataFrame(x).add_prefix("x").assign(y=y), "y")
    scores = fs.ReliefF(neighbours=5, form=form).run(data).table["score"]
    assert scores.tolist() == pytest.approx(by_definition(x, y, 5, form == "balanced"), abs=2e-4)
    assert scores["x0"] > 0.02


@pytest.mark.parametrize("noise", [0, 0.3], ids=["classes", "number"])
def test_it_finds_columns_that_matter_only_together(noise):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(600, 15))).add_prefix("x")
    frame["side"] = rng.choice(["left", "right"], 600)
    y = ((frame["x0"] > 0) ^ (frame["side"] == "left")) + noise * rng.normal(size=600)
    data = fs.Dataset(frame.assign(y=y), "y")
    assert set(fs.ReliefF().run(data).keep(top=2).selected) == {"x0", "side"}
    assert fs.Correlation().run(data).table["score"][["x0", "side"]].max() < 0.12


def test_noise_scores_nothing_when_a_class_is_rare():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(2000, 3))).add_prefix("x")
    frame["levels"] = [f"level {level}" for level in rng.integers(50, size=2000)]
    data = fs.Dataset(frame.assign(y=rng.random(2000) < 0.05), "y")
    assert fs.ReliefF().run(data).table["score"].abs().max() < 0.015


@pytest.mark.filterwarnings("ignore:Will you")
def test_a_column_that_only_names_the_subject_earns_nothing_under_a_group_plan():
    rng = np.random.default_rng(0)
    subject = np.repeat(np.arange(60), 12)
    traits = rng.normal(size=(60, 6))[subject] + 0.01 * rng.normal(size=(720, 6))
    frame = pd.DataFrame(traits).add_prefix("x").assign(y=subject % 2, subject=subject)
    fooled = fs.ReliefF().run(fs.Dataset(frame, "y", exclude=["subject"])).table["score"]
    grouped = fs.ReliefF().run(fs.Dataset(frame, "y", groups="subject")).table["score"]
    assert fooled.min() > 3 * grouped.abs().max()


def test_past_its_limit_it_samples_and_says_so(monkeypatch, iris):
    monkeypatch.setattr(relieff, "MOST_ROWS", 100)
    assert [notice.kind for notice in fs.ReliefF().run(iris).notices] == ["sampled"]
    assert fs.ReliefF(all_rows=True).run(iris).notices == []


@pytest.mark.parametrize("column", ["a", "y"])
def test_one_wild_value_hides_no_column(column):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.normal(size=(400, 7)), columns=[*"abcdef", "y"])
    frame["y"] += 2 * frame["a"] - 1.5 * frame["b"]
    frame.loc[5, column] = 3e4
    assert fs.ReliefF().run(fs.Dataset(frame, "y", warn=False)).keep(top=2).selected == ["a", "b"]
