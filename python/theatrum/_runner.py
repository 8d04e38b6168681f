"""A user's behaviour as the engine makes it and calls it."""

from __future__ import annotations

import inspect
import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _native
from ._behaviour import Behaviour, Part, Tick
from ._data import Floats
from ._errors import InvalidError, unknown
from ._group import Group, GroupBehaviour

_HOOKS = ("start", "receive", "before_physics", "after_physics")


def _make(kind: type[Part], settings: Mapping[str, Any]) -> Any:
    parameters = inspect.signature(kind).parameters
    names = {name.lower(): name for name in parameters}
    takes_any = any(it.kind is it.VAR_KEYWORD for it in parameters.values())
    arguments = {}
    for key, value in settings.items():
        name = names.get(key.lower().replace("-", "_"))
        if name is None and not takes_any:
            raise unknown("setting", key, parameters)
        arguments[name or key] = value
    made = kind(**arguments)
    if not isinstance(made.period, numbers.Real) or not 0 <= made.period <= 1e6:
        remedy = "give the seconds between ticks, or 0 for every frame"
        raise InvalidError(f"a period of {made.period!r} is impossible", remedy)
    made.__dict__["_is_shared"] = True
    return made


class Runner:
    def __init__(self, kind: type[Behaviour], settings: Mapping[str, Any]) -> None:
        made = self._behaviour = _make(kind, settings)
        hooks = [hook for hook in _HOOKS if getattr(kind, hook) is not getattr(Behaviour, hook)]
        self.traits = {"state": made.state, "period": made.period, "hooks": hooks}

    def __call__(
        self, method: str, view: _native.View, handle: _native.Handle, details: list[_native.Parcel]
    ) -> dict[str, Any] | None:
        """Gives the state, if that may have changed."""
        tick = Tick(view, handle)
        arguments = [detail.open(tick.world._object, False) for detail in details]
        getattr(self._behaviour, method)(tick, *arguments)
        state, tick._state = tick._state, None
        return state


class GroupRunner:
    def __init__(self, kind: type[GroupBehaviour], settings: Mapping[str, Any]) -> None:
        made = self._behaviour = _make(kind, settings)
        for key, value in made.state.items():
            if not isinstance(value, numbers.Real):
                cause = f'the state "{key}" is {value!r}, but a group keeps only numbers'
                raise InvalidError(cause, "give a number, or use a Behaviour")
        self._keys = list(made.state)
        state = [float(value) for value in made.state.values()]
        self.traits = {"state": state, "period": made.period, "hooks": []}

    def __call__(self, view: _native.View, members: _native.Selection, state: bytes) -> Floats:
        """Takes and gives the members' state, row by row."""
        columns = np.frombuffer(state).reshape(len(members), len(self._keys)).T.copy()
        group = Group(view, members, dict(zip(self._keys, columns, strict=True)))
        self._behaviour.tick(group)
        for key in group.state.keys() - self._keys:
            raise unknown("declared state", key, self._keys)
        return group._table(**{key: group.state[key] for key in self._keys})
