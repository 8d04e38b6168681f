import os
import signal
from collections.abc import Iterator
from pathlib import Path

import pytest

import theatrum

# A shell starts a background job with Ctrl-C ignored, and some tests need it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def apart(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Each test has a folder of its own, and none of the user's files."""
    search = [os.path.abspath(folder) for folder in os.getenv("PYTHONPATH", "").split(os.pathsep)]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(search))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def simulation() -> Iterator[theatrum.Simulation]:
    with theatrum.empty() as empty:
        yield empty
