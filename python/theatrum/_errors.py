"""The exceptions. The native module raises them by name."""

import importlib
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


class Error(Exception):
    """Anything that Theatrum refuses, with its `cause` and its `remedy`."""

    __module__ = "theatrum"

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __init_subclass__(cls) -> None:
        if cls.__module__ == __name__:
            cls.__module__ = "theatrum"

    def __str__(self) -> str:
        return f"{self.cause}; {self.remedy}"


class InvalidError(Error, ValueError):
    """A value is wrong. Nothing has changed."""


class UnknownNameError(InvalidError, LookupError):
    """Nothing has this name. The remedy suggests the nearest."""


@dataclass(frozen=True)
class Diagnostic:
    """One thing that is wrong with a file."""

    cause: str
    remedy: str
    file: str | None
    line: int | None


class FileError(InvalidError):
    """A scenario or another file cannot be read or written. `faults` has all that was found."""

    def __init__(
        self, report: str, faults: Iterable[tuple[str, str, str | None, int | None]]
    ) -> None:
        found = list(faults)
        self.faults = [Diagnostic(*fault) for fault in found]
        super().__init__(self.faults[0].cause, self.faults[0].remedy)
        self.args = (report, found)

    def __str__(self) -> str:
        return str(self.args[0]).removeprefix("error: ")


class StaleError(Error, LookupError):
    """The object has been removed, the simulation closed, or the behaviour's call has returned."""


class ReadOnlyError(Error, AttributeError, TypeError):
    """This is the current frame, another object's state or another simulator's object."""


class BusyError(Error, RuntimeError):
    """The simulation is in the middle of a frame, or another thread keeps it."""


class RunError(Error, RuntimeError):
    """The run has stopped. It can still be read, but every later step fails too."""


class BehaviourError(RunError):
    """A behaviour or a predicate raised `__cause__` for the object that is named by `object`."""

    def __init__(self, cause: str, remedy: str, object: str) -> None:
        super().__init__(cause, remedy)
        self.object = object
        self.args = (cause, remedy, object)


class MissingExtraError(Error, ImportError):
    """An optional package is not installed. The remedy is the command that installs it."""


def require(module: str, extra: str) -> None:
    """Makes sure that an extra's package can be imported."""
    try:
        importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        remedy = f'run: pip install "theatrum[{extra}]"'
        raise MissingExtraError(f"this needs {module}, which is not installed", remedy) from None


def unknown(sort: str, name: str, known: Iterable[str]) -> UnknownNameError:
    """The error for a name that is not among those `known`."""
    names = list(known)
    nearest = get_close_matches(name, names, n=1)
    remedy = f"use one of {', '.join(names)}" if names else "leave it out"
    return UnknownNameError(
        f'there is no {sort} "{name}"', f'did you mean "{nearest[0]}"?' if nearest else remedy
    )
