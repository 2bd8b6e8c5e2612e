"""A column of text held as its distinct values, and what reading it can give."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from featsel_core.arrays import Ints, Mask
from featsel_core.messages import Notice, counted, listed

# Missing wherever they stand, in exactly this case: "Na" is sodium and "Nan" a name.
GAPS = frozenset({
    "", "?", ".", "-", "--", "–", "—", "NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a.", "<NA>",
    "NaN", "nan", "NAN", "NaT", "NULL", "null", "Null", "(null)", "\\N", "(blank)",
    "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!",
})  # fmt: skip
# Among numbers or dates these are missing too; among labels they may be answers.
GAPS_AMONG_VALUES = GAPS | {"None", "none", "NONE", "missing", "Missing", "MISSING", "..", "..."}

_GAPS_AMONG_VALUES = pa.array(sorted(GAPS_AMONG_VALUES))
_SAMPLE = 100
LONGEST_VALUE = 60  # characters; no number or date is longer


@dataclass(frozen=True)
class Habits:
    """How the rest of a file writes things, which settles what a column alone cannot."""

    decimal: str | None = None
    day_first: bool | None = None
    continental: bool = False  # semicolons hint at both, but prove neither


@dataclass(frozen=True)
class Reading:
    values: Any  # an array with an item for each row
    notices: list[Notice] = field(default_factory=list)
    lossy: bool = False  # whether the values lack something that was written
    habits: Habits = Habits()  # what the column was read by
    guessed: bool = False  # whether those habits were a guess


class Distinct:
    """`texts[codes]` is the column, with stray spaces removed and an empty text for a null."""

    def __init__(self, name: str, cells: pa.Array | pa.ChunkedArray) -> None:
        self.name, self.cells = name, cells
        self.written = cells.unique()
        filled = self.written.fill_null("") if self.written.null_count else self.written
        self.texts = _tidy(filled)
        self.tidied = not self.texts.equals(filled)

    # Worked out on demand: a column of clean labels, the commonest kind, needs neither.
    @cached_property
    def codes(self) -> Ints:
        return pc.index_in(self.cells, self.written).to_numpy().astype(np.int64)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.texts))

    def might_be(self, spelling: Callable[[str], bool]) -> bool:
        """Whether enough of a sample has a spelling to be worth reading the whole column by it."""
        texts = self.texts
        if len(texts) <= _SAMPLE:
            return any(map(spelling, texts.to_pylist()))
        sample = texts.take(np.linspace(0, len(texts) - 1, _SAMPLE, dtype=np.int64))
        return sum(map(spelling, sample.to_pylist())) > _SAMPLE / 4

    def gaps(self) -> Mask:
        return mask(is_gap(self.texts))

    def share(self, chosen: Mask) -> float:
        """The share of the filled rows that hold one of the `chosen` texts."""
        return self.counts[chosen].sum() / max(self.counts[~self.gaps()].sum(), 1)

    def first(self, chosen: Mask) -> str:
        return self.texts[int(chosen.argmax())].as_py()

    def notice(self, kind: str, message: str) -> Notice:
        return Notice(kind, (self.name,), f"{self.name}: {message}")

    def words_notices(self, words: Mask, expected: str) -> list[Notice]:
        """Shows the texts that became gaps for not being `expected`, the commonest first."""
        if not words.any():
            return []
        found = np.flatnonzero(words)
        found = found[np.argsort(-self.counts[found], kind="stable")]
        shown = listed([quoted(text) for text in self.texts.take(found).to_pylist()])
        cells = counted(int(self.counts[found].sum()), "cell")
        message = f"read as {expected}, with a gap in place of {shown} ({cells})."
        return [self.notice("words", message)]


def is_gap(texts: pa.Array) -> pa.Array:
    """Which texts would mean "missing" in a column of numbers or dates."""
    return pc.is_in(texts, _GAPS_AMONG_VALUES)


def matches(texts: pa.Array, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def mask(flags: pa.Array) -> Mask:
    """Arrow's booleans as NumPy's, a null being false."""
    return (flags.fill_null(False) if flags.null_count else flags).to_numpy(zero_copy_only=False)


def floats(texts: pa.Array) -> NDArray[np.float64]:
    """Plainly written numbers, with NaN for a null. Raises ArrowInvalid at any other text."""
    return texts.cast(pa.float64()).to_numpy(zero_copy_only=False)


def text_array(texts: pa.Array | pa.ChunkedArray) -> Any:
    return pd.array(texts, dtype="str")


def is_ascii(texts: pa.Array) -> bool:
    return _characters(texts).isascii()


def quoted(text: str, most: int = 40) -> str:
    return f'"{text}"' if len(text) <= most else f'"{text[: most - 1]}…"'


def _characters(texts: pa.Array) -> bytes:
    """All the texts end to end: one search of these spares a pass over every cell."""
    characters = texts.buffers()[2]
    return characters.to_pybytes() if characters else b""


def _tidy(texts: pa.Array) -> pa.Array:
    """Without outer spaces or invisible characters, and with one spelling of spaces and accents."""
    characters = _characters(texts)
    if not characters.isascii():
        texts = pc.utf8_normalize(texts, "NFC")
    if not characters.isascii() or b"  " in characters or b"\0" in characters:
        texts = pc.replace_substring_regex(texts, r"[\x00\x{200b}\x{feff}]", "")
        texts = pc.replace_substring_regex(texts, r"\p{Zs}{2,}|[^\P{Zs} ]", " ")
    return pc.utf8_trim_whitespace(texts)
