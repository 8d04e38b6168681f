"""Behaviours and robot controllers that act for one object at a time."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from . import _native
from ._data import FrozenDict, Quantity, Relation, Steps, frozen, request, steps
from ._errors import InvalidError, ReadOnlyError
from ._objects import Object
from ._predicate import PredicateLike, written
from ._world import World


class Part:
    """What both sorts of behaviour declare."""

    state: ClassVar[Mapping[str, Any]] = FrozenDict()
    period: float = 0
    """The seconds between its ticks, or 0 for every frame."""

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if not isinstance(cls.state, Mapping):
            raise InvalidError(f"{cls.__name__}.state is not a dict", 'write state = {"count": 0}')
        cls.state = frozen(cls.state)

    def __setattr__(self, name: str, value: object) -> None:
        if "_is_shared" in self.__dict__:
            raise ReadOnlyError(
                f"self.{name} cannot be set, since objects share a behaviour and it is not saved",
                "declare it in the class's `state`, and keep it in `tick.state` or `group.state`",
            )
        super().__setattr__(name, value)


class Behaviour(Part):
    """A sensor, a controller or an actuator. Give the class a name under the option `behaviours`.

    The keys beside its `kind` in a definition are its constructor's arguments. One instance serves
    all objects of that definition, so it cannot be changed afterwards. What it remembers for one
    object starts as the class's `state`, is in `tick.state`, and is saved in checkpoints.
    """

    def start(self, tick: Tick) -> None:
        """Is called once for each object, before anything else."""

    def tick(self, tick: Tick) -> None:
        """Acts for one frame, unless it is asleep or between its periods."""

    def receive(self, tick: Tick, message: Any) -> None:
        """Is called before `tick` for each message that its object has been sent."""

    def watch_fired(self, tick: Tick, name: str, object: Object) -> None:
        """Is called when one of its watches fires, before the frame's ticks. That wakes it."""

    def before_physics(self, tick: Tick) -> None:
        """Is called after all parts have ticked. A motor command acts in this frame's step."""

    def after_physics(self, tick: Tick) -> None:
        """Is called after the physics step, when all objects show their new state."""


class Turn:
    """What both sorts of behaviour are given."""

    __slots__ = ("_hands", "world")

    def __init__(self, view: _native.View) -> None:
        hands = view.hands()
        assert hands is not None
        self._hands = hands
        self.world = World(view)
        """Everything, as it is in the current frame."""

    @property
    def dt(self) -> float:
        """The length of the frame in seconds."""
        return self.world.dt

    def random(self, purpose: str = "") -> np.random.Generator:
        """Random numbers that follow from the seed, the object, the frame and the purpose."""
        return np.random.default_rng(self._hands.random(purpose))

    def create(self, type: str, **keys: Any) -> Object:
        """Asks for an object, as `Simulation.create` does. It exists from the next frame."""
        handle = self._hands.act({"create": request(type, keys)})
        assert handle is not None
        return Object(self.world, handle)

    def signal(self, name: str, *, clear: bool = False) -> None:
        """Raises or lowers a signal, which all can read from the next frame on."""
        self._hands.act({"signal": {"name": name, "clear": clear}})

    def end_run(self, reason: str) -> None:
        """Ends the run after this frame."""
        self._hands.act({"end-run": reason})


class Tick(Turn):
    """One object during one call: it reads the current frame, and writes its own next frame.

    It, and all that is read through it, raises `StaleError` once the call has returned.
    """

    __slots__ = ("_state", "me")

    def __init__(self, view: _native.View, handle: _native.Handle) -> None:
        super().__init__(view)
        self._state: dict[str, Any] | None = None
        self.me = Object(self.world, handle)
        """This object, as it is in the current frame."""

    @property
    def state(self) -> dict[str, Any]:
        """What it remembers: None, bools, finite numbers, text, objects, lists and dicts."""
        if self._state is None:
            self._state = self._hands.state().open(self.world._object, False)
        return self._state

    def _act(self, act: str, /, **keys: Any) -> None:
        self._hands.act({act: keys})

    def set(self, component: str, value: Any, *, instance: int = 0, merge: bool = False) -> None:
        """Replaces or adds one of its components in the next frame. `merge` keeps other keys."""
        if isinstance(component, Object):
            cause = "a behaviour sets only its own object's components"
            raise ReadOnlyError(cause, "write tick.set(component, value), or `send` a message")
        self._act("set", component=component, value=value, instance=instance, merge=merge)

    def add_component(self, component: str, value: Any) -> None:
        """Adds a component, under the lowest instance number that is free."""
        self._act("add-component", component=component, value=value)

    def remove_component(self, component: str, instance: int = 0) -> None:
        """Removes one of its components at the end of the frame."""
        self._act("remove-component", component=component, instance=instance)

    def steer(
        self,
        heading: Quantity | None = None,
        speed: Quantity | None = None,
        alt: Quantity | None = None,
    ) -> None:
        """Tells a vehicle's actuator what to make for. Each stands until it is given again."""
        self._act("steer", heading=heading, speed=speed, alt=alt)

    def drive(self, speed: Quantity, turn_rate: Quantity) -> None:
        """Tells a robot's differential drive its speed, and its degrees a second to the right."""
        self._act("drive", speed=speed, turn_rate=turn_rate)

    def motor(
        self,
        joint: str,
        *,
        position: float | None = None,
        velocity: float | None = None,
        torque: float | None = None,
    ) -> None:
        """Gives one of its motors one command, or with none lets the joint go free."""
        commands = {"position": position, "velocity": velocity, "torque": torque}
        given = {mode: value for mode, value in commands.items() if value is not None}
        if len(given) > 1:
            raise InvalidError("a motor takes one command", f"choose from {' and '.join(given)}")
        self._act("motor", joint=joint, motor=given or "off")

    def set_plan(self, plan: Steps) -> None:
        """Replaces its plan. A faulty one gives a warning event, and the old one goes on."""
        self._hands.act({"set-plan": steps(plan)})

    def remove(self, object: Object | str) -> None:
        """Removes a local object, which may be this one, at the end of the frame."""
        self._hands.act({"remove": self.world._handle_of(object)})

    def link(
        self,
        object: Object | str,
        relation: Relation,
        to: Object | str,
        offset: Mapping[str, Any] | None = None,
    ) -> None:
        """Makes a local object belong to another, at the end of the frame."""
        child, parent = map(self.world._handle_of, (object, to))
        self._act("link", object=child, relation=relation, to=parent, offset=offset)

    def unlink(self, object: Object | str, relation: Relation) -> None:
        """Frees a local object from its parent in one relation, at the end of the frame."""
        self._act("unlink", object=self.world._handle_of(object), relation=relation)

    def send(self, to: Object | str, message: Any) -> None:
        """Sends plain data, which the other object's behaviours `receive` in the next frame."""
        self._act("send", to=self.world._handle_of(to), message=message)

    def report(self, event: str, other: Object | None = None, reason: str | None = None) -> None:
        """Reports an event about this object."""
        self._act("report", event=event, other=other, reason=reason)

    def watch(
        self, name: str, object: Object | str, predicate: PredicateLike, every: float = 0
    ) -> None:
        """Has `watch_fired` called each time that a predicate of an object has turned true.

        It replaces any watch of that name. A function must be registered, so that it can be saved.
        """
        handle, test = self.world._handle_of(object), written(predicate)
        self._act("watch", name=name, object=handle, predicate=test, every=every)

    def unwatch(self, name: str) -> None:
        """Ends a watch, if there is one of this name."""
        self._hands.act({"unwatch": name})

    def sleep(self, seconds: float | None = None) -> None:
        """Stops its ticks until a message comes, a watch fires or so many seconds have passed."""
        self._hands.act({"sleep": seconds})
