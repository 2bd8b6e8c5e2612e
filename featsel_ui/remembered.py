"""Quick work that a rerun need not repeat, kept for as long as what it is about."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

T = TypeVar("T")

_results: WeakKeyDictionary[object, dict[Hashable, Any]] = WeakKeyDictionary()


def remembered(key: Hashable, about: object, work: Callable[[], T]) -> T:
    """What `work` gives, which must not refer to `about`, or neither would ever be freed."""
    results = _results.setdefault(about, {})
    if key not in results:
        results[key] = work()
    return results[key]
