"""The one way to compile a step of a kernel's inner loop."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from featsel_core.kernel import _FAST_SUMS

F = TypeVar("F", bound=Callable[..., Any])


def inlined(function: F) -> F:
    """Compile `function` into the kernels that call it.

    A call between kernels counts references to every array passed, which can cost more than the
    work itself.
    """
    return cast(F, numba.njit(forceinline=True, fastmath=_FAST_SUMS, error_model="numpy")(function))
