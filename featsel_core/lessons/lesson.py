"""The contract: a Lesson is a question, a slider or two, and a table whose truth is known."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import pandas as pd
import plotly.graph_objects as go

from featsel_core.data.dataset import Dataset
from featsel_core.options import Configured
from featsel_core.selection import Method


@dataclass(frozen=True)
class Demonstration:
    takeaway: str  # computed from what the charts show
    charts: Mapping[str, go.Figure]  # by caption
    table: pd.DataFrame | None = None
    drawing: str | None = None  # SVG
    detail: str = ""  # a second sentence, under the takeaway


@dataclass(frozen=True, kw_only=True)
class Lesson(Configured, ABC):
    """Its options are the sliders. The same settings always give the same table."""

    title: ClassVar[str]
    question: ClassVar[str]
    truth: ClassVar[str]  # how the table was made
    explanation: ClassVar[str]  # Markdown

    @property
    def method(self) -> Method | None:
        """The method whose own page shows the lesson's point; None if it takes a comparison."""
        return None

    @abstractmethod
    def dataset(self) -> Dataset: ...

    @abstractmethod
    def run(self) -> Demonstration: ...


def made_up(columns: Mapping[str, object]) -> Dataset:
    """The last of `columns` is the target. The rows are independent, and nothing leaks."""
    frame, target = pd.DataFrame(columns), list(columns)[-1]
    data = Dataset(frame, target, warn=False)
    if data.questions:
        return Dataset(frame, target, known=list(data.suspects), independent=True, warn=False)
    return data
