"""Plain data on its way to and from the engine."""

from __future__ import annotations

import datetime
import json
import numbers
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeAlias, Union

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import InvalidError, ReadOnlyError

if TYPE_CHECKING:
    from ._objects import Object

Position: TypeAlias = Union[str, Mapping[str, Any], Sequence[Any], "Object"]
"""Text or a dict as in a scenario, `(lat, lon)`, `(lat, lon, alt)`, or where an object is."""

Floats: TypeAlias = NDArray[np.float64]
Quantity: TypeAlias = float | str
Steps: TypeAlias = Sequence[Mapping[str, Any]]
Relation: TypeAlias = Literal["ownership", "attachment", "embarkation", "echelon"]
Force: TypeAlias = Literal["friendly", "opposing", "neutral", "other"]
ObjectKind: TypeAlias = Literal[
    "entity", "unit", "waypoint", "route", "area", "marker", "static", "body"
]
Rows: TypeAlias = tuple[Any, list[tuple[str, Any]]]

MOST_DEPTH = 64


def refuse_change(*_: object, **__: object) -> NoReturn:
    raise ReadOnlyError(
        "this can only be read",
        "a script uses the simulation's methods, such as `set` and `place`; "
        "a behaviour changes its own object through `tick`, and remembers in `tick.state`",
    )


class FrozenDict(dict[Any, Any]):
    """A table of the current frame. Its copies are plain."""

    __setitem__ = __delitem__ = __ior__ = refuse_change
    clear = pop = popitem = setdefault = update = refuse_change

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class FrozenList(list[Any]):
    """A list of the current frame. Its copies are plain."""

    __setitem__ = __delitem__ = __iadd__ = __imul__ = refuse_change
    append = clear = extend = insert = pop = remove = reverse = sort = refuse_change

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def frozen(data: Any) -> Any:
    _native.check_data(data)
    return _frozen(data)


def _frozen(data: Any) -> Any:
    if isinstance(data, Mapping):
        return FrozenDict({key: _frozen(value) for key, value in data.items()})
    return FrozenList(map(_frozen, data)) if isinstance(data, list | tuple) else data


def position(at: Any) -> Any:
    """A `Position` as a scenario writes it."""
    if hasattr(at, "_handle"):
        return dict(zip("xyz", at.position, strict=True))
    if isinstance(at, tuple | list | np.ndarray):
        if isinstance(at, np.ndarray) and at.ndim != 1:
            raise InvalidError("a table of numbers is not a position", "give (lats, lons)")
        if len(at) not in (2, 3):
            remedy = 'give (lat, lon), (lat, lon, alt), or a dict such as {"east": 1, "north": 2}'
            raise InvalidError(f"{len(at)} values are not a position", remedy)
        return dict(zip(("lat", "lon", "alt"), at, strict=False))
    return at


def steps(plan: Any) -> Any:
    """A plan, with objects by name."""
    _native.check_data(plan)
    return _named(plan)


def _named(data: Any) -> Any:
    if hasattr(data, "_handle"):
        return data.name
    if isinstance(data, Mapping):
        return {key: _named(value) for key, value in data.items()}
    return [_named(item) for item in data] if isinstance(data, list | tuple) else data


def request(type: Any, keys: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of a new object, as a scenario writes them."""
    written = {"type": type, **keys}
    if "at" in written:
        written["at"] = position(written["at"])
    if isinstance(written.get("points"), list | tuple | np.ndarray):
        written["points"] = [position(point) for point in written["points"]]
    if "plan" in written:
        written["plan"] = steps(written["plan"])
    return written


def rows(data: Any, count: int) -> Rows:
    """Takes out of `data` the arrays, which give each of `count` rows a value of its own."""
    columns = []

    def visit(value: Any, pointer: str, depth: int) -> Any:
        if hasattr(value, "__array__") and np.ndim(value) > 0:
            if len(value) != count:
                cause = f"{pointer.rpartition('/')[2]} has {len(value)} values for {count} objects"
                raise InvalidError(cause, "give an array with one for each, or one plain value")
            columns.append((pointer, np.asarray(value)))
            return None
        if depth > MOST_DEPTH:
            raise InvalidError(f"values are nested past {MOST_DEPTH} levels", "flatten them")
        if isinstance(value, Mapping):
            return {
                key: visit(item, f"{pointer}/{_escaped(key)}", depth + 1)
                for key, item in value.items()
            }
        if isinstance(value, list | tuple):
            return [visit(item, f"{pointer}/{key}", depth + 1) for key, item in enumerate(value)]
        return value

    return visit(data, "", 0), columns


def _escaped(key: object) -> str:
    return str(key).replace("~", "~0").replace("/", "~1")


def toml(value: Any) -> str:
    """A value as `--set` takes it."""
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, os.PathLike):
        return toml(os.fspath(value))
    if isinstance(value, np.ndarray | np.generic):
        return toml(value.tolist())
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{toml(key)} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml, value)) + "]"
    if not isinstance(value, str | int | float):
        raise InvalidError(f"a scenario cannot hold {value!r}", "give text, numbers or bools")
    _native.check_data(value)
    return json.dumps(value, ensure_ascii=False)


def whole(name: str, number: object, least: int, most: int = 2**64 - 1) -> int:
    """Refuses all but a whole number within bounds."""
    if isinstance(number, numbers.Integral) and least <= int(number) <= most:
        return int(number)
    limit = f" to {most}" if most < 2**63 else ""
    raise InvalidError(f"{name} cannot be {number!r}", f"give a whole number from {least}{limit}")
