"""Tracks and events as data frames."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from . import _native
from ._errors import require

if TYPE_CHECKING:
    import pandas as pd

_POSE = ("lat", "lon", "alt", "heading", "pitch", "roll", "speed")


class History:
    """What has happened since `Simulation.keep_history`. It grows for as long as it is kept."""

    def __init__(self, native: _native.History) -> None:
        require("pandas", "pandas")
        self._native = native

    def tracks(self) -> pd.DataFrame:
        """A row for each entity and movable body at each sample, as `--tracks` writes them."""
        import pandas as pd

        numbers, labels, damages = self._native.tracks()
        time, *pose, label, damage = np.frombuffer(numbers).reshape(-1, len(_POSE) + 3).T
        frame = pd.DataFrame(labels, columns=["id", "name", "force"], dtype="str")
        frame = frame.take(label.astype(np.intp)).reset_index(drop=True)
        frame.insert(0, "time", time)
        return frame.assign(
            **dict(zip(_POSE, pose, strict=True)),
            damage=np.array(damages)[damage.astype(np.intp)],
        )

    def events(self) -> pd.DataFrame:
        """A row for each event, with objects by name, as `--events` writes them."""
        import pandas as pd

        columns = ["time", "event", "object", "other", "task", "reason"]
        return pd.DataFrame(self._native.events(), columns=columns).astype({"time": float})
