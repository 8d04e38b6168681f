import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from support import ROOT, python

import theatrum

SCENARIO = """format = 1
rate = 10
duration = 40
start = 2026-03-20T12:00:00Z
archives = ["../kit"]
terrain.files = ["{tile}"]
parameters.speed = 10
[measures]
height = {{ value = "alt", who = "Truck" }}
shots = {{ count = "fired" }}
[[entity]]
name = "Truck"
type = "kit:van"
force = "opposing"
at = "43.5, 7.5"
plan = [{{ do = "move-to", to = "43.51, 7.5", speed = "$speed" }}]
[[entity]]
name = "Gun"
type = "sim:vehicles.ground.tank"
force = "friendly"
at = "43.515, 7.5"
"""
STUDY = {"seeds": range(1, 13), "vary": {"speed": [5, "36 km/h", "fast"]}}
FLAGS = ["batch", "plans/study.toml", "--seeds", "1-12", "--vary", "speed=5,36 km/h,fast"]


class Poison(theatrum.Behaviour):
    def __init__(self, deadly=False):
        self.deadly = deadly

    def tick(self, tick):
        if self.deadly == "exit":
            os._exit(1)
        if self.deadly:
            raise ValueError("too deadly")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workers")
    keys = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": folder}
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **keys)
    with cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def scenario(tmp_path):
    """It has an archive by a relative path, and terrain by an absolute one."""
    for folder in ("plans", "kit", "ground"):
        Path(folder).mkdir()
    rows = np.linspace(900, 100, 1201)[:, None].repeat(1201, axis=1)
    rows.astype(">i2").tofile(tile := tmp_path / "ground/N43E007.hgt")
    Path("kit/van.toml").write_text('format = 1\nextends = "sim:vehicles.ground.truck"')
    Path("plans/study.toml").write_text(SCENARIO.format(tile=tile))
    return "plans/study.toml"


def test_python_and_both_commands_write_the_same_rows(scenario, client):
    study = theatrum.batch(scenario, **STUDY, output="python.csv")
    assert len({row["state_hash"] for row in study.rows}) == 25 and study.report.exists()
    assert study.rows[0]["height"] == pytest.approx(500, abs=2)
    assert "fast" in study.rows[-1]["error"] and study.data_frame()["speed"][13] == "36 km/h"
    subprocess.run([os.environ["THEATRUM_BIN"], *FLAGS, "-o", "rust.csv"], check=True)
    address = client.scheduler.address
    done = python("-m", "theatrum", *FLAGS, "-o", "dask.csv", "--scheduler", address)
    assert done.returncode == 0 and study.command(25) in done.stdout, done.stderr
    assert len({Path(f"{name}.csv").read_text() for name in ("python", "rust", "dask")}) == 1


def test_workers_are_sent_the_files_and_one_may_be_killed(scenario, client):
    expected, killed = theatrum.batch(scenario, **STUDY).rows, []

    def disrupt(done, runs):
        for folder in ("plans", "kit", "ground"):
            shutil.rmtree(folder, ignore_errors=True)
        if done >= 3 and not killed:
            killed.append(done)
            os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)

    assert theatrum.batch(scenario, **STUDY, client=client, progress=disrupt).rows == expected
    assert killed[0] < 20
    client.wait_for_workers(2)
    left = client.run(lambda dask_worker: [*Path(dask_worker.local_directory).glob("theatrum-*")])
    assert not any(left.values())


@pytest.mark.parametrize("is_shared", [False, True])
def test_an_interrupted_study_goes_on_to_the_same_rows(scenario, client, is_shared):
    def interrupt(done, runs):
        if done >= 3:
            raise KeyboardInterrupt

    where = {"client": client} if is_shared else {"threads": 1}
    # The traceback is kept, as a notebook keeps it.
    with pytest.raises(KeyboardInterrupt) as _kept:
        theatrum.batch(scenario, **STUDY, **where, output="out.csv", progress=interrupt)
    done = len(Path("out.csv.part").read_text().splitlines()) - 1
    assert 3 <= done < 36 and not Path("out.csv").exists()
    seen = []
    study = theatrum.batch(
        scenario, **STUDY, output="out.csv", progress=lambda *it: seen.append(it)
    )
    assert seen[0][0] >= done and study.rows == theatrum.batch(scenario, **STUDY).rows


@pytest.mark.parametrize(
    ("deadly", "is_shared", "error"),
    [(True, False, "too deadly"), (True, True, "too deadly"), ("exit", True, "killed each worker")],
)
def test_a_python_behaviour_that_fails_is_a_row(scenario, client, deadly, is_shared, error):
    key = "entity.Truck.set.controllers.poison"
    study = theatrum.batch(
        scenario,
        duration=1,
        cases=pd.DataFrame({key: [None, {"kind": "poison", "deadly": deadly}]}),
        behaviours={"poison": Poison},
        client=client if is_shared else None,
    )
    assert study.rows[0]["error"] is None and error in study.rows[1]["error"]


def test_what_is_wrong_is_refused_before_any_run(scenario):
    cases = [
        ({"vary": {"sped": [1]}}, 'did you mean "speed"'),
        ({"vary": {"speed": 3}}, "give a list"),
        ({"seeds": 100}, "give a list"),
        ({"seeds": range(10**12)}, "limit of a million"),
        ({"duration": "-1 min"}, "out of range"),
        ({"cases": [1]}, "not a dict"),
        ({"client": "tcp://127.0.0.1:1"}, "is no client"),
    ]
    for keys, expected in cases:
        with pytest.raises(theatrum.InvalidError, match=expected):
            theatrum.batch(scenario, output="out.csv", **keys)
    assert not list(Path().glob("out*"))


def test_a_missing_dask_names_the_extra(scenario):
    hidden = "import sys, theatrum; sys.modules['distributed'] = None; theatrum.run_command_line()"
    done = python("-c", hidden, *FLAGS, "-o", "out.csv", "--scheduler", "tcp://127.0.0.1:1")
    assert done.returncode == 1 and 'pip install "theatrum[dask]"' in done.stderr


def test_the_guides_code_runs():
    guide = (ROOT / "docs/studies.md").read_text()
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", guide, re.MULTILINE | re.DOTALL)
    Path("convoy.toml").write_text(next(text for kind, text in blocks if kind == "toml"))
    printed = []
    for code in (text for kind, text in blocks if kind == "python"):
        Path("example.py").write_text(code)
        done = python("example.py")
        assert done.returncode == 0, done.stderr
        printed.append(done.stdout)
    local, shared = printed
    assert "72 km/h" in shared and local.startswith(shared) and "--set 'speed=10'" in local
