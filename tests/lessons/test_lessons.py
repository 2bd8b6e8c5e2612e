from dataclasses import replace

import pytest

import featsel_core as fs
from featsel_core import lessons
from featsel_core.export.script import script
from featsel_core.export.source import Source
from featsel_core.lessons import LESSONS, lesson_from


def trace(shown, chart, name):
    return next(trace for trace in shown.charts[chart].data if trace.name == name)


@pytest.mark.parametrize("name", LESSONS)
def test_it_runs_at_the_ends_of_its_sliders_and_its_takeaway_follows(name):
    kind, takeaways = LESSONS[name], set()
    assert 1 <= len(kind.options()) <= 2
    for end in (0, 1):
        lesson = kind(**{name: option.span[end] for name, option in kind.options().items()})
        shown = lesson.run()
        takeaways.add(shown.takeaway)
        assert shown.charts
        assert "nan" not in shown.takeaway
        assert not lesson.dataset().questions
        assert lesson_from(repr(lesson)) == lesson
    assert len(takeaways) == 2


@pytest.mark.parametrize(
    "text", ["", "Shapes", "Shapes(1)", "Shapes(rows=10**9)", "Shapes(rows=99999)", "print(end='')"]
)
def test_a_link_can_name_only_a_lesson_within_its_sliders(text):
    assert lesson_from(text) is None


def test_a_filter_misses_the_pair_that_a_wrapper_finds():
    table = lessons.Families().run().table
    assert table.iloc[0, :2].tolist() == [1, 1]
    assert table.iloc[-1, :2].tolist() == [4, 0]
    together = lessons.Together().run().takeaway
    assert "1 of the 3" in together
    assert "3 of 3" in together


def test_mic_sees_the_shapes_that_pearson_misses():
    table = lessons.Shapes().run().table
    curved = table.loc[["parabola", "sine", "circle"]]
    assert curved["Pearson's r"].abs().max() < 0.1
    assert curved["MIC"].min() > 2 * table.loc["unrelated", "MIC"]


def test_the_lassos_split_swings_more_than_ridges():
    shown, chart = lessons.Sharing().run(), "The two coefficients in each sample"
    assert trace(shown, chart, "Lasso").x.std() > 3 * trace(shown, chart, "Ridge").x.std()
    first = fs.regression.Lasso(penalty=0.1).fit(lessons.Sharing().dataset()).coefficients
    dots = trace(shown, chart, "Lasso")
    assert [dots.x[0], dots.y[0]] == pytest.approx(first[["X1", "X2"]].tolist(), abs=1e-3)


def test_the_measures_match_the_reference_beside_them():
    table = lessons.Measures().run().table
    for name in ("weight", "gain", "cover"):
        assert table[name].to_numpy() == pytest.approx(table[f"{name}, reference"], abs=1e-5)


def test_impurity_is_fooled_and_permutation_is_not():
    takeaway = lessons.Impurity().run().takeaway
    assert "Impurity puts “more noise" in takeaway
    assert "Permutation puts “real" in takeaway


def test_stepwise_by_hand_gives_rs_sums():
    lesson = lessons.ByHand()
    assert lesson.run().table.loc["lstat", "mean"] == pytest.approx(3917.973, abs=1e-3)
    assert "better to stop" in replace(lesson, step=11).run().takeaway


def test_only_selecting_first_finds_signal_in_noise():
    first, inside, *_ = lessons.Peeking().run().charts["Cross-validated accuracy"].data
    assert first.y[-2] > 0.8
    assert inside.y.mean() == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(
    ("lesson", "kept"),
    [
        (lessons.Together(), {"pair A", "pair B", "solo"}),
        (lessons.Impurity(), {"real, 2 values"}),
    ],
)
def test_its_own_method_makes_its_point_on_its_table(lesson, kept):
    assert set(lesson.method.run(lesson.dataset()).selected) == kept


def test_a_script_makes_a_lessons_table_again():
    lesson, scope = lessons.Shapes(noise=0.3), {}
    result = fs.MIC().run(lesson.dataset())
    exec(script(result, lesson.dataset(), Source(lesson.title, sample=repr(lesson))), scope)
    assert scope["result"].table.equals(result.table)
