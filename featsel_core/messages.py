"""What the core says to a user. All of it is plain text, never Markdown or HTML."""

from collections.abc import Sequence
from dataclasses import dataclass


class DataError(ValueError):
    """A refusal. Its message names the cause and the remedy, and is fit to show a user."""


@dataclass(frozen=True)
class Notice:
    """Something the user should know about their data or a result."""

    kind: str
    columns: tuple[str, ...]
    message: str


def listed(names: Sequence[object], most: int = 5) -> str:
    """Names as prose: "a, b and c", or "a, b and 7 more"."""
    words = [str(name) for name in names[: most + 1]]
    if len(names) > most + 1:
        words[most] = f"{len(names) - most:,} more"
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun: "1 row", "1,200 rows"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def number(value: float, digits: int = 3) -> str:
    """To so many digits, with no exponent for an everyday amount."""
    return f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value:.{digits}g}"
