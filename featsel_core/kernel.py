"""How loops are compiled with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

# Sums may be reordered, which lets them vectorise; NaN and infinity keep their meaning.
_FAST_SUMS = {"reassoc", "contract", "nsz"}
_ARITHMETIC: dict[str, Any] = {"fastmath": _FAST_SUMS, "error_model": "numpy"}


def kernel(function: F) -> F:
    """Compile `function` to run without the GIL, for `work.parallel` to spread over the cores.

    Numba's own `parallel=True` aborts the process when two visitors call it at once.
    """
    try:
        return cast(F, numba.njit(cache=True, nogil=True, **_ARITHMETIC)(function))
    except RuntimeError:  # nowhere to write the cache
        return cast(F, numba.njit(nogil=True, **_ARITHMETIC)(function))


def inlined(function: F) -> F:
    """Compile `function` into the kernels that call it. It may neither make nor return an array.

    Numba then counts no references to the arrays passed, which can cost more than the work itself.
    """
    options: dict[str, Any] = {"forceinline": True, "_nrt": False, **_ARITHMETIC}
    return cast(F, numba.njit(**options)(function))
