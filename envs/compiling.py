"""Numba's compiler, with its results kept on disk.

Numba notices a change only in a function's own file, so a compiled function calls none that is
in another.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiler(**options: Any) -> Callable[[F], F]:
    """A decorator, with any further options of `numba.njit`."""
    options |= {"nogil": True, "error_model": "numpy"}

    def compile_(function: F) -> F:
        try:
            return cast(F, numba.njit(cache=True, **options)(function))
        except RuntimeError:  # no folder for the cache can be written
            return cast(F, numba.njit(**options)(function))

    return compile_


# For a function that makes no array. Counting references would take longer than its work.
kernel = compiler(_nrt=False)
# For one that only other kernels call, which compiles in half the time.
inner = compiler(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)
