"""A simulation that a script owns."""

from __future__ import annotations

import atexit
import builtins
import contextlib
import os
import threading
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NoReturn, Self, TypeAlias
from weakref import WeakSet

from . import _native
from ._clock import FOR_EVER, Pacer, holding_interrupts
from ._commands import Commanding
from ._data import Quantity, whole
from ._errors import BusyError, InvalidError, StaleError
from ._history import History
from ._listening import Event
from ._viewer import Viewer

if TYPE_CHECKING:
    from ._loading import Options

Path: TypeAlias = str | os.PathLike[str]

# Those with a file to finish, or peers or viewers to tell.
_unfinished: WeakSet[Simulation] = WeakSet()


class Checkpoint:
    """All of a simulation at one moment. `theatrum.resume` goes on from it, as often as wanted."""

    def __init__(self, native: _native.Checkpoint, kinds: Options) -> None:
        self._native = native
        self._kinds = kinds

    @property
    def time(self) -> float:
        """The simulated seconds at which it was taken."""
        return self._native.time()

    def save(self, file: Path) -> None:
        """Writes it, for `theatrum.load` or `theatrum run`."""
        self._native.save(file)


class Simulation(Commanding):
    """A loaded scenario, from `theatrum.load`. The script owns the loop that steps it.

    Stepping lets other threads run, and Ctrl-C stops it between two frames. Threads that share one
    simulation take turns.
    """

    def __init__(self, engine: _native.Engine, kinds: Options) -> None:
        super().__init__(engine)
        self._kinds = kinds
        self._viewer: Viewer | None = None
        # Held by whoever runs frames by the clock. The viewer gives way when `run` wants it.
        self._pacing = threading.Lock()
        self._is_wanted = False

    @property
    def duration(self) -> float | None:
        """The simulated seconds that the scenario says that it lasts."""
        duration: float | None = self._engine.about("duration")
        return duration

    @property
    def events(self) -> Sequence[Event]:
        """What happened in the last frame, starting with what commands did before it."""
        return [Event(*event) for event in self._engine.events().open(self._object, True)]

    def _run_slice(self, frames: int, stops_at_ending: bool) -> int:
        if self._kinds:
            with holding_interrupts():
                done = self._engine.step(frames, stops_at_ending)
        else:
            done = self._engine.step(frames, stops_at_ending)
        self._tell_listeners()
        return done

    def step(self, frames: int = 1) -> None:
        """Runs so many frames."""
        frames = whole("frames", frames, 0)
        while frames > 0:
            frames -= self._run_slice(frames, stops_at_ending=False)

    def run_for(self, seconds: Quantity) -> None:
        """Runs as fast as it can for so many simulated seconds, or until it has an `ending`."""
        frames = self._view.frames_in(seconds)
        while frames > 0 and (done := self._run_slice(frames, stops_at_ending=True)):
            frames -= done

    def run(self, duration: Quantity | None = None, speed: float | Literal["max"] = 1) -> None:
        """Runs by the wall clock, as peers and viewers need, at a multiple of real time.

        It lasts for `duration`, or else the scenario's, or until it has an `ending` or Ctrl-C is
        pressed. A viewer can pause it and change its speed.
        """
        duration = self.duration if duration is None else duration
        frames = FOR_EVER if duration is None else self._view.frames_in(duration)
        self._is_wanted = True
        try:
            has_turn = self._pacing.acquire(timeout=3)
        finally:
            self._is_wanted = False
        if not has_turn:
            raise BusyError("this simulation is running already", "let that run end first")
        try:
            self.apply({"command": "speed", "factor": speed})
            self.apply({"command": "resume"})
            pacer = Pacer(self)
            # Peers may set the clock forward as they join.
            while self._engine.about("clock")[-1] and self.ending is None:
                pacer.turn(0)
            last = self.frame + frames
            while self.frame < last and self.ending is None:
                pacer.turn(min(last - self.frame, FOR_EVER))
        finally:
            with contextlib.suppress(StaleError):
                self._engine.apply({"command": "pause"})
            self._pacing.release()

    def show(self, port: int = 0) -> Viewer:
        """Serves its viewer on this machine, until that or the simulation is closed.

        As the last line of a notebook's cell, a simulation does this by itself.
        """
        if self._viewer is None:
            self._viewer = Viewer(self, whole("port", port, 0, 65535))
            _unfinished.add(self)
        return self._viewer

    def _repr_html_(self) -> str | None:
        return None if self._is_gone() else self.show()._repr_html_()

    def _is_gone(self) -> bool:
        try:
            self._field("frame")
        except StaleError:
            return True
        return False

    def state_hash(self) -> str:
        """A hash of all simulated state, as `theatrum run` prints it.

        It leaves out the settings: the seed, the start, the rate and the terrain.
        """
        return f"{self._engine.state_hash():016x}"

    def checkpoint(self) -> Checkpoint:
        """Takes all its state. Callbacks, lists, connections and viewers are no part of that."""
        return Checkpoint(self._engine.checkpoint(), self._kinds)

    def fork(self, seed: int | None = None) -> Simulation:
        """Another that goes on from here exactly as this one would, or by another seed.

        It is like resuming a checkpoint, but quicker. The two share their terrain.
        """
        seed = None if seed is None else whole("seed", seed, 0)
        return Simulation(self._engine.fork(seed), self._kinds)

    def keep_history(self, every: float | None = 1) -> History:
        """Starts to keep events, and tracks every so many seconds unless that is None."""
        if every is not None and not 0 < every <= 1e9:
            raise InvalidError(f"tracks cannot be sampled every {every} s", "give more than 0")
        return History(self._engine.keep_history(every))

    def record(self, file: Path) -> None:
        """Records it from now on into an MCAP file, for `theatrum replay`."""
        self._engine.record(file)
        _unfinished.add(self)

    def finish_recording(self) -> None:
        """Ends the recording, if there is one. So does closing the simulation."""
        self._engine.finish_recording()

    def connect_dis(self) -> None:
        """Joins the DIS exercise that its `dis` table names. Loading alone opens no socket."""
        self._engine.connect_dis()
        _unfinished.add(self)

    def connect_hla(self) -> None:
        """Joins the federation that its `hla` table names, through the option `hla_adapter`."""
        self._engine.connect_hla()
        _unfinished.add(self)

    def disconnect(self) -> None:
        """Leaves the exercise and the federation, and tells its peers."""
        self._engine.disconnect()

    def exchange(self) -> None:
        """Hears and tells its peers, and runs no frame."""
        self._engine.exchange()
        self._tell_listeners()

    def network_status(self) -> builtins.list[Mapping[str, Any]]:
        """What each connection has heard, sent and rejected, as `GET /network` gives it."""
        return builtins.list(self._engine.about("network_status"))

    def close(self) -> None:
        """Ends its recording, its connection and its viewer, and frees it."""
        if self._viewer:
            self._viewer.close()
        with contextlib.suppress(StaleError):
            self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a simulation cannot be copied or pickled; fork it, or save a checkpoint")

    def __repr__(self) -> str:
        try:
            return f"<Simulation {self.name!r} at {self.time:g} s, {self._field('len')} objects>"
        except (BusyError, StaleError):
            return "<Simulation, out of reach>"


@atexit.register
def _finish() -> None:
    for simulation in builtins.list(_unfinished):
        with contextlib.suppress(BusyError, InvalidError):
            simulation.close()
    _native.end_calls()
