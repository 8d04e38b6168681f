"""Saying what is to be learnt."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .._data import whole
from .._errors import InvalidError
from .._loading import Options
from .._simulation import Path, Simulation

if TYPE_CHECKING:
    from ._step import Step


@dataclass(frozen=True)
class Own:
    """Observes one of the agent's own fields, such as `east`, `heading` or `speed`, over `scale`."""

    field: str
    scale: float = 1


@dataclass(frozen=True)
class Readings:
    """Observes what one of a robot's sensors last read, over `scale`."""

    sensor: str
    scale: float = 1


@dataclass(frozen=True)
class Contacts:
    """Observes the nearest `count` of the objects that the agent's own sensors hold.

    Each has five numbers: 1; its metres forward, right and up, over `scale`; and 1 if it is of
    another force. Places that are left over hold zeros.
    """

    count: int
    scale: float = 1


def _levers(ranges: dict[str, tuple[float, float]]) -> list[Any]:
    for name, ends in ranges.items():
        if np.shape(ends) != (2,):
            raise InvalidError(f"{name} is not a range", f"write {name}=(least, most)")
    return [[name, *ends] for name, ends in ranges.items()]


class Controls:
    """Actions that move a vehicle's controls: `Controls(throttle=(0, 1), yaw=(-1, 1))`.

    An action has a number from -1 to 1 for each, which stands for its range. `gear`, `fire` and
    `release` are on above 0.5.
    """

    def __init__(self, **ranges: tuple[float, float]) -> None:
        self._size = len(ranges)
        self._written: Any = {"controls": _levers(ranges)}


class Motors:
    """Actions that command a robot's motors: `Motors("velocity", left=(-600, 600))`.

    An action has a number from -1 to 1 for each joint, which stands for its range.
    """

    def __init__(
        self, mode: Literal["position", "velocity", "torque"], /, **ranges: tuple[float, float]
    ) -> None:
        self._size = len(ranges)
        self._written: Any = {"motors": {"mode": mode, "joints": _levers(ranges)}}


@dataclass(frozen=True, kw_only=True)
class Problem:
    """What agents are to learn. `dataclasses.replace` varies one."""

    scenario: Path
    """Whatever `theatrum.load` takes. It is loaded once, and each episode is a fork of it."""
    agents: Sequence[str]
    """The names of its entities that are to learn."""
    observations: Sequence[Own | Readings | Contacts]
    """What each agent senses. The numbers are put end to end."""
    actions: Controls | Motors
    """What each agent does."""
    reward: Callable[[Step], ArrayLike]
    """Gives a number for each world and agent, or one for each world that its agents all get."""
    terminated: Callable[[Step], ArrayLike] | None = None
    """Tells for each world whether its episode is over. It is called after `reward`.

    An episode is also over when its run has an ending, or all agents are destroyed or removed.
    """
    on_reset: Callable[[Simulation, np.random.Generator], object] | None = None
    """Varies the start of an episode. Its commands take effect at once."""
    frames_per_step: int = 1
    max_steps: int | None = None
    """After so many, or else the scenario's `duration`, an episode is truncated."""
    options: Options = field(default_factory=Options)
    """For `theatrum.load`."""

    def __post_init__(self) -> None:
        whole("frames_per_step", self.frames_per_step, 1, 1_000_000)
        if self.max_steps is not None:
            whole("max_steps", self.max_steps, 1)
        if isinstance(self.agents, str) or not self.agents:
            raise InvalidError("agents is not a list of names", 'write agents=["Truck 1"]')
        if not isinstance(self.actions, Controls | Motors):
            raise InvalidError(f"{self.actions!r} are no actions", "give Controls or Motors")
        for sense in self.observations:
            if not isinstance(sense, Own | Readings | Contacts):
                raise InvalidError(f"{sense!r} is no observation", "give Own, Readings or Contacts")
            if not sense.scale > 0:
                raise InvalidError(f"{sense!r} has no scale", "give more than 0")
