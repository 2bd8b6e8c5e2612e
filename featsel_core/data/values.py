"""What a column of text holds: numbers, dates or labels."""

from collections.abc import Iterable

import pandas as pd

from featsel_core.messages import Notice


def typed(
    column: pd.Series, *, decimal: str | None = None, day_first: bool | None = None
) -> tuple[pd.Series, list[Notice]]:
    """The column as numbers, dates or tidy labels, and what the user should know of that."""
    if not pd.api.types.is_string_dtype(column):
        return column, []
    text = column.str.strip().replace(["", "?"], None)
    numbers = pd.to_numeric(text, errors="coerce")
    return (numbers if numbers.count() == text.count() else text), []


def unique_names(names: Iterable[object]) -> list[str]:
    """Names as text, as typed; an empty one becomes "Column 3" and a second "age" "age (2)"."""
    written = ["" if pd.isna(name) is True else str(name) for name in names]
    taken, seen, unique = set(written), dict[str, int](), []
    for position, name in enumerate(written, 1):
        stem = name if name.strip() else f"Column {position}"
        free = stem == name and name not in seen
        candidate = stem
        while not free and candidate in taken:
            seen[stem] = seen.get(stem, 1) + 1
            candidate = f"{stem} ({seen[stem]})"
        seen.setdefault(stem, 1)
        taken.add(candidate)
        unique.append(candidate)
    return unique
