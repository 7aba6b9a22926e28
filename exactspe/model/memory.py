"""Computing something about a model or a chain once, so that claims share their work."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Remembering:
    _memory: dict[Hashable, Any]

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._memory:
            self._memory[key] = compute()
        result: T = self._memory[key]
        return result
