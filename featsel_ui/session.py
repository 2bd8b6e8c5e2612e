"""This visitor's table and Dataset.

A change is stored in the settings only once it has given a Dataset. So there always is one, and
a refused change leaves only a message behind.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from featsel_core.data.choices import Choices
from featsel_core.data.dataset import Dataset
from featsel_core.data.findings import Remedy
from featsel_core.data.reading import Table
from featsel_core.export.source import Source
from featsel_core.messages import DataError
from featsel_core.selection import Selection
from featsel_ui import jobs, loaded, questions, settings, show, table_settings
from featsel_ui.loaded import File, Loaded
from featsel_ui.widgets import file_box

_OF_THE_TARGET = ("task", "log_target", "known", "independent")


@dataclass
class _State:
    upload: Loaded | None = None
    unread: File | None = None  # refused, but it may open if it is read another way
    built: tuple[Loaded, str, dict[str, Any], Dataset] | None = None
    refusal: str = ""


def _state() -> _State:
    return st.session_state.setdefault("in_use", _State())


def in_use() -> Loaded:
    """The upload or, until there is one, a sample."""
    state, reading = _state(), table_settings.reading()
    if table_settings.file_name() is None:
        state.upload = None
    if state.upload and state.upload.file and state.upload.file.reading != reading:
        # A settings file was loaded that reads it another way.
        _open(replace(state.upload.file, reading=reading), keep_settings=True)
    if state.upload:
        table_settings.store_upload(state.upload)
        return state.upload
    return loaded.from_sample(table_settings.sample())


def source() -> Source:
    return in_use().source


def table() -> Table:
    return in_use().table


def originals() -> pd.DataFrame:
    """The table with the user's own values, row for row as `Dataset.frame`, for downloads."""
    return table().originals


def awaited_file() -> str | None:
    """The name of the file that the settings are for, if it has not been uploaded since."""
    return None if _state().upload else table_settings.file_name()


def unread_file() -> File | None:
    return _state().unread


def refusal() -> str:
    """Why the last file or change was refused, said once; else an empty string."""
    message, _state().refusal = _state().refusal, ""
    return message


def dataset() -> Dataset:
    """The Dataset that the settings describe or, if they describe none, the table's default."""
    current = in_use()
    if awaited_file():
        return current.default
    try:
        return _build(current, table_settings.target(current), table_settings.options(current))
    except DataError as error:
        _state().refusal = f"These settings do not fit the table, so defaults are used. {error}"
        settings.forget("data.")
        return current.default


def ready_dataset() -> Dataset:
    """The Dataset; or else the page stops here, asking for the file or for an answer."""
    data = dataset()
    if message := refusal():
        show.problem(message)
    if name := awaited_file():
        ask_for_file(name)
        _stop()
    if data.questions:
        st.text(f"Before any score is shown for {source().name}, there is something only you know.")
        questions.ask(data.questions, apply)
        _stop()
    return data


def ask_for_file(name: str) -> None:
    show.answer(
        f"Please upload {name} again.",
        "Files are never stored. Your choices are kept, and apply as soon as it is back.",
    )
    file_box("The file", open_file, label_visibility="collapsed")
    st.button("Use a sample instead", on_click=open_sample, args=(table_settings.sample(),))


def _stop() -> None:
    settings.mirror_to_address()
    st.stop()


def open_sample(key: str) -> None:
    _start_afresh(None)
    table_settings.store_sample(key)


def open_file(name: str, content: bytes) -> None:
    again = name == awaited_file()
    _open(File(name, content, table_settings.reading() if again else {}), keep_settings=again)


def read_again(file: File, **overrides: Any) -> None:
    """Read the upload, or the file that was refused, another way. None lifts an override."""
    reading = {key: way for key, way in {**file.reading, **overrides}.items() if way is not None}
    same = (upload := _state().upload) and upload.file and upload.file.content is file.content
    _open(replace(file, reading=reading), keep_settings=bool(same))


def forget_unread_file() -> None:
    _state().unread = None


def _open(file: File, keep_settings: bool) -> None:
    state = _state()
    try:
        with st.spinner("Reading the file", show_time=True):
            upload = loaded.from_file(file)
    except DataError as error:
        reason = str(error).removeprefix(f"{file.name}: ")
        state.unread, state.refusal = file, f"{file.name} cannot be used. {reason}"
        return
    renamed = awaited_file() and table_settings.target_is_in(upload)
    _start_afresh(upload, keep_settings or bool(renamed))


def _start_afresh(upload: Loaded | None, keep_settings: bool = False) -> None:
    jobs.drop_all()
    state = _state()
    state.upload, state.unread, state.built, state.refusal = upload, None, None, ""
    st.session_state.pop("last_selection", None)
    table_settings.clear(keep_choices=keep_settings)
    if upload:
        table_settings.store_upload(upload)


def choose_target(target: str) -> None:
    """What was said about the old target does not carry over."""
    data = dataset()
    options = {name: value for name, value in data.options.items() if name not in _OF_THE_TARGET}
    segment = {c: kept for c, kept in options.get("segment", {}).items() if c != data.target}
    options = {name: value for name, value in options.items() if value != target}
    choose(options | {"segment": segment}, target)


def apply(remedy: Remedy) -> None:
    choose(remedy.applied_to(dataset().options))


def change(**options: Any) -> None:
    """Replace some options. None returns one to its default."""
    choose(dataset().options | options)


def choose(options: Mapping[str, Any], target: str | None = None) -> None:
    """Replace all the options, unless no Dataset comes of that."""
    current, given = in_use(), {name: got for name, got in options.items() if got is not None}
    try:
        data = _build(current, target or dataset().target, given)
    except DataError as error:
        _state().refusal = str(error)
        return
    table_settings.store_choices(current, data)


def _build(current: Loaded, target: str, given: Mapping[str, Any]) -> Dataset:
    options, state = Choices.checked(current.columns, **given).options, _state()
    if (target, options) == (current.default.target, current.default.options):
        state.built = None
        return current.default
    if state.built is None or state.built[:3] != (current, target, options):
        data = Dataset(current.table.frame, target, warn=False, **options)
        state.built = (current, target, options, data)
    return state.built[3]


def last_selection() -> Selection | None:
    """The selection last shown on a page, if it was made on the present Dataset."""
    digest, selection = st.session_state.get("last_selection", (None, None))
    return selection if digest == dataset().digest else None


def remember(selection: Selection, data: Dataset) -> None:
    st.session_state["last_selection"] = (data.digest, selection)
