"""How a result shows itself: as sentences and tables, in a notebook and at a prompt."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from typing import TypeAlias

import pandas as pd

from featsel_core.messages import number

Parts: TypeAlias = Sequence[str | pd.DataFrame]

MOST_ROWS, MOST_COLUMNS = 20, 12
# Without these classes Jupyter would typeset whatever lies between two dollar signs.
_FRAME = '<div class="featsel tex2jax_ignore mathjax_ignore">{}</div>'
_STYLE = "<style>.featsel .words td, .featsel .words th { text-align: left }</style>"
_number = partial(number, digits=4)
_LOOK = {"na_rep": "", "float_format": _number, "max_cols": MOST_COLUMNS}


class Shown(ABC):
    """A dataclass that inherits this needs `repr=False`."""

    @abstractmethod
    def shown(self) -> Parts:
        """Each table's first rows are shown, so it should have its most telling ones first."""

    def __repr__(self) -> str:
        parts = self._shortened()
        return "\n".join(p if isinstance(p, str) else p.to_string(**_LOOK) for p in parts)

    def _repr_html_(self) -> str:
        return _STYLE + _FRAME.format("".join(map(_html, self._shortened())))

    def _shortened(self) -> Iterator[str | pd.DataFrame]:
        for part in self.shown():
            if not len(part):
                continue
            if isinstance(part, str):
                yield part
            else:
                if len(part) > MOST_ROWS:
                    yield f"The first {MOST_ROWS} of {len(part):,} rows:"
                top = part.head(MOST_ROWS)
                yield top.rename(_number) if top.index.dtype.kind == "f" else top


def _html(part: str | pd.DataFrame) -> str:
    if isinstance(part, str):
        return f"<p>{escape(part)}</p>"
    return part.to_html(classes=None if part.select_dtypes("number").size else "words", **_LOOK)
