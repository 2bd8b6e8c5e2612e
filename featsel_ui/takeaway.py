"""What to take away from a result: tables, a report, a script, and a score on a test file."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from featsel_core.compare.answer import Comparison
from featsel_core.compare.holdout import score_on
from featsel_core.data import limits
from featsel_core.data.dataset import Dataset
from featsel_core.data.features import new_rows
from featsel_core.data.reading import read_table
from featsel_core.export.kept import cut_down, has_target, ranking
from featsel_core.export.report import report
from featsel_core.export.script import script
from featsel_core.messages import DataError, counted
from featsel_core.selection import Selection
from featsel_ui import jobs, session, show


def of_selection(result: Selection, data: Dataset, charts: Mapping[str, Sequence[Any]]) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        _offer_report(result, data, charts)
        _offer_files(result, result.table, result.selected, data)
    _test_file(result.selected, data, {})


def of_comparison(answer: Comparison, data: Dataset, top: DeltaGenerator) -> None:
    """The report, which most visitors come for, is offered at the `top` of this long page."""
    with top:
        st.space("stretch")
        _offer_report(answer, data, {})
    with st.container(horizontal=True, gap="xsmall"):
        _offer_files(answer, answer.features, answer.recommended, data)
    _test_file(
        answer.recommended,
        data,
        {"metric": answer.metric, "model": answer.model, "focus": answer.focus},
    )


def _offer_report(
    result: Selection | Comparison, data: Dataset, charts: Mapping[str, Sequence[Any]]
) -> None:
    source, notices = session.source(), session.table().notices
    show.download(
        "Report",
        lambda: report(result, data, source, charts=charts, notices=notices),
        "report.html",
        type="primary",
        help="One file with the answer, charts, notes and settings. It opens offline.",
    )


def _offer_files(
    result: Selection | Comparison, table: pd.DataFrame, kept: list[str], data: Dataset
) -> None:
    source = session.source()
    _offer_cut("Kept columns", "kept-columns", session.table().originals, data, kept)
    show.downloads("Ranking", lambda: ranking(table), "ranking")
    show.download("Python script", lambda: script(result, data, source), "selection.py")


def _offer_cut(label: str, stem: str, frame: pd.DataFrame, data: Dataset, kept: list[str]) -> None:
    show.downloads(label, lambda: cut_down(frame, data, kept), stem, len(frame), len(kept) + 1)


def _as_trained() -> dict[str, Any]:
    """How the training file writes 1.234 or 01/02/2024 says how its test file does."""
    assumed, header = session.table().assumed, session.source().reading.get("header")
    return {"header": header, "decimal": assumed.decimal, "day_first": assumed.day_first}


def _test_file(kept: list[str], data: Dataset, scoring: Mapping[str, Any]) -> None:
    fold = show.fold("Try these columns on a separate test file", "fact_check")
    if not fold.open and not st.session_state.get("test_file"):
        return
    with fold:
        file = st.file_uploader(
            "Rows that took no part in the selection. With the target, they are also scored.",
            key="test_file",
            max_upload_size=limits.FILE_MB.most,
        )
        if not file:
            return
        reading = _as_trained()
        test = jobs.result(
            "Reading the test file",
            (file.file_id, *reading.items()),
            lambda: read_table(file.getvalue(), name=file.name, **reading),
            shared=False,
        )
        if not test:
            return
        try:
            cut_down(test.frame.head(0), data, kept)
        except DataError as refusal:
            show.problem(str(refusal))
            return
        show.notices(test.notices)
        if not has_target(test.frame.columns, data):
            rows = counted(len(test.frame), "row")
            st.text(f"{file.name} has {rows} and no {data.target}, so it is cut but not scored.")
        elif scored := jobs.result(
            "Scoring the test file",
            (file.file_id, *kept, *scoring.items()),
            lambda: score_on(data, kept, new_rows(test, data.schema), **scoring),
            data=data,
            seconds=2e-6 * data.x.size,
            shared=False,
        ):
            show.answer(scored.sentence)
        _offer_cut("Test file, cut down", "test-kept-columns", test.originals, data, kept)
