"""Behaviours that act for all their objects at once, on arrays."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._behaviour import Part, Turn
from ._data import Floats, rows
from ._errors import InvalidError
from ._objects import Objects, Selected


class GroupBehaviour(Part):
    """Like a `Behaviour`, but one call serves all objects that have it with the same settings.

    The class's `state` holds numbers. Each is an array in `group.state`, with a row for each member.
    """

    def tick(self, group: Group) -> None:
        """Acts for one frame, unless that is between its periods."""


class Group(Turn):
    """A group's members during one call. Each value is one for all, or an array with one for each.

    It, and all that is read through it, raises `StaleError` once the call has returned.
    """

    __slots__ = ("members", "state")

    def __init__(
        self, view: _native.View, members: _native.Selection, state: dict[str, Floats]
    ) -> None:
        super().__init__(view)
        self.members: Objects = Selected(self.world, members)
        """Its objects, as they are in the current frame."""
        self.state = state
        """What it remembers. Change the arrays in place, or replace them."""

    def _table(self, **columns: ArrayLike) -> Floats:
        """The columns side by side, as one run of numbers."""
        table = np.empty((len(self.members), len(columns)))
        for index, (name, column) in enumerate(columns.items()):
            if np.shape(column) not in ((), table.shape[:1]):
                cause = f"{name} has the shape {np.shape(column)}, for {len(table)} members"
                raise InvalidError(cause, "give one number, or one for each member")
            table[:, index] = column
        return table.ravel()

    def _act(self, act: Any, where: ArrayLike) -> None:
        chosen = np.flatnonzero(self._table(where=where)).tolist()
        self._hands.act_each(chosen, rows(act, len(self.members)))

    def steer(
        self,
        heading: ArrayLike | None = None,
        speed: ArrayLike | None = None,
        alt: ArrayLike | None = None,
    ) -> None:
        """Tells the vehicles' actuators what to make for. Each stands until it is given again."""
        demands = {"heading": heading, "speed": speed, "alt": alt}
        table = self._table(**{key: 0 if it is None else it for key, it in demands.items()})
        self._hands.steer_each(table, [it is not None for it in demands.values()])

    def drive(self, speed: ArrayLike, turn_rate: ArrayLike) -> None:
        """Tells the robots' differential drives their speeds and degrees a second to the right."""
        self._hands.drive_each(self._table(speed=speed, turn_rate=turn_rate))

    def set(
        self,
        component: str,
        value: Any,
        *,
        instance: int = 0,
        merge: bool = False,
        where: ArrayLike = True,
    ) -> None:
        """Replaces or adds a component in the next frame, of the members `where` a mask is true."""
        keys = {"component": component, "value": value, "instance": instance, "merge": merge}
        self._act({"set": keys}, where)

    def report(self, event: str, reason: Any = None, *, where: ArrayLike = True) -> None:
        """Reports an event about each of the members `where` a mask is true."""
        self._act({"report": {"event": event, "reason": reason}}, where)

    def remove(self, *, where: ArrayLike) -> None:
        """Removes the members `where` a mask is true, at the end of the frame."""
        self._act({"remove": None}, where)
