"""Every choice that a visitor has made, as plain values that the address mirrors.

Only choices that differ from their default are held. Keys are dotted, such as "Lasso.penalty".
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from featsel_core.messages import DataError, listed

T = TypeVar("T")

FORMAT = "feature-selection-lab/settings"
VERSION = 1
MOST_SETTINGS = 500


@dataclass
class _Store:
    values: dict[str, Any]
    unchecked: set[str]  # came from a link or a file, and no control has read them yet
    refused: list[str] = field(default_factory=list)


def get(key: str, default: T, valid: Callable[[Any], object] = lambda _: True) -> T:
    """The setting, or `default` if it is unset or not `valid`, which must accept any JSON value."""
    store = _store()
    from_outside = key in store.unchecked
    store.unchecked.discard(key)
    if key in store.values and not valid(store.values[key]):
        del store.values[key]
        if from_outside:
            store.refused.append(key)
    return store.values.get(key, default)


def put(key: str, value: Any, default: Any = None) -> None:
    if value == default:
        _store().values.pop(key, None)
    else:
        _store().values[key] = value


def is_a(kind: type) -> Callable[[Any], bool]:
    """A check for `get`."""
    return lambda value: type(value) is kind


def holds(key: str) -> bool:
    return key in _store().values


def forget(*prefixes: str) -> None:
    """Return to their defaults the settings whose keys start with one of `prefixes`."""
    for key in [key for key in _store().values if key.startswith(prefixes)]:
        del _store().values[key]


def complaint() -> str:
    """What could not be used of a link or a file, said once; else an empty string."""
    refused, _store().refused = _store().refused, []
    if not refused:
        return ""
    return (
        "Part of this link or settings file is damaged or does not fit this table, "
        f"so the default is used for {listed([key[:40] for key in refused])}."
    )


def mirror_to_address() -> None:
    wanted = {key: _to_text(value) for key, value in _store().values.items()}
    if wanted != st.query_params.to_dict():
        st.query_params.from_dict(wanted)


def saver(page: str) -> Callable[[], str]:
    """A function that gives the settings, as they are when it is called, as versioned JSON."""
    values = _store().values
    return lambda: json.dumps(
        {"format": FORMAT, "version": VERSION, "page": page, "settings": values},
        indent=2,
        ensure_ascii=False,
    )


def load(content: bytes) -> str:
    """Replace the settings with saved ones, and give the page that they were saved on."""
    try:
        saved = json.loads(content)
    except (ValueError, RecursionError):
        saved = None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise DataError("This is not a settings file. Choose one made by “Save settings”.")
    if isinstance(saved.get("version"), int) and saved["version"] > VERSION:
        raise DataError("These settings were saved by a newer release. Upgrade to open them.")
    if saved.get("version") != VERSION or not isinstance(saved.get("settings"), dict):
        raise DataError("This settings file is damaged. Save the settings again.")
    st.session_state["settings"] = _from_outside(saved["settings"])
    return str(saved.get("page"))


def _store() -> _Store:
    if (store := st.session_state.get("settings")) is None:
        link = {key: _from_text(text) for key, text in st.query_params.to_dict().items()}
        store = st.session_state["settings"] = _from_outside(link)
    return store


def _from_outside(values: Mapping[str, Any]) -> _Store:
    keys = list(values)[:MOST_SETTINGS]
    usable = {key: values[key] for key in keys if values[key] != ""}  # a link cut short ends so
    return _Store(usable, set(usable), [key for key in keys if key not in usable])


def _from_text(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _to_text(value: Any) -> str:
    """Words stay bare, for a readable link, unless they would be read back as something else."""
    if isinstance(value, str) and value and _from_text(value) == value:
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
