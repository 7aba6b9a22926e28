"""Pickling for what users hold: closures and flint's numbers included."""

import io
import pickle
from collections.abc import Callable
from typing import Any

from flint import arb, fmpq_poly, fmpz_poly

_REDUCERS: dict[type, Callable[[Any], Any]] = {
    fmpq_poly: lambda polynomial: (fmpq_poly, (polynomial.coeffs(),)),
    fmpz_poly: lambda polynomial: (fmpz_poly, (polynomial.coeffs(),)),
    arb: lambda ball: (
        arb,
        (ball.mid().man_exp(), ball.rad().man_exp()) if ball.is_finite() else ("nan",),
    ),
}


class Portable:
    """Its state may hold what `pickle` alone cannot write."""

    def __getstate__(self) -> bytes:
        import cloudpickle

        class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
            def reducer_override(self, item: Any) -> Any:
                if isinstance(item, BaseException):
                    return _error, (type(item), item.args, vars(item))
                reduce = _REDUCERS.get(type(item)) or super().reducer_override
                return reduce(item)

        Pickler(written := io.BytesIO()).dump(vars(self))
        return written.getvalue()

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))


def _error(kind: type[BaseException], arguments: tuple[Any, ...], state: Any) -> BaseException:
    """Some errors take other arguments than those that they keep."""
    error = kind.__new__(kind)
    error.args = arguments
    vars(error).update(state)
    return error
