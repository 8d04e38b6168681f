"""Two problems that are ready to learn. Their scenarios are in the folder `training`."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .._data import Floats
from .._loading import Options
from .._simulation import Simulation
from ._gymnasium import Env, VectorEnv
from ._problem import Contacts, Controls, Motors, Own, Problem, Readings
from ._step import Step

_OPTIONS = Options(archives=[Path(__file__).parent / "training"])

_SCOUTS = ["Scout 1", "Scout 2", "Scout 3", "Scout 4"]
_HIKERS = ["Hiker 1", "Hiker 2", "Hiker 3", "Hiker 4"]
# Metres.
_AT_LAMP = 0.15
_AT_HIKER = 40
_HALF_AREA = 1000


def lamp() -> Problem:
    """A two-wheeled robot is to reach a lamp in a 2 m arena, from anywhere, within 10 s.

    It observes its 8 proximity sensors, as shares of their range, and the lux on its 4 light cells:
    forward, right, back and left. It sets the speeds of its left and right wheels, ten times a
    second. Each step costs its metres from the lamp, and the episode ends within 15 cm of that.
    """
    return Problem(
        scenario="training:scenarios.lamp",
        agents=["Robot"],
        observations=[Readings("proximity", scale=0.15), Readings("light")],
        actions=Motors("velocity", left=(-700, 700), right=(-700, 700)),
        reward=_cost_of_distance,
        terminated=_is_at_lamp,
        on_reset=_scatter_robot,
        frames_per_step=5,
        options=_OPTIONS,
    )


def _cost_of_distance(step: Step) -> Floats:
    gap = step.field("position") - step.field("position", ["Lamp"])
    metres: Floats = np.linalg.norm(gap, axis=-1)
    return -metres


def _is_at_lamp(step: Step) -> NDArray[np.bool_]:
    return _cost_of_distance(step) > -_AT_LAMP


def _scatter_robot(simulation: Simulation, random: np.random.Generator) -> None:
    robot, light = random.uniform(-0.8, 0.8, (2, 2))
    while np.linalg.norm(robot - light) < 0.6:
        light = random.uniform(-0.8, 0.8, 2)
    start = {"east": robot[0], "north": robot[1], "agl": 0.028}
    simulation.place("Robot", start, heading=random.uniform(0, 360))
    simulation.place("Lamp", {"east": light[0], "north": light[1], "agl": 0.06})


def search() -> Problem:
    """Four scouts are to reach four hikers, who are lost in 2 by 2 km of hills, within 5 minutes.

    Each observes its kilometres east and north, its heading over 360, its speed over 15 m/s, and
    the two nearest hikers that it sees: within 600 m, unless a hill hides them. It sets its
    throttle and steering, twice a second. The first within 40 m of a hiker earns 1, and that hiker
    is removed. The episode ends when all are.
    """
    return Problem(
        scenario="training:scenarios.search",
        agents=_SCOUTS,
        observations=[
            Own("east", scale=1000),
            Own("north", scale=1000),
            Own("heading", scale=360),
            Own("speed", scale=15),
            Contacts(2, scale=600),
        ],
        actions=Controls(throttle=(0, 1), yaw=(-1, 1)),
        reward=_rescue,
        terminated=_are_all_found,
        on_reset=_scatter_hikers,
        options=_OPTIONS,
    )


def _rescue(step: Step) -> Floats:
    gaps = step.field("position")[:, :, None] - step.field("position", _HIKERS)[:, None]
    squares = np.einsum("wahx,wahx->wah", gaps, gaps)
    rewards, is_near = np.zeros(step.alive.shape), squares < _AT_HIKER**2
    if is_near.any():
        for world, hiker in np.argwhere(is_near.any(axis=1)):
            rewards[world, np.nanargmin(squares[world, :, hiker])] += 1
            step.simulations[world].remove(_HIKERS[hiker])
            step.simulations[world].settle()
    return rewards


def _are_all_found(step: Step) -> Any:
    return np.isnan(step.field("speed", _HIKERS)).all(axis=1)


def _scatter_hikers(simulation: Simulation, random: np.random.Generator) -> None:
    places = random.uniform(-_HALF_AREA, _HALF_AREA, (len(_HIKERS), 2)).tolist()
    for hiker, (east, north) in zip(_HIKERS, places, strict=True):
        simulation.place(hiker, {"east": east, "north": north})


def _register(name: str, problem: Callable[[], Problem]) -> None:
    """Keyword arguments to `gymnasium.make` replace the problem's fields."""

    def one(threads: int | None = 1, **changes: Any) -> Env:
        return Env(dataclasses.replace(problem(), **changes), threads=threads)

    def many(num_envs: int = 1, threads: int | None = None, **changes: Any) -> VectorEnv:
        return VectorEnv(dataclasses.replace(problem(), **changes), num_envs, threads=threads)

    gymnasium.register(f"theatrum/{name}-v0", one, vector_entry_point=many)


_register("Lamp", lamp)
_register("Search", search)
