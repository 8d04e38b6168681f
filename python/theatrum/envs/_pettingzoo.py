"""PettingZoo's interface."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
import pettingzoo
from gymnasium.error import ResetNeeded

from .._errors import InvalidError
from .._simulation import Simulation
from ._episodes import Episodes
from ._gymnasium import Info, Numbers, only_simulation, spaces
from ._problem import Problem


class ParallelEnv(pettingzoo.ParallelEnv):  # type: ignore[misc]  # PettingZoo has no types.
    """A problem as a PettingZoo environment. An agent leaves once it is destroyed or removed."""

    def __init__(self, problem: Problem, *, threads: int | None = 1) -> None:
        self._episodes = Episodes(problem, 1, threads)
        self._random = np.random.default_rng()
        self.metadata = {"name": "theatrum", "render_modes": []}
        self.render_mode = None
        self.possible_agents = list(problem.agents)
        self.agents: list[str] = []
        both = {agent: spaces(self._episodes, 1) for agent in problem.agents}
        self.observation_spaces = {agent: pair[0] for agent, pair in both.items()}
        self.action_spaces = {agent: pair[1] for agent, pair in both.items()}

    @property
    def simulation(self) -> Simulation:
        """That of this episode."""
        return only_simulation(self._episodes)

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        """The same for all agents."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        """The same for all agents."""
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Numbers], dict[str, Info]]:
        """Starts an episode. The same seed and actions give the same episode."""
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self._episodes.reset(0, self._random)
        self.agents = list(self.possible_agents)
        observations = dict(zip(self.agents, self._episodes.observe()[0], strict=True))
        return observations, {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, Numbers]
    ) -> tuple[
        dict[str, Numbers], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]
    ]:
        """Takes an action for each of `agents`, and runs the problem's `frames_per_step`."""
        if not self.agents:
            raise ResetNeeded("there are no agents until reset() is called")
        rows = {agent: self.possible_agents.index(agent) for agent in self.agents}
        table = np.zeros((len(self.possible_agents), self._episodes.action_size))
        for agent, row in rows.items():
            if np.shape(actions.get(agent, ())) != table.shape[1:]:
                cause = f'the action of "{agent}" is {actions.get(agent)!r}'
                raise InvalidError(cause, f"give each agent {table.shape[1]} numbers")
            table[row] = actions[agent]
        result = self._episodes.step(table, table.shape)
        is_over = result.terminated[0] | ~result.alive[0]
        terminated = {agent: bool(is_over[row]) for agent, row in rows.items()}
        truncated = {agent: bool(result.truncated[0]) and not terminated[agent] for agent in rows}
        self.agents = [agent for agent in rows if not (terminated[agent] or truncated[agent])]
        return (
            {agent: result.observations[0, row] for agent, row in rows.items()},
            {agent: float(result.rewards[0, row]) for agent, row in rows.items()},
            terminated,
            truncated,
            {agent: {} for agent in rows},
        )

    def close(self) -> None:
        """Frees its simulations."""
        self._episodes.close()
