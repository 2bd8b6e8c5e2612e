import pytest

import featsel_core as fs
from featsel_core.charts import chart
from featsel_core.export.report import report
from featsel_core.export.source import Source
from tests.dataset.tables import plain, quiet


@pytest.mark.parametrize(("method", "title"), [(fs.Correlation(), "Ranking"), (fs.RFE(), "Order")])
def test_a_report_draws_its_main_chart_once_and_explains_its_words(method, title):
    data = quiet(plain().rename(columns={"a": "<b>a"}))
    result = method.run(data)
    html = report(result, data, Source("t.csv"), charts={title: [chart(result)]})
    body = html.partition("<body>")[2]
    assert body.count("plotly-graph-div") == body.count(f"<h2>{title}</h2>") == 1
    assert "<th>Kept</th>" in body
    assert "What the words mean" in body
    assert "<b>a" not in body
