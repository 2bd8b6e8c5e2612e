"""A table that is ready for use: a sample, a lesson's, the host's own, or an upload."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from featsel_core.data.dataset import Dataset
from featsel_core.data.names import likely_targets
from featsel_core.data.reading import Assumed, Table, read_table
from featsel_core.data.samples import SAMPLES
from featsel_core.export.source import Source
from featsel_core.messages import DataError

HOST = "host"  # the sample key of the table that FEATSEL_TABLE names
_TARGETS_TRIED = 6


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)
    reading: Mapping[str, Any] = field(default_factory=dict)  # overrides for `read_table`

    def read(self) -> Table:
        return read_table(self.content, name=self.name, **self.reading)


@dataclass(frozen=True, eq=False)
class Loaded:
    source: Source
    table: Table
    default: Dataset  # before the visitor has chosen anything
    file: File | None = None  # if it can be read another way
    about: str = ""

    @cached_property
    def columns(self) -> dict[str, None]:
        """The names in order, quick to look up."""
        return dict.fromkeys(self.default.frame.columns.tolist())


def from_file(file: File) -> Loaded:
    table = file.read()
    return Loaded(Source(file.name, reading=file.reading), table, _first_dataset(table.frame), file)


def sample_titles() -> dict[str, str]:
    """By key. The first is the default."""
    host = os.environ.get("FEATSEL_TABLE")
    ours = {key: sample.title for key, sample in SAMPLES.items()}
    return {HOST: Path(host).name, **ours} if host else ours


def is_sample(key: object) -> bool:
    return isinstance(key, str) and (key in sample_titles() or _lessons(key) is not None)


def from_sample(key: str) -> Loaded:
    """The same object for all visitors. A key is one of `sample_titles`, or a lesson's repr."""
    if key == HOST:
        return _hosts(os.environ["FEATSEL_TABLE"], os.environ.get("FEATSEL_TARGET"))
    return _lessons(key) or _ours(key)


@cache
def _ours(key: str) -> Loaded:
    sample = SAMPLES[key]
    return _made(Source(sample.title, sample=key), sample.dataset(), sample.about)


@lru_cache(maxsize=16)
def _lessons(key: str) -> Loaded | None:
    if key in SAMPLES:
        return None
    from featsel_core.lessons import lesson_from  # which loads every method

    if (lesson := lesson_from(key)) is None:
        return None
    return _made(Source(lesson.title, sample=repr(lesson)), lesson.dataset(), lesson.truth)


def _made(source: Source, data: Dataset, about: str) -> Loaded:
    return Loaded(source, Table(data.frame, data.frame, [], Assumed()), data, about=about)


@cache
def _hosts(path: str, target: str | None) -> Loaded:
    table = read_table(path)
    data = Dataset(table.frame, target, warn=False) if target else _first_dataset(table.frame)
    return Loaded(Source(Path(path).name), table, data)


def _first_dataset(frame: pd.DataFrame) -> Dataset:
    """With the likeliest target that can be predicted; else the likeliest one's refusal."""
    refusals = []
    for target in likely_targets(frame.columns.tolist())[:_TARGETS_TRIED]:
        try:
            return Dataset(frame, target, warn=False)
        except DataError as refusal:
            refusals.append(str(refusal))
    raise DataError(refusals[0])
