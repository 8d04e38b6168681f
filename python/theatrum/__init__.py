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
from ._data import Force, ObjectKind, Position, Quantity, Relation
from ._errors import (
    BehaviourError,
    BusyError,
    Diagnostic,
    Error,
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
from ._predicate import Predicate, PredicateLike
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
    "Diagnostic",
    "Error",
    "Event",
    "FileError",
    "Force",
    "Group",
    "GroupBehaviour",
    "History",
    "InvalidError",
    "JointState",
    "List",
    "MissingExtraError",
    "Object",
    "ObjectKind",
    "Objects",
    "Options",
    "Position",
    "Predicate",
    "PredicateLike",
    "Quantity",
    "ReadOnlyError",
    "Region",
    "Relation",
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
