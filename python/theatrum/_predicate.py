"""Questions about one object."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias, Union

from . import _native
from ._data import Force

if TYPE_CHECKING:
    from ._objects import Object

Test: TypeAlias = Callable[["Object"], object]
PredicateLike: TypeAlias = Union["Predicate", Test, str, Mapping[str, Any]]


class Predicate:
    """A question about one object. Combine them with `&`, `|` and `~`.

    It is made from a function of an `Object`, or from data as a scenario writes it. Whatever takes
    a predicate takes those as well.
    """

    __slots__ = ("_written",)

    def __init__(self, test: PredicateLike) -> None:
        self._written: Any = written(test)

    @classmethod
    def destroyed(cls) -> Predicate:
        """Its damage is `destroyed`."""
        return cls("destroyed")

    @classmethod
    def of_type(cls, pattern: str) -> Predicate:
        """Its type matches a pattern such as `1:2`, in which -1 is a wildcard."""
        return cls({"type": pattern})

    @classmethod
    def force(cls, *forces: Force) -> Predicate:
        """It is on one of these sides."""
        return cls({"force": list(forces)})

    @classmethod
    def embarked(cls) -> Predicate:
        """It is aboard anything."""
        return cls("embarked")

    @classmethod
    def embarked_on(cls, carrier: Object | str) -> Predicate:
        """It is directly aboard this one."""
        return cls({"embarked_on": carrier})

    @classmethod
    def echelon_changed(cls) -> Predicate:
        """Its unit or echelon id has changed since a list or a watch last asked."""
        return cls("echelon-changed")

    @classmethod
    def named(cls, name: str) -> Predicate:
        """It passes the function that has this name under the option `predicates`."""
        return cls(name)

    def _joined(self, how: str, other: PredicateLike) -> Predicate:
        # A long chain stays flat, and so within the limit on nesting.
        is_chain = isinstance(self._written, dict) and self._written.keys() == {how}
        earlier = self._written[how] if is_chain else [self._written]
        return Predicate({how: [*earlier, written(other)]})

    def __and__(self, other: PredicateLike) -> Predicate:
        return self._joined("all", other)

    def __or__(self, other: PredicateLike) -> Predicate:
        return self._joined("any", other)

    def __invert__(self) -> Predicate:
        return Predicate({"not": self._written})

    def __bool__(self) -> NoReturn:
        raise TypeError("combine predicates with &, | and ~, and not with `and`, `or` and `not`")

    def __repr__(self) -> str:
        return f"Predicate({self._written!r})"


class Caller:
    """A user's function, as the engine calls it."""

    def __init__(self, test: Test) -> None:
        from ._world import World

        if not callable(test):
            raise TypeError(f"the predicate {test!r} is not a function")
        self._test = test
        self._world = World

    def __call__(self, view: _native.View, handle: _native.Handle) -> object:
        return self._test(self._world(view)._object(handle))

    def __repr__(self) -> str:
        return repr(self._test)


def written(predicate: PredicateLike) -> Any:
    if isinstance(predicate, Predicate):
        return predicate._written
    return Caller(predicate) if callable(predicate) else predicate
