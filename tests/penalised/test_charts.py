import numpy as np
import pytest

import featsel_core as fs
from featsel_core.charts import style
from featsel_core.charts.path import path_chart, penalty_curve_chart, shrinkage_chart
from featsel_core.charts.projection import loadings_chart, scores_chart, scree_chart
from featsel_core.charts.threshold_curve import threshold_chart
from featsel_core.data.samples import SAMPLES
from featsel_core.embedded.penalised import at_penalty
from featsel_core.embedded.threshold_curve import threshold_curve
from featsel_core.models.projections.lda import LDA
from featsel_core.models.projections.pca import PCA


def colours(result):
    return {line.name: line.line.color for line in shrinkage_chart(result, 1.0).data}


def test_dropped_paths_turn_grey_and_the_others_keep_their_colours():
    data = SAMPLES["boston"].dataset()
    result = fs.Lasso().run(data)
    before, moved = colours(result), at_penalty(result, data, 2.0)
    kept = {name: colour for name, colour in colours(moved).items() if colour != style.DROPPED}
    assert kept == {name: before[name] for name in moved.selected}
    assert 0 < len(kept) < len(result.selected)


def test_the_curves_mark_their_choices():
    data = SAMPLES["diabetes"].dataset()
    result = fs.Lasso().run(data)
    path = result.details
    marks = [trace.x[0] for trace in penalty_curve_chart(path, path.penalties[3]).data[2:]]
    assert marks == [path.best_penalty, path.penalties[3], path.one_error_penalty]
    found = threshold_curve(result, data)
    chart = threshold_chart(found)
    tick = chart.layout.xaxis.ticktext[int(chart.data[-1].x[0])]
    assert tick.startswith(f"{found.best_threshold:.3g}<br>")


@pytest.mark.parametrize("sample", ["iris", "subscribers", "diabetes"])
def test_projections_draw_every_row_and_no_name_as_html(sample):
    frame, target = SAMPLES[sample].frame().add_prefix("<b>"), f"<b>{SAMPLES[sample].target}"
    data = fs.Dataset(frame, target)
    for method in (PCA(), LDA()) if data.classes else (PCA(),):
        found = method.fit(data)
        across, up, *_ = [*found.scores, None]
        scores = scores_chart(found, data, across, up)
        assert sum(len(trace.x) for trace in scores.data) == len(data.y)
        assert scree_chart(found, 1).data[-1].y[-1] == pytest.approx(1)
        charts = (scores, loadings_chart(found), shrinkage_chart(fs.Ridge().run(data), 1.0))
        assert not any("<b>" in str(chart.to_dict()) for chart in charts)


def test_the_unnamed_paths_share_a_trace_and_keep_their_shapes_and_names():
    settings = np.array([8.0, 4, 2, 1, 0.5])
    values = np.array([[1.0, 2, 3, 4, 5], [0, 0, 0, 1, 2], [0, 0, 0, 0, 0]]).T
    kept = np.array([True, False, False])
    grey, named = path_chart(settings, values, ["a", "<b>", "c"], 1, y="", kept=kept).data
    assert (named.name, list(named.y)) == ("a", [1, 2, 3, 4, 5])
    drawn = zip(grey.hovertext, grey.x, grey.y, strict=True)
    points = [point for point in drawn if not np.isnan(point[2])]
    second = [("&lt;b&gt;", x, y) for x, y in ((8, 0), (2, 0), (1, 1), (0.5, 2))]
    assert points == [*second, ("c", 8, 0), ("c", 0.5, 0)]
    assert np.isnan(grey.y[len(second)])
