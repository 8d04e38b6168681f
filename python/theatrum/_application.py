"""The whole application, started by a script."""

from __future__ import annotations

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias, Unpack

from . import _native
from ._errors import InvalidError
from ._loading import Options, builder_of, kinds_of
from ._simulation import Simulation

Callback: TypeAlias = Callable[[Simulation | None], Simulation | None]


class Application:
    """The viewer with its menus, cockpit and rewinding, as the `theatrum` command runs it.

    The options are for whatever its menus load.
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        self._builder = builder_of(options)
        self._kinds = kinds_of(options)
        self._entries: list[tuple[str, str, str]] = []
        self._callbacks: dict[str, Callback] = {}
        self._is_stopped = False
        self.url: str | None = None
        """The viewer's address, while it is served."""

    def entry(self, menu: str, label: str, callback: Callback, description: str = "") -> None:
        """Adds an entry to a menu, such as `main` or `pause`.

        The callback is given the simulation that is open, if any, to read and command until it
        returns. It may return another, which is opened. Its exception is shown in the menu.
        """
        if label in self._callbacks:
            raise InvalidError(f'another entry is labelled "{label}"', "choose another label")
        self._callbacks[label] = callback
        self._entries.append((menu, label, description))

    def run(
        self, simulation: Simulation | None = None, flags: Sequence[str] = ()
    ) -> Simulation | None:
        """Opens the viewer on a simulation, or else at the menu, and runs until it is left.

        `flags` are those of `theatrum run`, such as `["--record", "a.mcap"]`. It ends as that
        command does, or by `stop`, and returns the simulation that was open then. Until then, a
        simulation can be used only in the callbacks of entries, subscriptions and watches.
        """
        if isinstance(flags, str):
            raise InvalidError("flags is not a list", f"write flags={flags.split()!r}")
        host, self._is_stopped = _Host(self), False
        try:
            with self._stopping_on_signals():
                last: Simulation | None = _native.run_application(
                    self._builder, host, list(flags), self._entries, _released(simulation)
                )
        finally:
            self.url = None
        if last:
            last._rosters.clear()
        if host.exception:
            raise host.exception
        return last

    def stop(self) -> None:
        """Ends `run` after its frame, from a callback or another thread."""
        self._is_stopped = True

    @contextlib.contextmanager
    def _stopping_on_signals(self) -> Iterator[None]:
        def stop(*_: object) -> None:
            # A second signal is the way out of a callback that does not end.
            if self._is_stopped:
                raise KeyboardInterrupt
            self.stop()

        with contextlib.ExitStack() as undo:
            if threading.current_thread() is threading.main_thread():
                for number in (signal.SIGINT, signal.SIGTERM):
                    undo.callback(signal.signal, number, signal.signal(number, stop))
            yield


def _released(simulation: object) -> Simulation | None:
    if simulation is None:
        return None
    if not isinstance(simulation, Simulation):
        raise InvalidError(f"{simulation!r} cannot be opened", "give a Simulation, or None")
    if simulation._viewer:
        simulation._viewer.close()
    simulation.finish_recording()
    simulation._engine.apply({"command": "resume"})
    return simulation


class _Host:
    """What the application's loop calls."""

    def __init__(self, application: Application) -> None:
        self._application = application
        self.exception: BaseException | None = None

    def wrap(self, engine: _native.Engine) -> Simulation:
        return Simulation(engine, self._application._kinds)

    def greet(self, url: str) -> None:
        self._application.url = url

    def should_stop(self) -> bool:
        return self._application._is_stopped or self.exception is not None

    def choose(self, label: str, simulation: Any) -> Simulation | None:
        if simulation:
            # It may have been rewound since.
            simulation._rosters.clear()
        built = self._application._callbacks[label](simulation)
        return None if built is simulation else _released(built)

    def tell(self, simulation: Simulation) -> None:
        try:
            simulation._tell_listeners()
        except BaseException as exception:  # noqa: BLE001 (`run` raises it)
            self.exception = self.exception or exception
