"""Sharing a study's runs among the workers of a Dask cluster."""

from __future__ import annotations

import contextlib
import json
import queue
import tempfile
import threading
import time
import uuid
from collections import deque
from collections.abc import Generator
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

from distributed import Client, Future, KilledWorker, Worker, WorkerPlugin, get_worker

from . import _native
from ._errors import InvalidError, RunError
from ._loading import Options, builder_of

# Seconds: the work that one task should hold, so that the scheduler's cost is small beside it;
# between yields; and between looks at the size of the cluster.
_TASK_TIME = 0.5
_GLANCE = 0.1
_CENSUS = 2.0
_MOST_IN_TASK = 200
_TASKS_A_THREAD = 3
_CONNECT_TIME = 10


class _Kit(WorkerPlugin):
    """What a worker needs. The scheduler gives a plugin to workers that join or restart, too."""

    def __init__(self, recipe: str, files: dict[str, bytes], kinds: Options) -> None:
        self._recipe, self._files, self._kinds = recipe, files, kinds

    def setup(self, worker: Worker) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="theatrum-", dir=worker.local_directory)
        self._lock = threading.Lock()
        self._runner: _native.Runner | None = None

    def teardown(self, worker: Worker) -> None:
        self._folder.cleanup()

    def runner(self) -> _native.Runner:
        """It is made by the first task, since `setup` would hold up the worker's heartbeat."""
        with self._lock:
            if self._runner is None:
                for name, contents in self._files.items():
                    copy = Path(self._folder.name, name)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.write_bytes(contents)
                builder = builder_of(self._kinds)
                self._runner = _native.Runner(builder, self._recipe, self._folder.name)
                self._files = {}
            return self._runner


def _run(kit: str, runs: list[int]) -> tuple[list[str], float]:
    plugin = get_worker().plugins[kit]
    assert isinstance(plugin, _Kit)
    runner, began = plugin.runner(), time.monotonic()
    return [runner.run(run) for run in runs], time.monotonic() - began


def share_at(address: str, study: _native.Study, kinds: Options) -> Generator[None]:
    try:
        client = Client(address, timeout=_CONNECT_TIME, set_as_default=False)
    except (OSError, ValueError) as error:
        remedy = "start one with `dask scheduler`, and give its address, such as tcp://HOST:8786"
        raise InvalidError(f"no Dask scheduler answers at {address}: {error}", remedy) from None
    with client:
        yield from share(client, study, kinds)


def share(client: Client, study: _native.Study, kinds: Options) -> Generator[None]:
    """Does the pending runs, and yields now and then so that it can be shown and stopped."""
    if not isinstance(client, Client):
        raise InvalidError(f"{client!r} is no client", "give a dask.distributed.Client")
    recipe, files = study.recipe()
    contents = {copy.as_posix(): file.read_bytes() for file, copy in files}
    kit = f"theatrum-{uuid.uuid4().hex}"
    client.register_plugin(_Kit(recipe, contents, kinds), name=kit)
    dealer = _Dealer(client, kit, study)
    try:
        while dealer.deal():
            dealer.collect()
            yield
    finally:
        # The cluster may be what has failed.
        with contextlib.suppress(Exception):
            if client.status == "running":
                client.cancel(list(dealer.out))
                client.unregister_worker_plugin(kit)


class _Dealer:
    """Keeps a few tasks out for each thread, so that a million runs do not swamp the scheduler."""

    def __init__(self, client: Client, kit: str, study: _native.Study) -> None:
        self._client, self._kit, self._study = client, kit, study
        self._pending = deque(study.pending())
        # Those of a task that killed its workers, which go alone to find the one to blame.
        self._suspects: deque[int] = deque()
        self._finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        self._size, self._threads, self._counted = 1, 1, -_CENSUS
        self.out: dict[Future[Any], list[int]] = {}

    def deal(self) -> bool:
        """Tells whether any task is out."""
        if self._client.status != "running":
            raise _lost("the connection to the scheduler is lost")
        if time.monotonic() > self._counted + _CENSUS:
            self._threads = max(1, sum(self._client.nthreads().values()))
            self._counted = time.monotonic()
        most = _TASKS_A_THREAD * self._threads
        while (self._suspects or self._pending) and len(self.out) < most:
            # Small tasks at the end leave no worker with a long tail.
            size = max(1, min(self._size, len(self._pending) // most))
            source, size = (self._suspects, 1) if self._suspects else (self._pending, size)
            runs = [source.popleft() for _ in range(size)]
            task = self._client.submit(_run, self._kit, runs, pure=False)
            self.out[task] = runs
            task.add_done_callback(self._finished.put)
        return bool(self.out)

    def collect(self) -> None:
        try:
            task = self._finished.get(timeout=_GLANCE)
        except queue.Empty:
            return
        runs = self.out[task]
        try:
            outcomes, seconds = task.result(timeout=_GLANCE * 10)
        except TimeoutError:
            # Its worker has died with the result, and another is making it again.
            self._finished.put(task)
            return
        except KilledWorker:
            error = "it killed each worker that tried it; look in the workers' logs"
            outcomes = [json.dumps({"run": runs[0], "error": error})] if len(runs) == 1 else []
            self._suspects.extend([] if outcomes else runs)
        except CancelledError as error:
            raise _lost(f"Dask has cancelled a task: {error}") from error
        else:
            fitting = _TASK_TIME * len(runs) / max(seconds, 1e-3)
            self._size = max(1, int(min(fitting, 2 * self._size, _MOST_IN_TASK)))
        for outcome in outcomes:
            self._study.record(outcome)
        del self.out[task]


def _lost(cause: str) -> RunError:
    return RunError(cause, "start the study again with the same output, and it goes on from there")
