"""Reading a world: its clock, its objects and its ground."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._data import Floats, ObjectKind, Position, Quantity, position
from ._errors import StaleError
from ._objects import Field, List, Object, Objects, Selected
from ._predicate import PredicateLike, written


@dataclass(frozen=True)
class Region:
    """A piece of space, for `World.within`."""

    _written: Mapping[str, Any]

    @classmethod
    def sphere(cls, centre: Position, radius: Quantity) -> Region:
        """All within a distance of a point."""
        return cls({"sphere": {"centre": position(centre), "radius": radius}})

    @classmethod
    def cuboid(
        cls, centre: Position, size: tuple[Quantity, Quantity, Quantity], heading: Quantity = 0
    ) -> Region:
        """A level box of this length, width and height, whose length lies along the heading."""
        return cls({"cuboid": {"centre": position(centre), "size": size, "heading": heading}})

    @classmethod
    def segment(cls, start: Position, end: Position, radius: Quantity) -> Region:
        """All within a distance of a straight line between two points."""
        return cls({"segment": {"start": position(start), "end": position(end), "radius": radius}})


@dataclass(frozen=True)
class Spot:
    """The ground or the water at one place."""

    lat: float
    lon: float
    height: float
    """Metres above sea level."""
    slope_east: float
    """The rise for each metre eastwards."""
    slope_north: float
    cover: Literal["land", "water", "open"]
    """Flat terrain, and all outside the terrain, is open to both ships and vehicles."""


class World:
    """All objects, local and remote alike, as they are in the current frame.

    A `Simulation` is one. A behaviour or a predicate is given one that lasts until it returns.
    """

    name = Field[str]("The scenario's name.")
    frame = Field[int]("How many frames have run.")
    time = Field[float]("Simulated seconds since the start.")
    rate = Field[float]("Frames in a simulated second.")
    seed = Field[int]("The seed of all random numbers.")
    centre = Field[Mapping[str, float]]("The lat and lon from which east and north are measured.")
    ending = Field[str | None]("Why a plan or a behaviour has ended the run, if one has.")
    signals = Field[Iterable[str]]("The names of the signals that are raised.")

    def __init__(self, view: _native.View) -> None:
        self._view = view
        self._rosters: dict[ObjectKind | None, tuple[int, _native.Selection]] = {}

    def _field(self, name: str) -> Any:
        return self._view.about(name)

    def _object(self, handle: _native.Handle) -> Object:
        return Object(self, handle)

    def _handle_of(self, key: Object | str) -> _native.Handle:
        return key._handle if isinstance(key, Object) else self.find(key)._handle

    @property
    def dt(self) -> float:
        """The length of a frame in seconds."""
        return 1 / self.rate

    @property
    def start(self) -> datetime.datetime:
        """The date and time of frame 0."""
        return datetime.datetime.fromisoformat(self._field("start"))

    def lookup(self, key: Object | str) -> Object | None:
        """The object with this name, UUID or `site:application:entity`, or None.

        Given an object of a fork, or of the world that this is a fork of, it finds its twin.
        """
        if isinstance(key, Object):
            return Object(self, key._handle) if self._view.exists(key._handle) else None
        handle = self._view.lookup(key, False)
        return None if handle is None else Object(self, handle)

    def find(self, key: Object | str) -> Object:
        """Like `lookup`, but a miss raises `UnknownNameError`, with the nearest name."""
        found = self.lookup(key)
        if found is None and isinstance(key, str):
            self._view.lookup(key, True)
        if found is None:
            raise StaleError("the object does not exist here", "look it up again before using it")
        return found

    def objects(self, kind: ObjectKind | None = None) -> Objects:
        """All objects, or those of one kind, in an order that is the same on every run."""
        version, known = self._field("roster"), self._rosters.get(kind)
        if known is None or known[0] != version:
            known = self._rosters[kind] = version, self._view.objects(kind)
        return Selected(self, known[1])

    def select(self, objects: Iterable[Object | str]) -> Objects:
        """These objects, in this order, to read as arrays or to command together."""
        if isinstance(objects, Objects):
            return Selected(self, objects._selection)
        return Selected(self, _native.Selection([self._handle_of(key) for key in objects]))

    def list(self, predicate: PredicateLike, every: float | None = None) -> List:
        """The objects that pass a predicate, now and for as long as the list is kept.

        Each is tested once, on arrival, which suits type and force. For what may change, give the
        seconds between tests as `every`, or 0 for every frame. Equal requests share one list.
        """
        return List(self, self._view.list(written(predicate), every))

    def within(self, region: Region) -> Objects:
        """Exactly the objects in a region. A route or an area is in it if any part of that is."""
        if not isinstance(region, Region):
            raise TypeError(f"{region!r} is not a Region, such as Region.sphere(centre, radius)")
        return Selected(self, self._view.within(region._written))

    def line_of_sight(self, start: Position, end: Position) -> bool:
        """Whether a straight line clears the ground, the water, and all buildings and bodies.

        A position with no `alt` or `agl` is on the surface, and an object's is at its feet.
        """
        return self._view.line_of_sight([position(start), position(end)])

    def spot(self, at: Position) -> Spot:
        """The ground or the water at a place."""
        return Spot(*self._view.spot(position(at)))

    def heights(self, lat: ArrayLike, lon: ArrayLike) -> Floats:
        """The surface's metres above sea level at many places. The arrays are broadcast."""
        places = np.stack(np.broadcast_arrays(lat, lon), axis=-1).astype(np.float64)
        return np.frombuffer(self._view.heights(places.ravel())).reshape(places.shape[:-1])
