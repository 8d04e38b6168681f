"""Gymnasium's interfaces."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .._errors import InvalidError
from .._simulation import Simulation
from ._episodes import Episodes
from ._problem import Problem

Numbers: TypeAlias = NDArray[np.float32]
Info: TypeAlias = dict[str, Any]


def spaces(episodes: Episodes, agents: int) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
    """Of observations and actions. They have a row for each agent, unless there is only one."""
    team = (agents,) if agents > 1 else ()
    return (
        Box(-np.inf, np.inf, (*team, episodes.observation_size), np.float32),
        Box(-1, 1, (*team, episodes.action_size), np.float32),
    )


def only_simulation(episodes: Episodes) -> Simulation:
    if not episodes.simulations:
        raise ResetNeeded("there is no simulation until reset() is called")
    return episodes.simulations[0]


class Env(gymnasium.Env[Numbers, Numbers]):
    """A problem as a Gymnasium environment.

    A team is driven as one: observations and actions have a row for each agent, the reward is their
    sum, and `info["rewards"]` has each one's.
    """

    def __init__(self, problem: Problem, *, threads: int | None = 1) -> None:
        self._episodes = Episodes(problem, 1, threads)
        self.observation_space, self.action_space = spaces(self._episodes, len(problem.agents))

    @property
    def simulation(self) -> Simulation:
        """That of this episode."""
        return only_simulation(self._episodes)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Numbers, Info]:
        """Starts an episode. The same seed and actions give the same episode."""
        super().reset(seed=seed)
        self._episodes.reset(0, self.np_random)
        return self._episodes.observe().reshape(self.observation_space.shape or ()), {}

    def step(self, action: Numbers) -> tuple[Numbers, float, bool, bool, Info]:
        """Acts, and runs the problem's `frames_per_step`."""
        result = self._episodes.step(action, self.action_space.shape or ())
        return (
            result.observations.reshape(self.observation_space.shape or ()),
            float(result.rewards.sum()),
            bool(result.terminated[0]),
            bool(result.truncated[0]),
            {"rewards": result.rewards[0]},
        )

    def close(self) -> None:
        """Frees its simulations."""
        self._episodes.close()


class VectorEnv(gymnasium.vector.VectorEnv[Numbers, Numbers, NDArray[Any]]):
    """Many worlds of a problem, which share their terrain and step side by side on all cores.

    Each is like an `Env`. One whose episode is over is reset by the next step, which ignores its
    action. `threads` never changes a result.
    """

    def __init__(self, problem: Problem, num_envs: int, *, threads: int | None = None) -> None:
        self._episodes = Episodes(problem, num_envs, threads)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs = num_envs
        single = spaces(self._episodes, len(problem.agents))
        self.single_observation_space, self.single_action_space = single
        self.observation_space, self.action_space = (batch_space(it, num_envs) for it in single)
        self._randoms: list[np.random.Generator] = []
        self._over: list[int] = []

    @property
    def simulations(self) -> Sequence[Simulation]:
        """That of each world's episode."""
        return self._episodes.simulations

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: Info | None = None
    ) -> tuple[Numbers, Info]:
        """Starts all episodes. World `i` goes as an `Env` does with `seed + i`, or `seed[i]`."""
        if seed is not None or not self._randoms:
            first = self.np_random.integers(2**62) if seed is None else seed
            seeds = first + np.arange(self.num_envs) if np.ndim(first) == 0 else np.array(first)
            if len(seeds) != self.num_envs:
                cause = f"there are {len(seeds)} seeds for {self.num_envs} worlds"
                raise InvalidError(cause, "give one, or one for each")
            self._randoms = [np.random.default_rng(seed) for seed in seeds]
        for world, random in enumerate(self._randoms):
            self._episodes.reset(world, random)
        self._over = []
        return self._episodes.observe().reshape(self.observation_space.shape or ()), {}

    def step(
        self, actions: Numbers
    ) -> tuple[Numbers, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        """Acts in all worlds, and runs the problem's `frames_per_step`."""
        for world in self._over:
            self._episodes.reset(world, self._randoms[world])
        result = self._episodes.step(actions, self.action_space.shape or (), self._over)
        self._over = np.flatnonzero(result.terminated | result.truncated).tolist()
        return (
            result.observations.reshape(self.observation_space.shape or ()),
            result.rewards.sum(axis=1),
            result.terminated,
            result.truncated,
            {"rewards": result.rewards, "_rewards": np.ones(self.num_envs, np.bool_)},
        )

    def close_extras(self, **_: Any) -> None:
        """Frees its simulations."""
        self._episodes.close()
