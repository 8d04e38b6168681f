import json
import subprocess
import sys
import textwrap
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

import theatrum

ROOT = Path(__file__).parents[2]
TRUCK = "sim:vehicles.ground.truck"


def truck(simulation: theatrum.Simulation, name: str, east: float = 0, **keys: Any) -> Any:
    return simulation.create(TRUCK, name=name, at={"east": east, "north": 0}, **keys)


def mind(kind: str = "mind", **settings: Any) -> dict[str, Any]:
    """The overrides that give an object a behaviour."""
    return {"controllers": {kind: {"kind": kind, **settings}}}


def python(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, timeout=120, check=False
    )


def script(text: str) -> subprocess.CompletedProcess[str]:
    return python("-c", textwrap.dedent(text))


def eventually(condition: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + 30
    while not (answer := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return answer


def fetch(url: str, command: Any = None) -> Any:
    data = None if command is None else json.dumps(command).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30)


def api(url: str, route: str, command: Any = None) -> Any:
    """The answer's body, even if it is a refusal."""
    try:
        answer = fetch(f"{url}api/v1/{route}", command)
    except urllib.error.HTTPError as refusal:
        answer = refusal
    with answer:
        return json.load(answer)
