"""Episodes of one problem in any number of worlds, which all three environments are made of."""

from __future__ import annotations

import contextlib
import dataclasses
import math
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from .. import _native
from .._clock import holding_interrupts
from .._data import Floats, whole
from .._errors import InvalidError
from .._loading import load
from .._simulation import Simulation
from ._problem import Problem
from ._step import Step


class Result(NamedTuple):
    observations: NDArray[np.float32]
    rewards: Floats
    alive: NDArray[np.bool_]
    # These two are by world.
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


class Episodes:
    def __init__(self, problem: Problem, worlds: int, threads: int | None) -> None:
        worlds = whole("num_envs", worlds, 1, 1_000_000)
        threads = whole("threads", (os.cpu_count() or 1) if threads is None else threads, 1, 1024)
        self._problem = problem
        # Many worlds are each given one thread, and one world is given all.
        options = {"threads": threads if worlds == 1 else 1, **problem.options}
        self._template = load(problem.scenario, **options)  # type: ignore[arg-type]
        self._selections: dict[tuple[str, ...], _native.Selection] = {}
        if len(set(self._template.select(problem.agents))) < len(problem.agents):
            raise InvalidError("an agent is named twice", "name each once")
        self.native = _native.Worlds(
            self._template._engine,
            self.selection(None),
            [{type(it).__name__.lower(): dataclasses.asdict(it)} for it in problem.observations],
            problem.actions._written,
            worlds,
            min(threads, worlds),
        )
        self.shape = (worlds, len(problem.agents))
        self.observation_size = self.native.observation_size()
        self.action_size = problem.actions._size
        self.simulations: list[Simulation] = []
        self._steps = np.zeros(worlds, np.int64)
        self._most_steps: float = problem.max_steps or math.inf
        if problem.max_steps is None and self._template.duration is not None:
            frames = self._template._view.frames_in(self._template.duration)
            self._most_steps = math.ceil(frames / problem.frames_per_step)

    def selection(self, names: Sequence[str] | None) -> _native.Selection:
        if isinstance(names, str):
            raise InvalidError("objects is not a list of names", f"write [{names!r}]")
        key = tuple(self._problem.agents if names is None else names)
        if key not in self._selections:
            self._selections[key] = self._template.select(key)._selection
        return self._selections[key]

    def reset(self, world: int, random: np.random.Generator) -> None:
        engine = self.native.reset(world, int(random.integers(2**63)))
        simulation = Simulation(engine, self._template._kinds)
        for last in self.simulations[world : world + 1]:
            if last._viewer:
                last._viewer.close()
        self.simulations[world : world + 1] = [simulation]
        self._steps[world] = 0
        if self._problem.on_reset:
            self._problem.on_reset(simulation, random)
            simulation.settle()

    def _run(self, actions: Floats, resting: Sequence[int]) -> tuple[Step, NDArray[np.bool_]]:
        if len(self.simulations) < self.shape[0]:
            raise ResetNeeded("call reset() before step()")
        with holding_interrupts() if self._template._kinds else contextlib.nullcontext():
            numbers, flags, noticed = self.native.step(
                actions.ravel(), self._problem.frames_per_step, resting
            )
        for world in noticed:
            self.simulations[world]._tell_listeners()
        observations = np.frombuffer(numbers, np.float32).reshape(*self.shape, -1)
        table = np.frombuffer(flags, np.bool_).reshape(self.shape[0], -1)
        return Step(self, observations, actions, table[:, :-1]), table[:, -1]

    def observe(self) -> NDArray[np.float32]:
        idle = np.zeros((*self.shape, self.action_size))
        return self._run(idle, range(self.shape[0]))[0].observations

    def step(self, actions: Any, shape: tuple[int, ...], fresh: Sequence[int] = ()) -> Result:
        """`shape` is that of the caller's actions. Worlds that are `fresh` are only observed."""
        given = np.asarray(actions, np.float64)
        if given.shape != shape:
            raise InvalidError(f"the actions have the shape {given.shape}", f"give {shape}")
        step, has_ended = self._run(given.reshape(*self.shape, -1), fresh)
        rewards = self._spread("reward", self._problem.reward(step))
        terminated = has_ended | ~step.alive.any(axis=1)
        if self._problem.terminated:
            terminated |= self._spread("terminated", self._problem.terminated(step)).all(axis=1)
        self._steps += 1
        if fresh:
            rewards[fresh], terminated[fresh], self._steps[fresh] = 0, False, 0
        if not np.isfinite(rewards).all():
            remedy = "a removed object's fields are NaN, so look at `step.alive`"
            raise InvalidError("`reward` gave a number that is not finite", remedy)
        truncated = (self._steps >= self._most_steps) & ~terminated
        return Result(step.observations, rewards, step.alive, terminated, truncated)

    def _spread(self, name: str, answer: ArrayLike | None) -> Floats:
        """A number for each world and agent."""
        given, spread = np.asarray(answer), np.empty(self.shape)
        if answer is None or given.shape not in (self.shape, self.shape[:1], ()):
            what = "None" if answer is None else f"the shape {given.shape}"
            remedy = f"give {self.shape} for each world and agent, or {self.shape[:1]}"
            raise InvalidError(f"`{name}` gave {what}", remedy)
        spread[...] = given[:, None] if given.ndim == 1 else given
        return spread

    def close(self) -> None:
        for simulation in [self._template, *self.simulations]:
            simulation.close()
