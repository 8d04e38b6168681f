"""What a reward is worked out from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .._data import Floats
from .._simulation import Simulation

if TYPE_CHECKING:
    from ._episodes import Episodes


class Step:
    """All worlds after one step. Each array has a row for each world, and in it one for each agent.

    An `Env` or a `ParallelEnv` has one world, so the same reward function serves all three.
    """

    def __init__(
        self,
        episodes: Episodes,
        observations: NDArray[np.float32],
        actions: Floats,
        alive: NDArray[np.bool_],
    ) -> None:
        self._episodes = episodes
        self.observations = observations
        """What the agents are about to be told."""
        self.actions = actions
        """What they did, from -1 to 1."""
        self.alive = alive
        """Which are neither destroyed nor removed."""

    @property
    def simulations(self) -> Sequence[Simulation]:
        """The worlds themselves, to read or to command. That is slower than the arrays."""
        return self._episodes.simulations

    def events(self, event: str) -> NDArray[np.int64]:
        """How many events of a kind, such as `detected`, each agent had in this step."""
        counts = np.frombuffer(self._episodes.native.count(event), np.int64)
        return counts.reshape(self.alive.shape)

    def field(self, name: str, objects: Sequence[str] | None = None) -> Floats:
        """A true number of the agents, or of other objects of the scenario: NaN once removed.

        It is any that `Objects` has, such as `speed` or `position`.
        """
        selection = self._episodes.selection(objects)
        numbers, width = self._episodes.native.column(selection, name)
        shape = (len(self.alive), len(selection), width)
        return np.frombuffer(numbers).reshape(shape if width > 1 else shape[:2])
