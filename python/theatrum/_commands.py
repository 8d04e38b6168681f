"""Changing a world from outside the frame."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

from . import _native
from ._data import Position, Relation, Steps, position, request, rows, steps, whole
from ._listening import Listening
from ._objects import Object, Objects, Selected

Target: TypeAlias = Object | str | Iterable[Object | str]


class Commanding(Listening):
    """Each method is a command, which is either applied whole or refused.

    Most take an object, a name, or several of them. With several, any value may be an array that gives
    each its own. They are commanded in order, and a refusal leaves the earlier ones done.
    """

    def apply(self, command: Mapping[str, Any]) -> Object | None:
        """Applies any command as `POST /commands` takes it, and gives the object concerned."""
        handle = self._engine.apply(command)
        self._tell_listeners()
        return None if handle is None else Object(self, handle)

    def _apply_each(
        self, command: Mapping[str, Any], count: int, objects: _native.Selection | None
    ) -> Objects:
        concerned = self._engine.apply_each(rows(command, count), count, objects)
        self._tell_listeners()
        return Selected(self, concerned)

    def _order(self, command: str, target: Target, /, **keys: Any) -> None:
        if not isinstance(target, Object | str):
            selection = self.select(target)._selection
            self._apply_each({"command": command, **keys}, len(selection), selection)
        else:
            self.apply({"command": command, "object": target, **keys})

    def create(self, type: str, **keys: Any) -> Object:
        """Creates an object, which is there at once.

        `type` is a definition's path or a DIS entity type. The keys are those of the `create`
        command, such as `name`, `force`, `at`, `heading`, `speed`, `plan`, `points` and `set`.
        """
        created = self.apply({**request(type, keys), "command": "create"})
        assert created is not None
        return created

    def create_many(self, count: int, type: Any, **keys: Any) -> Objects:
        """Creates so many objects. Any value may be an array that gives each its own."""
        command = {**request(type, keys), "command": "create"}
        return self._apply_each(command, whole("count", count, 0), None)

    def remove(self, object: Target) -> None:
        """Removes a local object, with what it owns, at the end of the next frame."""
        self._order("remove", object)

    def place(self, object: Target, at: Position, heading: Any = None, speed: Any = None) -> None:
        """Puts an object somewhere else in the next frame. What is None stays as it is."""
        self._order("place", object, at=position(at), heading=heading, speed=speed)

    def set_plan(self, object: Target, plan: Steps) -> None:
        """Replaces an object's plan with these steps, as a scenario writes them."""
        self._order("plan", object, plan=steps(plan))

    def task(
        self,
        object: Target,
        task: Mapping[str, Any] | Steps,
        then: Literal["resume", "drop"] = "resume",
    ) -> None:
        """Interrupts an object's plan with a step, or a list of them."""
        self._order("task", object, task=steps(task), then=then)

    def control(self, object: Target, **controls: Any) -> None:
        """Takes a vehicle over, or moves its controls, such as `throttle`, `yaw` and `brake`."""
        self._order("control", object, controls=controls)

    def hand_back(self, object: Target) -> None:
        """Gives a vehicle that was taken over back to its tasks."""
        self._order("hand-back", object)

    def signal(self, name: str, *, clear: bool = False) -> None:
        """Raises a signal for plans and triggers, or lowers it."""
        self.apply({"command": "signal", "name": name, "clear": clear})

    def set(
        self, object: Target, component: str, value: Any, *, instance: int = 0, merge: bool = False
    ) -> None:
        """Replaces or adds a component in the next frame. With `merge`, other keys are kept."""
        keys = {"component": component, "value": value, "instance": instance, "merge": merge}
        self._order("set-component", object, **keys)

    def add_component(self, object: Target, component: str, value: Any) -> None:
        """Adds a component in the next frame, under the lowest instance number that is free."""
        self._order("add-component", object, component=component, value=value)

    def remove_component(self, object: Target, component: str, instance: int = 0) -> None:
        """Removes a component in the next frame. Other instances keep their numbers."""
        self._order("remove-component", object, component=component, instance=instance)

    def link(
        self,
        object: Target,
        relation: Relation,
        to: Object | str,
        offset: Mapping[str, Any] | None = None,
        *,
        outlives_owner: bool = False,
    ) -> None:
        """Makes an object belong to another, at once. A cycle is refused."""
        keys = {"relation": relation, "to": to, "offset": offset, "outlives_owner": outlives_owner}
        self._order("link", object, **keys)

    def unlink(self, object: Target, relation: Relation) -> None:
        """Frees an object from its parent in one relation, at once."""
        self._order("unlink", object, relation=relation)

    def settle(self) -> None:
        """Makes the removals, placements and components that wait for a frame take effect now."""
        self.apply({"command": "settle"})
