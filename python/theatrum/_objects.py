"""Objects as they are in the current frame, one at a time or as arrays."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._data import Floats, Force, FrozenDict, ObjectKind, Relation, refuse_change
from ._errors import StaleError
from ._predicate import PredicateLike, written

if TYPE_CHECKING:
    from ._world import World

T = TypeVar("T")


class Field(Generic[T]):
    """An attribute that is read from the engine each time."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: Any, owner: type) -> Any:
        return self if instance is None else instance._field(self._name)

    __set__ = refuse_change


def _matrix(position: ArrayLike, orientation: ArrayLike) -> Floats:
    """One pose as a matrix, or one for each row."""
    x, y, z, w = np.asarray(orientation, float).T
    origin = np.asarray(position, float).T
    zero = 0 * abs(w)  # NaN for an object that has been removed
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), origin[0]],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), origin[1]],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), origin[2]],
        [zero, zero, zero, zero + 1],
    ]
    matrix: Floats = np.moveaxis(np.array(rows), (0, 1), (-2, -1))
    matrix.flags.writeable = False
    return matrix


@dataclass(frozen=True)
class JointState:
    """A joint as it is now, with a number for each free axis."""

    position: list[float]
    """Degrees, or a slider's metres."""
    speed: list[float]
    """The same for each second."""


class Object:
    """One object, local or remote. It always reads the current frame, and cannot be written to.

    Once it is removed, all but its `name` and `exists` raise `StaleError`. It equals the same
    object in a fork.
    """

    __slots__ = ("_handle", "world")
    _handle: _native.Handle
    world: World
    """The world that it is read from."""

    name = Field[str]("The name by which plans, tracks and events know it.")
    id = Field[str]("Its UUID.")
    force = Field[Force]("Its side.")
    kind = Field[ObjectKind]("Whether it is an entity, a route or the like.")
    type = Field[str]("Its seven-field entity type.")
    type_name = Field[str]("What that type is called.")
    definition = Field[str]("The path of its definition.")
    remote = Field[bool]("Whether another simulator owns it.")
    network_id = Field[str]("How other simulators name it: site:application:entity.")
    echelon_id = Field[str]("Its place in the tree of units, such as 2/1/A.")
    damage = Field[str]("none, slight, moderate or destroyed.")
    activity = Field[str | None]("What an entity or a unit is doing and why, in one sentence.")
    lat = Field[float]("Degrees north.")
    lon = Field[float]("Degrees east.")
    alt = Field[float]("Metres above sea level.")
    agl = Field[float]("Metres above the ground or the water.")
    east = Field[float]("Metres east of the theater's centre.")
    north = Field[float]("Metres north of the theater's centre.")
    heading = Field[float]("Degrees clockwise from north.")
    pitch = Field[float]("Degrees nose up.")
    roll = Field[float]("Degrees right side down.")
    speed = Field[float]("Metres a second.")
    position = Field[Sequence[float]]("Geocentric x, y and z, in metres.")
    velocity = Field[Sequence[float]]("Geocentric, in metres a second.")
    orientation = Field[Sequence[float]]("The quaternion x, y, z, w from its axes to the Earth's.")

    def __init__(self, world: World, handle: _native.Handle) -> None:
        object.__setattr__(self, "world", world)
        object.__setattr__(self, "_handle", handle)

    __setattr__ = __delattr__ = refuse_change

    def _field(self, name: str) -> Any:
        return self.world._view.field(self._handle, name).open(self.world._object, True)

    @property
    def exists(self) -> bool:
        """Whether it is in the current frame."""
        return self.world._view.exists(self._handle)

    @property
    def matrix(self) -> Floats:
        """Its pose as a 4 by 4 array. `matrix @ (forward, right, down, 1)` is geocentric."""
        return _matrix(self.position, self.orientation)

    def get(self, component: str, instance: int = 0) -> Any:
        """A component as read-only data, or None if it has none."""
        found = self.world._view.component(self._handle, component, instance)
        return found.open(self.world._object, True)

    @property
    def components(self) -> Mapping[str, Mapping[int, Any]]:
        """All its components, by name and instance."""
        by_name: dict[str, dict[int, Any]] = {}
        for name, instance, value in self._field("components"):
            by_name.setdefault(name, {})[instance] = value
        return FrozenDict({name: FrozenDict(values) for name, values in by_name.items()})

    @property
    def contacts(self) -> Objects:
        """What its own sensors saw in their last scans."""
        return Selected(self.world, self.world._view.contacts(self._handle))

    def readings(self, sensor: str) -> Floats:
        """What one of a robot's sensors last read."""
        numbers, _ = self.world._view.readings(_native.Selection([self._handle]), sensor)
        return np.frombuffer(numbers)

    def joint(self, name: str) -> JointState | None:
        """One of its joints, or None until a physics step has made that."""
        found = self.world._view.joint(self._handle, name)
        return None if found is None else JointState(*found)

    def parent(self, relation: Relation) -> Object | None:
        """The object that it belongs to in this way."""
        handle = self.world._view.parent(self._handle, relation)
        return None if handle is None else Object(self.world, handle)

    def children(self, relation: Relation) -> Objects:
        """The objects that belong to it in this way."""
        return Selected(self.world, self.world._view.children(self._handle, relation))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Object) and self._handle == other._handle

    def __hash__(self) -> int:
        return hash(self._handle)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        try:
            return f"<Object {self.name!r}{'' if self.exists else ', removed'}>"
        except StaleError:
            return "<Object, out of reach>"


class Departed(Object):
    """A removed object, with its last state."""

    __slots__ = ("_last",)
    _last: Mapping[str, Any]

    def __init__(self, removed: Object, last: Mapping[str, Any]) -> None:
        super().__init__(removed.world, removed._handle)
        object.__setattr__(self, "_last", last)

    def _field(self, name: str) -> Any:
        return self._last[name]

    def get(self, component: str, instance: int = 0) -> Any:
        return self.components.get(component, {}).get(instance)


class Objects(Sequence[Object]):
    """Some objects in a fixed order. Each attribute is a read-only array with a row for each.

    Index it as an array: by a number, a slice, numbers or a mask. An object that has been removed
    keeps its row, which holds NaN or None.
    """

    __slots__ = ("world",)

    name = Field[NDArray[np.object_]]("Their names.")
    id = Field[NDArray[np.object_]]("Their UUIDs.")
    force = Field[NDArray[np.object_]]("Their sides.")
    damage = Field[NDArray[np.object_]]("none, slight, moderate or destroyed.")
    lat = Field[Floats]("Degrees north.")
    lon = Field[Floats]("Degrees east.")
    alt = Field[Floats]("Metres above sea level.")
    agl = Field[Floats]("Metres above the ground or the water.")
    east = Field[Floats]("Metres east of the theater's centre.")
    north = Field[Floats]("Metres north of the theater's centre.")
    heading = Field[Floats]("Degrees clockwise from north.")
    pitch = Field[Floats]("Degrees nose up.")
    roll = Field[Floats]("Degrees right side down.")
    speed = Field[Floats]("Metres a second.")
    position = Field[Floats]("Geocentric x, y and z, in metres.")
    velocity = Field[Floats]("Geocentric, in metres a second.")
    orientation = Field[Floats]("The quaternions x, y, z, w from their axes to the Earth's.")

    def __init__(self, world: World) -> None:
        self.world = world

    @property
    @abstractmethod
    def _selection(self) -> _native.Selection: ...

    def _field(self, name: str) -> NDArray[Any]:
        view, selection = self.world._view, self._selection
        if name in ("name", "id", "force", "damage"):
            texts = np.array(view.texts(selection, name).open(self.world._object, False), object)
            texts.flags.writeable = False
            return texts
        numbers = np.frombuffer(view.column(selection, name))
        width = {"position": 3, "velocity": 3, "orientation": 4}.get(name)
        return numbers.reshape(-1, width) if width else numbers

    @property
    def matrix(self) -> Floats:
        """Their poses, each 4 by 4 like an object's `matrix`."""
        return _matrix(self.position, self.orientation)

    def readings(self, sensor: str) -> Floats:
        """What one sensor of each robot last read, with a row for each."""
        selection = self._selection
        numbers, width = self.world._view.readings(selection, sensor)
        return np.frombuffer(numbers).reshape(len(selection), width)

    def where(self, predicate: PredicateLike) -> Objects:
        """Those that pass a predicate now."""
        return Selected(self.world, self.world._view.filter(self._selection, written(predicate)))

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Object: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[Any]) -> Objects: ...
    def __getitem__(self, index: Any) -> Object | Objects:
        selection = self._selection
        if isinstance(index, int | np.integer):
            if not -len(selection) <= index < len(selection):
                raise IndexError(f"there is no row {index} among {len(selection)} objects")
            return Object(self.world, selection.handle(int(index) % len(selection)))
        return Selected(self.world, selection.take(np.arange(len(selection))[index].tolist()))

    def __iter__(self) -> Iterator[Object]:
        selection = self._selection
        return (Object(self.world, selection.handle(row)) for row in range(len(selection)))

    def __len__(self) -> int:
        return len(self._selection)

    def __contains__(self, item: object) -> bool:
        return isinstance(item, Object) and self._selection.has(item._handle)

    def __repr__(self) -> str:
        try:
            count, names = len(self), ", ".join(map(repr, self[:5].name))
        except StaleError:
            return "<Objects, out of reach>"
        return f"<{count} objects: {names}{', …' if count > 5 else ''}>"


class Selected(Objects):
    __slots__ = ("_chosen",)

    def __init__(self, world: World, selection: _native.Selection) -> None:
        super().__init__(world)
        self._chosen = selection

    @property
    def _selection(self) -> _native.Selection:
        return self._chosen


class List(Objects):
    """The objects that pass a predicate, kept true as objects come and go. See `World.list`."""

    __slots__ = ("_list",)

    def __init__(self, world: World, native: _native.List) -> None:
        super().__init__(world)
        self._list = native

    @property
    def _selection(self) -> _native.Selection:
        return self.world._view.members(self._list)

    def __len__(self) -> int:
        return self.world._view.count(self._list)
