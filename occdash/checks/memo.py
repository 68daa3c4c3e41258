"""A cache for one object's method that, unlike the standard one, can be pickled with it."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Result = TypeVar("Result")


class Memo(Generic[Result]):
    def __init__(self, work: Callable[..., Result]) -> None:
        self._work, self._results = work, dict[Hashable, Result]()

    def __call__(self, *arguments: Hashable) -> Result:
        if arguments not in self._results:
            self._results[arguments] = self._work(*arguments)
        return self._results[arguments]
