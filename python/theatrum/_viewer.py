"""The viewer on a simulation that the script keeps."""

from __future__ import annotations

import contextlib
import html
import threading
import time
import traceback
from typing import TYPE_CHECKING

from ._clock import FOR_EVER, NAP, Pacer
from ._errors import BusyError, StaleError

if TYPE_CHECKING:
    from ._simulation import Simulation


class Viewer:
    """A simulation's viewer and HTTP API, from `Simulation.show`. A notebook shows it inline.

    It follows whatever the script does. While the script does not `run`, the viewer's own buttons
    play the simulation on another thread, where callbacks are then called too.
    """

    def __init__(self, simulation: Simulation, port: int) -> None:
        self._simulation = simulation
        self._is_closed = threading.Event()
        self.url = simulation._engine.open_viewer(port)
        """The address to open in a browser on this machine."""
        if not simulation._pacing.locked():
            simulation._engine.apply({"command": "pause"})
        self._thread = threading.Thread(target=self._serve, name="theatrum viewer", daemon=True)
        self._thread.start()

    def _serve(self) -> None:
        simulation, pacer = self._simulation, Pacer(self._simulation)
        speed, measured = 0.0, (time.monotonic(), 0.0)
        while not self._is_closed.is_set():
            try:
                if (now := time.monotonic()) > measured[0] + 1:
                    speed = (simulation.time - measured[1]) / (now - measured[0])
                    measured = now, simulation.time
                simulation._engine.attend_viewer(speed)
                self._play(pacer)
            except BusyError:
                continue
            except Exception as error:  # noqa: BLE001 (it is printed)
                if isinstance(error, StaleError) and simulation._is_gone():
                    return
                # Nobody waits for this thread, and the viewer is still of use.
                traceback.print_exc()
                with contextlib.suppress(BusyError, StaleError):
                    simulation._engine.apply({"command": "pause"})
                time.sleep(NAP)

    def _play(self, pacer: Pacer) -> None:
        simulation = self._simulation
        if simulation._is_wanted or simulation.ending is not None:
            time.sleep(NAP)
        elif simulation._pacing.acquire(timeout=NAP):
            try:
                pacer.turn(FOR_EVER)
            finally:
                simulation._pacing.release()

    def close(self) -> None:
        """Stops serving, and frees the port."""
        if self._is_closed.is_set():
            return
        self._is_closed.set()
        with contextlib.suppress(StaleError):
            self._simulation._engine.close_viewer()
        if self._thread is not threading.current_thread():
            self._thread.join(timeout=5)
        self._simulation._viewer = None

    def _repr_html_(self) -> str:
        return (
            f'<iframe src="{html.escape(self.url)}" title="Theatrum" allow="fullscreen; gamepad" '
            'style="width: 100%; height: 600px; border: 0"></iframe>'
        )

    def __repr__(self) -> str:
        return f"<Viewer at {self.url}>"
