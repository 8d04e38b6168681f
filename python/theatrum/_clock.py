"""Holding frames to the wall clock, and holding Ctrl-C until a frame is whole."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._simulation import Simulation

FOR_EVER = 2**62
NAP = 0.01
# A run that is later than this carries on from where it is, and does not race to catch up.
MOST_LAG = 0.25
# While no frames run, connections are heard and told this often.
EXCHANGE_PERIOD = 0.05


@contextmanager
def holding_interrupts() -> Iterator[None]:
    """Keeps Ctrl-C out of behaviours, where it would spoil the frame. A second one gets through."""
    usual = signal.getsignal(signal.SIGINT)
    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[Callable[[], object]] = []

    def hold(number: int, frame: FrameType | None) -> None:
        held.append(lambda: usual(number, frame))
        if len(held) > 1:
            usual(number, frame)

    signal.signal(signal.SIGINT, hold)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if held:
            held[0]()


class Pacer:
    """Runs a simulation's frames as its clock commands say: pause, resume, step and speed."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._speed: float | None = None
        self._origin = (0.0, 0)
        self._frame = -1
        self._exchanged = 0.0

    def turn(self, most_frames: int) -> None:
        """Runs the frames that are due, or else waits a moment."""
        simulation, now = self._simulation, time.monotonic()
        is_paused, speed, owed, is_connected, is_held = simulation._engine.about("clock")
        frame, rate = simulation.frame, simulation.rate
        if is_paused or is_held or (speed, frame) != (self._speed, self._frame):
            self._speed, self._origin = speed, (now, frame)
        due, wait = 0 if is_held else owed, NAP
        if not (is_paused or is_held):
            if speed is None:
                due = most_frames
            else:
                ahead = self._origin[1] + (now - self._origin[0]) * speed * rate - frame
                due, wait = int(ahead), min(NAP, (1 - ahead) / speed / rate)
                if ahead - 1 > MOST_LAG * speed * rate:
                    due, self._origin = 1, (now, frame + 1)
        if due > 0:
            frame += simulation._run_slice(min(due, most_frames), stops_at_ending=True)
            self._exchanged = now
        elif is_connected and (is_paused or is_held) and now > self._exchanged + EXCHANGE_PERIOD:
            simulation.exchange()
            self._exchanged = now
        else:
            time.sleep(wait)
        self._frame = frame
