import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

import featsel_core as fs
from featsel_core.data.samples import SAMPLES
from featsel_core.filters import mic
from featsel_core.filters.measures import grids
from featsel_core.filters.pair import pair_scores
from tests.tables import reference


def test_all_109_of_minepys_values():
    tables = {
        "mic_shapes.csv": reference("mic_shapes.csv"),
        "boston_folds.csv": SAMPLES["boston"].frame(),
    }
    cases = reference("mic_minepy.csv")
    assert len(cases) == 109
    for case in cases.itertuples():
        x, y = tables[case.file][: case.first_rows][[case.x, case.y]].to_numpy(float).T
        assert grids.best_grid(x, y, case.alpha, case.c).mic == pytest.approx(case.mic, abs=1e-9), (
            case
        )


def test_the_method_gives_minepys_values_too():
    cases = reference("mic_minepy.csv").query("file == 'boston_folds.csv'")
    scores = fs.MIC().run(SAMPLES["boston"].dataset()).table["score"]
    assert scores[cases["x"]].tolist() == pytest.approx(cases["mic"].tolist(), abs=1e-9)


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_iris(iris, task):
    data = fs.Dataset(iris.frame.assign(species=iris.y), "species", task=task)
    expected = [0.64219590, 0.40824652, 0.91829583, 0.91829583]
    assert fs.MIC().run(data).table["score"].tolist() == pytest.approx(expected, abs=5e-9)


@pytest.mark.parametrize("shape", ["line", "parabola", "sine", "circle", "ties", "mostly_zero"])
def test_the_best_grid_reaches_the_score(shape):
    x, y = reference("mic_shapes.csv")[[shape, "y"]].to_numpy().T
    grid = grids.best_grid(x, y)
    columns, rows = len(grid.x_cuts) + 1, len(grid.y_cuts) + 1
    information = mutual_info_score(np.digitize(x, grid.x_cuts), np.digitize(y, grid.y_cuts))
    assert columns * rows <= 600**0.6
    assert information / np.log(min(columns, rows)) == pytest.approx(grid.mic)


def test_a_search_in_steps_gives_the_same_grid(monkeypatch):
    x, y = reference("mic_shapes.csv")[["circle", "y"]].to_numpy().T
    whole = grids.best_grid(x, y)
    monkeypatch.setattr(grids, "_CELLS_AT_ONCE", 0)
    assert grids.best_grid(x, y).mic == whole.mic


def test_a_parabola_is_missed_by_pearson_alone():
    x = np.linspace(-1, 1, 400)
    found = pair_scores(x, x**2)
    assert (found.pearson, found.mic) == pytest.approx((0, 1), abs=1e-4)
    assert found.information > 2
    flat = pair_scores([1, 2, np.nan, 4], [5, 5, 5, 5])
    assert (flat.pearson, flat.information, flat.mic) == (0, 0, 0)
    with pytest.raises(fs.DataError, match="same length"):
        pair_scores([1, 2], [1])


@pytest.mark.parametrize("classes", [0, 4])
def test_the_names_of_levels_and_classes_change_nothing(classes):
    rng = np.random.default_rng(0)
    level, x = rng.integers(7, size=300), rng.normal(size=300)
    y = rng.normal(size=7)[level] + x + rng.normal(size=300)

    def scores(letters):
        target = np.array(list(letters))[pd.qcut(y, 4, labels=False)] if classes else y
        frame = pd.DataFrame({"level": np.array(list(letters))[level], "x": x, "y": target})
        return fs.MIC().run(fs.Dataset(frame, "y")).table

    pd.testing.assert_frame_equal(scores("abcdefg"), scores("dagbfce"))


def test_p_values_are_a_separate_call_that_the_method_reproduces(monkeypatch):
    monkeypatch.setattr(mic, "SHUFFLES", (100, 100))
    data = fs.Dataset(reference("mic_shapes.csv")[["line", "circle", "noise", "y"]], "y")
    first = fs.MIC().run(data)
    assert "p" not in first.table
    tested = fs.MIC().with_p_values(first, data)
    assert tested.keep(fdr=0.01).selected == ["line", "circle"]
    assert tested.table["chance"]["noise"] == pytest.approx(0.17, abs=0.02)
    assert tested.table["chance"]["noise"] < tested.table["noise_floor"]["noise"] < 0.22
    assert tested.again(data).table.equals(tested.table)


def test_past_its_limit_it_samples_and_says_so(monkeypatch, iris):
    monkeypatch.setattr(mic, "MOST_ROWS", 100)
    assert [notice.kind for notice in fs.MIC().run(iris).notices] == ["sampled"]
    assert fs.MIC(all_rows=True).run(iris).notices == []
