"""What a method's page shows beyond the ranking. Each module here registers its own parts.

`of` says which selections a part is for: a family's name, or a class (or a tuple of classes) of
the method or of `result.details`. A part that changes the selection must give one whose `method`
and `cut` reproduce it through `result.again(data)`, as the exported script and the lab do.
"""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, TypeAlias, TypeVar

from featsel_core.data.dataset import Dataset
from featsel_core.selection import Selection

F = TypeVar("F", bound=Callable[..., Any])
Of: TypeAlias = str | type | tuple[type, ...]
Estimate: TypeAlias = Callable[[Selection, Dataset], float]


@dataclass(frozen=True)
class Part:
    kind: str
    title: str
    of: Of
    function: Callable[[Selection, Dataset], Any]
    place: int = 0
    instead_of: str | None = None
    seconds: Estimate = lambda result, data: result.method.seconds(data)

    def suits(self, result: Selection) -> bool:
        if isinstance(self.of, str):
            return self.of == result.method.family
        return isinstance(result.method, self.of) or isinstance(result.details, self.of)


_parts: list[Part] = []


def view(title: str, *, of: Of, place: int = 1, instead_of: str | None = None) -> Callable[[F], F]:
    """A tab, drawn by `function(result, data)` only while it is open.

    The ranking's tab has place 0, so a negative place opens first. A tab that shows the ranking
    better is put `instead_of` it. Slow work goes through `jobs`.
    """
    return _register("view", title, of, place=place, instead_of=instead_of)


def control(*, of: Of) -> Callable[[F], F]:
    """Controls above the usual cut: `function(result, data)` selects without refitting."""
    return _register("control", "", of)


def refinement(title: str, *, of: Of, seconds: Estimate = Part.seconds) -> Callable[[F], F]:
    """A slow extra, such as simulated p-values, started once the first chart is up.

    `function(result, data)` runs as a job, and the Selection that it gives replaces the first.
    """
    return _register("refinement", title, of, seconds=seconds)


def parts(kind: str, result: Selection) -> list[Part]:
    _import_all()
    suited = [part for part in _parts if part.kind == kind and part.suits(result)]
    replaced = {part.instead_of for part in suited}
    return [part for part in suited if part.title not in replaced]


def _register(kind: str, title: str, of: Of, **more: Any) -> Callable[[F], F]:
    def register(function: F) -> F:
        _parts.append(Part(kind, title, of, function, **more))
        return function

    return register


@cache
def _import_all() -> None:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
