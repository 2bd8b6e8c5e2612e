"""The settings that describe a table and its Dataset, checked, since a link may hold anything.

"sample" or "file" names the table, "read.*" says how a file is read, and "data.*" holds the
target and the Dataset's options.
"""

from functools import partial
from typing import Any

from featsel_core.data.choices import Choices
from featsel_core.data.dataset import Dataset
from featsel_core.messages import DataError
from featsel_ui import settings
from featsel_ui.loaded import Loaded, is_sample, sample_titles

_OPTIONS = vars(Choices())
_READING: dict[str, type] = {
    "sheet": str,
    "encoding": str,
    "separator": str,
    "first_row": int,
    "header": bool,
    "decimal": str,
    "day_first": bool,
}


def sample() -> str:
    return settings.get("sample", next(iter(sample_titles())), is_sample)


def file_name() -> str | None:
    return settings.get("file", None, settings.is_a(str))


def reading() -> dict[str, Any]:
    """What the visitor has overridden of the reader's assumptions."""
    ways = {
        name: settings.get(f"read.{name}", None, settings.is_a(kind))
        for name, kind in _READING.items()
    }
    return {name: way for name, way in ways.items() if way is not None}


def target(table: Loaded) -> str:
    def fits(name: Any) -> bool:
        return isinstance(name, str) and name in table.columns

    return settings.get("data.target", table.default.target, fits)


def options(table: Loaded) -> dict[str, Any]:
    def fits(name: str, value: Any) -> bool:
        try:
            Choices.checked(table.columns, **{name: value})
        except DataError:
            return False
        return True

    usual = _OPTIONS | table.default.options
    return {name: settings.get(f"data.{name}", usual[name], partial(fits, name)) for name in usual}


def target_is_in(table: Loaded) -> bool:
    """Whether the settings' target is in this table, as it is in a file that was only renamed."""
    return settings.get("data.target", None) in list(table.columns)


def clear(keep_choices: bool = False) -> None:
    settings.put("sample", None)
    settings.put("file", None)
    settings.forget("read.")
    if not keep_choices:
        settings.forget("data.", "cut.")


def store_sample(key: str) -> None:
    settings.put("sample", key, next(iter(sample_titles())))


def store_upload(table: Loaded) -> None:
    settings.put("file", table.source.name)
    settings.put("data.target", target(table))
    for name in _READING:
        settings.put(f"read.{name}", table.source.reading.get(name))


def store_choices(table: Loaded, data: Dataset) -> None:
    settings.put("data.target", data.target, None if file_name() else table.default.target)
    usual = _OPTIONS | table.default.options
    for name, default in _OPTIONS.items():
        settings.put(f"data.{name}", data.options.get(name, default), usual[name])
