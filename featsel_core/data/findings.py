"""Notices that come with a way to act on them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from featsel_core.messages import Notice


class DataWarning(UserWarning):
    """Scores may mislead until the user answers a question about the data."""


@dataclass(frozen=True)
class Remedy:
    """A change to a Dataset's keyword arguments. `label` never holds the user's text."""

    label: str
    options: Mapping[str, Any] = field(hash=False)

    def applied_to(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """`options` with this change: lists and mappings grow, and other values are replaced."""
        changed = dict(options)
        for name, value in self.options.items():
            if isinstance(value, list):
                changed[name] = list(dict.fromkeys([*options.get(name, ()), *value]))
            elif isinstance(value, dict):
                changed[name] = {**options.get(name, {}), **value}
            else:
                changed[name] = value
        for side, other in (("include", "exclude"), ("exclude", "include")):
            if side in self.options and other in changed:
                changed[other] = [name for name in changed[other] if name not in self.options[side]]
        return changed

    @property
    def arguments(self) -> str:
        """The change as it is written in a call."""
        return ", ".join(f"{name}={value!r}" for name, value in self.options.items())


@dataclass(frozen=True)
class Finding(Notice):
    """A notice about a table, with what can be done about it."""

    remedies: tuple[Remedy, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Question(Finding):
    """A finding that only the user can settle. Its remedies are the answers."""

    asks: str

    @property
    def warning(self) -> str:
        answers = " or ".join(remedy.arguments for remedy in self.remedies)
        return f"{self.asks} {self.message} Pass {answers}."
