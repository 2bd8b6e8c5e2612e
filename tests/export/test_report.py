import numpy as np
import pandas as pd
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
    assert "<td>Yes</td>" in body
    assert "What the words mean" in body
    assert "<b>a" not in body


def test_a_comparisons_report_leads_with_five_columns_and_explains_the_rest():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(200, 7)), columns=list("abcdefg"))
    data = quiet(frame.assign(y=frame @ np.arange(9, 2, -1) + 6 * rng.normal(size=200)))
    answer = fs.compare(data, [fs.Lasso(), ["a", "b"]])
    body = report(answer, data, Source("t.csv")).partition("<body>")[2]
    own, five = answer.methods.at["Your own list", "score"], answer.curve.at[5, "score"]
    in_order = [
        f"Your own list gives R² {own:.2f}",
        f"Stopping the search at 5 columns gives R² {five:.2f}",
        "its score flatters",
        "<h3>5. ",
        "need not be its cause",
        "<h3>6. ",
        fs.Lasso.summary,
        "Linear model: ",
    ]
    places = [body.index(words) for words in in_order]
    assert places == sorted(places)
