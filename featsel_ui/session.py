"""This visitor's table and Dataset."""

from functools import cache

import pandas as pd
import streamlit as st

from featsel_core.data.dataset import Dataset
from featsel_core.data.samples import SAMPLES
from featsel_core.export.source import Source
from featsel_core.selection import Selection
from featsel_ui import settings


def source() -> Source:
    key = settings.get("sample", next(iter(SAMPLES)), lambda got: got in list(SAMPLES))
    return Source(SAMPLES[key].title, sample=key)


def originals() -> pd.DataFrame:
    """The table with the user's own values, row for row as `Dataset.frame`, for downloads."""
    return dataset().frame


def dataset() -> Dataset:
    """The Dataset that the settings describe. Raises DataError if they describe none."""
    return _sample(source().sample)


def ready_dataset() -> Dataset:
    """The Dataset; or else the page stops here, asking for the file, a remedy or an answer."""
    return dataset()


def last_selection() -> Selection | None:
    """The selection last shown on a page, if it was made on the present Dataset."""
    digest, selection = st.session_state.get("last_selection", (None, None))
    return selection if digest == dataset().digest else None


def remember(selection: Selection, data: Dataset) -> None:
    st.session_state["last_selection"] = (data.digest, selection)


@cache
def _sample(key: str) -> Dataset:
    return SAMPLES[key].dataset()
