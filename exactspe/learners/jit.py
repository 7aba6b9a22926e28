"""Compiling inner loops with numba. Only modules that hold such loops import this one.

numba renews its cache when a function's own file changes, and not when a callee's does. So a
compiled function calls only those of its own file.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from exactspe.errors import InputError

try:
    import numba
except ImportError:
    raise InputError(
        "the learners need numba: run `pip install '.[learn]'` in the exactspe checkout"
    ) from None

F = TypeVar("F", bound=Callable[..., Any])


# Releasing the GIL lets seeds run in threads.
_ENTRY = {"cache": True, "nogil": True}
_CALLEE = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def _jit(function: F, **options: Any) -> F:
    return cast(F, numba.njit(error_model="numpy", **options)(function))


def compiled(function: F) -> F:
    """Compiled once, and kept on disk."""
    return _jit(function, **_ENTRY)


def internal(function: F) -> F:
    """A function that only compiled ones call."""
    return _jit(function, **_CALLEE)


def hot_loop(function: F) -> F:
    """As `compiled`, but it cannot allocate: counting references would cost more than the loop."""
    return _jit(function, _nrt=False, **_ENTRY)


def inlined(function: F) -> F:
    """A part of a `hot_loop`."""
    return _jit(function, _nrt=False, forceinline=True, **_CALLEE)
