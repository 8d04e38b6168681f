"""Making simulations."""

from __future__ import annotations

import functools
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NoReturn, TypedDict, Unpack, cast

from . import _native
from ._behaviour import Behaviour
from ._data import toml, whole
from ._errors import InvalidError, require, unknown
from ._group import GroupBehaviour
from ._predicate import Caller, Test
from ._runner import GroupRunner, Runner
from ._simulation import Checkpoint, Path, Simulation


class Options(TypedDict, total=False):
    """What simulations are made with. All that loads one takes these as keyword arguments."""

    seed: int | None
    """In place of the scenario's."""
    threads: int | None
    """In place of one for each core. It never changes the result."""
    set: Mapping[str, Any]
    """Changes to the scenario, by the keys that `--set` takes."""
    archives: Sequence[Path]
    """Folders and packed archives to mount. A later one overrides an earlier."""
    definitions: Mapping[str, str]
    """The TOML of definitions, theaters and scenarios, by addresses such as `mine:probe`."""
    config: Path | None
    """A configuration file. Without one, none is read."""
    cache: Path | None
    """The folder for unpacked files."""
    behaviours: Mapping[str, type[Behaviour | GroupBehaviour]]
    """Classes, by the names that definitions give as a part's `kind`."""
    components: Mapping[str, Mapping[str, Any]]
    """New kinds of component by name, each with its keys and their defaults."""
    predicates: Mapping[str, Test]
    """Functions of an object, by the names that plans and `Predicate.named` give."""
    dis_app: tuple[int, int] | None
    """The site and application numbers of its objects' network identities."""
    hla_adapter: Path | None
    """The library through which `connect_hla` reaches an RTI."""
    own: Sequence[str]
    """The forces and units to simulate, of a scenario that several engines share."""
    peers: int
    """How many other engines that scenario waits for."""


def builder_of(options: Options) -> _native.Builder:
    for key in options.keys() - Options.__annotations__.keys():
        raise unknown("option", key, Options.__annotations__)
    plain: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
    for key in {"archives", "own"} & plain.keys():
        if isinstance(plain[key], str | os.PathLike):
            raise InvalidError(f"{key} is not a list", f"write {key}=[{plain[key]!r}]")
        plain[key] = [os.fspath(item) for item in plain[key]]
    for key in {"config", "cache", "hla_adapter"} & plain.keys():
        plain[key] = os.fspath(plain[key])
    for key in {"set", "definitions", "behaviours", "predicates"} & plain.keys():
        if not isinstance(plain[key], Mapping):
            raise InvalidError(f"{key} is not a dict", f'write {key}={{"a-name": …}}')
        plain[key] = list(plain[key].items())
    if "seed" in plain:
        plain["seed"] = whole("seed", plain["seed"], 0)
    plain["set"] = [(key, toml(value)) for key, value in plain.get("set", [])]
    behaviours = [_registration(name, kind) for name, kind in plain.pop("behaviours", [])]
    predicates = [(name, Caller(test)) for name, test in plain.pop("predicates", [])]
    return _native.Builder(plain, behaviours, predicates)


def _registration(name: str, kind: object) -> tuple[str, bool, Any]:
    if isinstance(kind, type) and issubclass(kind, Behaviour):
        return name, False, functools.partial(Runner, kind)
    if isinstance(kind, type) and issubclass(kind, GroupBehaviour):
        return name, True, functools.partial(GroupRunner, kind)
    remedy = "give the class itself, which extends Behaviour or GroupBehaviour"
    raise InvalidError(f'the behaviour "{name}" is {kind!r}', remedy)


def kinds_of(options: Options) -> Options:
    """The options that register code, which its checkpoints will need again."""
    kinds = ("behaviours", "components", "predicates")
    return cast(Options, {key: value for key, value in options.items() if key in kinds and value})


def _start(engine: _native.Engine, options: Options) -> Simulation:
    for warning in engine.about("warnings"):
        warnings.warn(warning, stacklevel=3)
    return Simulation(engine, kinds_of(options))


def load(scenario: Path, **options: Unpack[Options]) -> Simulation:
    """Loads a scenario file, or an archive's scenario such as `sim:scenarios.demo`.

    A checkpoint's file is resumed, and so is a recording, from its end. `FileError` lists all faults.
    """
    return _start(builder_of(options).load(scenario), options)


def load_toml(scenario: str, **options: Unpack[Options]) -> Simulation:
    """Loads the text of a scenario. Its paths are relative to the working folder."""
    return _start(builder_of(options).load_toml(scenario), options)


def empty(theater: str | None = None, **options: Unpack[Options]) -> Simulation:
    """A simulation of a theater such as `sim:theaters.island`, or else of flat, open ground."""
    ground = "terrain.engine = 'flat'" if theater is None else f"theater = {toml(theater)}"
    return _start(builder_of(options).load_toml(f"format = 1\n{ground}\n"), options)


def resume(checkpoint: Checkpoint, **options: Unpack[Options]) -> Simulation:
    """Goes on from a checkpoint, exactly as the simulation that it was taken of would have.

    It has that one's behaviours, components and predicates. A `seed` decides the random numbers
    from here on, and only keys of `dis` and `hla` can be `set`.
    """
    if not isinstance(checkpoint, Checkpoint):
        raise TypeError(f"{checkpoint!r} is not a Checkpoint; `load` opens a checkpoint's file")
    options = {**checkpoint._kinds, **options}
    return _start(builder_of(options).resume(checkpoint._native), options)


def run_command_line(
    arguments: Sequence[str] | None = None, **options: Unpack[Options]
) -> NoReturn:
    """Is the whole `theatrum` command, with these behaviours and other options, and then exits."""

    def share(address: str, study: _native.Study) -> Iterator[None]:
        require("distributed", "dask")
        from ._dask import share_at

        return share_at(address, study, kinds_of(options))

    builder = builder_of(options)
    # Python's handler would hold Ctrl-C back until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout.flush()
    given = sys.argv[1:] if arguments is None else arguments
    sys.exit(builder.run_command_line(["theatrum", *given], share))
