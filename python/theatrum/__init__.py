"""Theatrum simulates vehicles, ships, aircraft, people and robots on real terrain.

    >>> import theatrum
    >>> simulation = theatrum.load("sim:scenarios.convoy")
    >>> simulation.run_for(10)
    >>> simulation.time
    10.0

`load` gives a `Simulation`, whose objects are read through `Object` and changed by its methods.
A `Behaviour` acts for an object from inside the frame. `theatrum.envs` is for training agents.
"""

from ._application import Application
from ._behaviour import Behaviour, Tick
from ._data import Position
from ._errors import (
    BehaviourError,
    BusyError,
    Error,
    Fault,
    FileError,
    InvalidError,
    MissingExtraError,
    ReadOnlyError,
    RunError,
    StaleError,
    UnknownNameError,
)
from ._group import Group, GroupBehaviour
from ._history import History
from ._listening import Event, Subscription
from ._loading import Options, empty, load, load_toml, resume, run_command_line
from ._native import VERSION as __version__
from ._objects import JointState, List, Object, Objects
from ._predicate import Predicate
from ._simulation import Checkpoint, Simulation
from ._studies import Study, batch
from ._viewer import Viewer
from ._world import Region, Spot, World

__all__ = [
    "Application",
    "Behaviour",
    "BehaviourError",
    "BusyError",
    "Checkpoint",
    "Error",
    "Event",
    "Fault",
    "FileError",
    "Group",
    "GroupBehaviour",
    "History",
    "InvalidError",
    "JointState",
    "List",
    "MissingExtraError",
    "Object",
    "Objects",
    "Options",
    "Position",
    "Predicate",
    "ReadOnlyError",
    "Region",
    "RunError",
    "Simulation",
    "Spot",
    "StaleError",
    "Study",
    "Subscription",
    "Tick",
    "UnknownNameError",
    "Viewer",
    "World",
    "__version__",
    "batch",
    "empty",
    "load",
    "load_toml",
    "resume",
    "run_command_line",
]
