"""Parameters that describe themselves, so that controls, links and checks come from one place."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

import numpy as np

from featsel_core.messages import DataError, listed


@dataclass(frozen=True)
class Option:
    """A choice, a number in a range, a tuple of columns or a switch.

    `span` is (low, high), whole numbers for a whole-number option. It is what a control offers;
    a call may go beyond it as far as `limits`. A default of None means "chosen from the data".
    """

    label: str
    help: str = ""
    choices: Mapping[Any, str] | None = None
    span: tuple[float, float] | None = None
    limits: tuple[float, float] | None = None
    log: bool = False
    columns: bool = False

    @property
    def whole(self) -> bool:
        return self.span is not None and isinstance(self.span[0], int)

    def check(self, name: str, value: Any) -> None:
        if self.choices is not None and value not in list(self.choices):
            allowed = listed([repr(choice) for choice in self.choices], most=10)
            raise DataError(f"{name} cannot be {value!r}. The choices are {allowed}.")
        if self.span is not None:
            low, high = self.limits or self.span
            if not isinstance(value, Integral if self.whole else Real) or not low <= value <= high:  # type: ignore[operator]
                kind = "a whole number" if self.whole else "a number"
                raise DataError(f"{name} must be {kind} from {low:g} to {high:g}, not {value!r}.")


def option(default: Any, label: str, help: str = "", **description: Any) -> Any:
    """A dataclass field that carries an Option."""
    return field(default=default, metadata={"option": Option(label, help, **description)})


@dataclass(frozen=True, kw_only=True, repr=False)
class Configured:
    """A frozen set of options, checked when made. Its repr is the call that makes it."""

    def __init_subclass__(cls) -> None:
        cls.__repr__ = Configured.__repr__  # type: ignore[method-assign]  # or @dataclass adds its own

    def __post_init__(self) -> None:
        for name, described in self.options().items():
            value = getattr(self, name)
            if isinstance(value, np.generic):  # as a grid search gives; it would spoil the repr
                object.__setattr__(self, name, value.item())
            if described.columns:
                object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
            elif value is not None or getattr(type(self), name) is not None:
                described.check(name, value)

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {f.name: f.metadata["option"] for f in fields(cls) if "option" in f.metadata}

    def __repr__(self) -> str:
        changed = [f for f in fields(self) if getattr(self, f.name) != f.default]
        arguments = ", ".join(f"{f.name}={getattr(self, f.name)!r}" for f in changed)
        return f"{type(self).__name__}({arguments})"
