"""The one way to compile a loop with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

# Sums may be reordered, which lets them vectorise; NaN and infinity keep their meaning.
_FAST_SUMS = {"reassoc", "contract", "nsz"}


def kernel(function: F) -> F:
    """Compile `function` to run without the GIL, for `work.parallel` to spread over the cores.

    Numba's own `parallel=True` aborts the process when two visitors call it at once.
    """
    options: dict[str, Any] = {"nogil": True, "fastmath": _FAST_SUMS, "error_model": "numpy"}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # nowhere to write the cache
        return cast(F, numba.njit(**options)(function))
