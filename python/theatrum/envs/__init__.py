"""Gymnasium and PettingZoo environments over any scenario.

A `Problem` says who the agents are, what they sense and do, and what earns a reward. `Env`,
`VectorEnv` and `ParallelEnv` each take one. `lamp` and `search` give ready ones, which Gymnasium
also knows as `theatrum/Lamp-v0` and `theatrum/Search-v0`.
"""

from typing import TYPE_CHECKING, Any

from .._errors import require

require("gymnasium", "gymnasium")

from ._gymnasium import Env, VectorEnv
from ._problem import Contacts, Controls, Motors, Own, Problem, Readings
from ._ready import lamp, search
from ._step import Step

if TYPE_CHECKING:
    from ._pettingzoo import ParallelEnv as ParallelEnv

__all__ = [
    "Contacts",
    "Controls",
    "Env",
    "Motors",
    "Own",
    "Problem",
    "Readings",
    "Step",
    "VectorEnv",
    "lamp",
    "search",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name != "ParallelEnv":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        require("pettingzoo", "pettingzoo")
        from ._pettingzoo import ParallelEnv

        return ParallelEnv
