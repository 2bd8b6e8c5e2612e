"""What the lab works on: the data, and the selection that it starts from."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeVar

import streamlit as st

from featsel_core.data.dataset import Dataset
from featsel_core.data.samples import SAMPLES
from featsel_core.messages import counted
from featsel_core.regression import KnownCurve
from featsel_core.selection import Selection
from featsel_ui import controls, jobs, last_selection, options, session, show

T = TypeVar("T")

TABLE, CURVE, COLUMN = "table", "curve", "column:"
NUMERIC_SAMPLES = ("diabetes", "boston")
ROWS = (15, 20, 30, 40, 60, 100, 200, 500, 1000, 2000)


@dataclass(frozen=True)
class Bench:
    data: Dataset
    after: Selection | None = None
    curve: KnownCurve | None = None  # if the data are drawn from one

    @property
    def narrowed(self) -> Dataset:
        return self.data.only(self.after.selected) if self.after else self.data

    def job(
        self, label: str, key: Hashable, work: Callable[[], T], seconds: float = 0.0, **more: Any
    ) -> T | None:
        start = self.after and (self.after.method, tuple(self.after.cut.items()))
        return jobs.result(label, (key, start), work, data=self.data, seconds=seconds, **more)


def choose_bench(own: Dataset) -> Bench | None:
    """The controls for the data. None while it is being prepared, or if it is refused."""
    sources = _sources(own)
    source = controls.choice("Data", "lab.data", sources, CURVE if own.classes else TABLE)
    if source == CURVE:
        return _known_curve(own)
    if source == TABLE:
        data: Dataset | None = own
    elif source in NUMERIC_SAMPLES:
        data = jobs.result("Opening the sample", source, SAMPLES[source].dataset, shared=True)
        show.aside(SAMPLES[source].about)
    else:
        data = _retargeted(own, source.removeprefix(COLUMN))
    if source == TABLE and (after := last_selection.switch(_start_from, "lab.after", own)):
        return Bench(own, after)
    return _narrowed(data) if data else None


def _start_from(selection: Selection) -> str:
    return f"Start from the {counted(len(selection.selected), 'column')} last selected"


def _sources(own: Dataset) -> dict[str, str]:
    name = session.source().name
    numbers = [column for column, role in own.roles.items() if role.used and role.kind == "number"]
    return {
        **({} if own.classes else {TABLE: f"{own.target}, in {name}"}),
        CURVE: "A practice curve",
        **{key: f"Sample: {SAMPLES[key].title}" for key in NUMERIC_SAMPLES},
        **{COLUMN + column: f"{column}, in {name}" for column in numbers},
    }


def _known_curve(own: Dataset) -> Bench:
    if own.classes:
        show.aside(f"“{own.target}” is a class. Practise here, or choose a numeric column above.")
    curve = curve_controls("lab.curve", KnownCurve())
    return Bench(_drawn(curve), curve=curve)


def curve_controls(key: str, usual: KnownCurve) -> KnownCurve:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        noise = controls.slider("Noise", f"{key}.noise", 0.0, 4.0, usual.noise, 0.1)
        rows = controls.stops("Rows", f"{key}.rows", ROWS, usual.rows)
        with st.popover(":material/casino:", help="Another shape, or another sample"):
            curve = options.configured(KnownCurve, key, skip=("noise", "rows"))
    return replace(curve, noise=noise, rows=int(rows))


@lru_cache(maxsize=64)
def _drawn(curve: KnownCurve) -> Dataset:
    return curve.dataset()


def _retargeted(own: Dataset, target: str) -> Dataset | None:
    def build() -> Dataset:
        of_target = ("task", "log_target", "known")
        kept = {name: value for name, value in own.options.items() if name not in of_target}
        return Dataset(own.frame, target, task="regression", warn=False, **kept)

    data = jobs.result("Preparing the table", target, build, data=own)
    for question in data.questions if data else ():
        show.problem(f"{question.message} To settle it, make {target} the target on Upload.")
    return data


def _narrowed(data: Dataset) -> Bench | None:
    everything = f"All {len(data.features):,}"
    columns = controls.several("Columns", "lab.columns", data.features, placeholder=everything)
    if not columns:
        return Bench(data)
    few = jobs.result(
        "Taking the columns", frozenset(columns), lambda: data.only(columns), data=data
    )
    return Bench(few) if few else None
