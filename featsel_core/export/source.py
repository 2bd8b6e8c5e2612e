"""Where a table came from: enough to name it in a report and to read it again in a script."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Source:
    name: str  # the file's name, or the sample's title
    sample: str | None = None  # its key in SAMPLES, or the repr of the lesson that made it
    reading: Mapping[str, Any] = field(default_factory=dict)  # what was passed to `read_table`
