"""Saving a model, loading one, and predicting for new rows."""

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from featsel_core.data.reading import read_table
from featsel_core.messages import DataError, Notice, counted, listed
from featsel_core.regression import Model, load
from featsel_core.regression.forecast import Forecast, forecast
from featsel_core.regression.neighbourhood import Neighbourhood
from featsel_ui import jobs, show
from featsel_ui.lab.fitted import Fitted

EXAMPLE_ROWS = 20
PREVIEW_ROWS = 1000
EXPLANATION = """
The saved file is plain JSON with all that a prediction needs: the columns and their levels, the
means that fill gaps, the scales and the coefficients. A tree's file has its questions, and a
locally weighted model's has its rows. Later releases open it, and a changed file is refused.

New rows are matched by column name, in any order, and further columns are passed through. A gap is
treated as the gaps in training were. In a linear model, a level that was never seen counts as the
average of the known ones. Both are counted. Trust a prediction only for rows like those that the
model learnt from: a curve can go anywhere beyond them.

In Python: `fs.regression.load("model.json").predict(frame)`.
"""


def draw(fitted: Fitted | None) -> None:
    """A saved model can be loaded whether or not one has been fitted here."""
    saving, loading, rows = st.columns(3)
    with saving:
        st.subheader("1. Save", anchor=False)
        if fitted:
            _save(fitted)
    with loading:
        st.subheader("2. Load, another day", anchor=False)
        saved = st.file_uploader("A saved model. Without one, the model here is used.", key="model")
    with rows:
        st.subheader("3. Predict", anchor=False)
        new = st.file_uploader(
            "New rows, with the model's columns under the same names.", key="rows"
        )
    if saved:
        model = jobs.result("Loading", saved.file_id, lambda: load(saved.getvalue()), shared=False)
    else:
        model = fitted.model if fitted else None
    if model is None:
        return
    origin = "The loaded model" if saved else "The model here"
    needs = listed(model.sources) or "no column"
    about = f"{origin}, {model.title}, predicts {model.target} from {needs}."
    if new:
        _predict(model, new, about)
    else:
        show.answer(about, "Upload new rows to get a prediction for each.")
    show.notices(n for n in model.notices if n.kind in ("logged", "diverged", "unfinished"))


def _save(fitted: Fitted) -> None:
    model, data = fitted.model, fitted.bench.data

    def example() -> pd.DataFrame:
        return data.frame.iloc[data.rows[:EXAMPLE_ROWS]][[*model.sources, data.target]]

    show.download("Save the model", model.to_json, "model.json", type="primary")
    if isinstance(model.rule, Neighbourhood):
        show.problem(f"The file holds {len(model.rule.y):,} rows of your data. Share it with care.")
    else:
        show.aside("A small JSON file, with no code and none of your rows.")
    show.downloads("Example rows", example, "example_rows")


def _predict(model: Model, file: UploadedFile, about: str) -> None:
    def work() -> Forecast:
        table = read_table(file.getvalue(), name=file.name)
        if not len(table.frame):
            raise DataError(f"{file.name} has no rows. Add some under the header.")
        return forecast(model, table)

    found = jobs.result("Predicting", (model, file.file_id), work, shared=False)
    if found is None:
        show.aside(about)
        return
    show.answer(found.sentence, about)
    _irregular(found.notices)
    show.downloads("Predictions", lambda: found.table, "predictions", *found.table.shape)
    show.table(found.table.head(PREVIEW_ROWS), hide_index=True, alt="The predictions")
    if len(found.table) > PREVIEW_ROWS:
        show.aside(f"The first {counted(PREVIEW_ROWS, 'row')} are shown; the download has all.")


def _irregular(notices: list[Notice]) -> None:
    """Gaps are routine, so many of them are folded away; anything else stays in view."""
    show.notices((notice for notice in notices if notice.kind != "gap"), fold=False)
    show.notices(notice for notice in notices if notice.kind == "gap")
