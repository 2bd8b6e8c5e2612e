"""The one way to compile a step of a kernel's inner loop."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from featsel_core.kernel import _FAST_SUMS

F = TypeVar("F", bound=Callable[..., Any])


def inlined(function: F) -> F:
    """Compile `function` into the kernels that call it. It may neither make nor return an array.

    Numba then counts no references to the arrays passed, which can cost more than the work itself.
    """
    options: dict[str, Any] = {"fastmath": _FAST_SUMS, "error_model": "numpy"}
    return cast(F, numba.njit(forceinline=True, _nrt=False, **options)(function))
