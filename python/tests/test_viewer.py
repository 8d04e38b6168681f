import json
import re
import signal
import subprocess
import sys
import urllib.error
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import ROOT, api, eventually, fetch, mind, truck
from test_behaviours import ticking

import theatrum

QUIETLY = ["--port", "0", "--no-open"]


def test_a_notebook_gets_a_frame_on_a_viewer_that_follows_and_plays(simulation):
    url = re.search('src="(.*?)"', simulation._repr_html_())[1]
    assert url == simulation.show().url
    with fetch(url) as page:
        assert b"<script" in page.read()
        assert "http://localhost:*" in page.headers["Content-Security-Policy"]
    truck(simulation, "Van")
    simulation.step(3)
    assert [(it["name"], it["time"]) for it in api(url, "objects")] == [("Van", 0.1)]

    api(url, "commands", {"command": "step", "frames": 2})
    eventually(lambda: simulation.frame == 5)
    simulation.run(0.1, speed=2)
    assert simulation.frame == 8
    api(url, "commands", {"command": "resume"})
    eventually(lambda: simulation.frame > 10)
    for command in ({"command": "rewind", "time": 0}, {"command": "quit"}):
        assert "a script keeps this run" in api(url, "commands", command)["error"]

    simulation.close()
    with pytest.raises(urllib.error.URLError):
        fetch(url)


def test_entries_and_subscriptions_call_back_into_the_script(simulation, capfd):
    application, told = theatrum.Application(), []
    van = truck(simulation, "Van")
    following = simulation.on_event("signal", lambda event: told.append((event.reason, van.name)))
    second = theatrum.empty(set={"name": "Second"})
    application.entry("pause", "Signal", lambda it: it.signal("go"))
    application.entry("pause", "Step", lambda it: it.step())
    application.entry("pause", "Name", lambda it: told.append(it.name))
    application.entry("main", "Second", lambda _: second, "Another world")

    def use():
        try:
            url = eventually(lambda: application.url)

            def call(name):
                return api(url, "commands", {"command": "call", "name": name})

            assert "Another world" in json.dumps(api(url, "menus"))
            with fetch(url) as page:
                assert "localhost" not in page.headers["Content-Security-Policy"]
            call("Signal")
            assert eventually(lambda: told) == [("go", "Van")]
            assert "an application runs this" in call("Step")["error"]
            api(url, "commands", {"command": "load", "file": "sim:scenarios.line"})
            call("Name")
            assert "line" in told[1].lower()
            call("Second")
        finally:
            application.stop()

    with following, ThreadPoolExecutor() as pool:
        user = pool.submit(use)
        last = application.run(simulation, QUIETLY)
        user.result()
    assert last is second
    last.step()
    assert "Traceback" in capfd.readouterr().err


def test_an_application_gives_back_its_simulation_and_a_wrong_flag_loses_nothing(simulation):
    application = theatrum.Application()
    truck(simulation, "Van")
    history = simulation.keep_history()
    with pytest.raises(theatrum.InvalidError, match="--sped"):
        application.run(simulation, ["--sped", "2"])
    assert application.run(simulation, ["--headless", "--duration", "2"]) is simulation
    assert (simulation.time, list(history.tracks().time)) == (2, [0, 1, 2])


def test_exceptions_come_out_of_an_application(simulation):
    flags = ["--headless", "--duration", "1e6"]
    simulation.signal("go")
    with simulation.on_event("signal", lambda _: 1 / 0), pytest.raises(ZeroDivisionError):
        theatrum.Application().run(simulation, flags)

    faulty = ticking(lambda _: 1 / 0)
    truck(faulty, "Van", set=mind())
    with pytest.raises(theatrum.BehaviourError) as raised:
        theatrum.Application().run(faulty, flags)
    assert (raised.value.object, type(raised.value.__cause__)) == ("Van", ZeroDivisionError)


@pytest.mark.parametrize(
    "program",
    [[ROOT / "python/examples/instant_action.py"], ["-m", "theatrum", "run", "sim:scenarios.line"]],
)
def test_ctrl_c_ends_the_script_and_the_command_with_their_files_whole(program):
    command = [sys.executable, *program, *QUIETLY, "--summary", "summary.json"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(line.split()[1] for line in process.stderr if line.startswith("Viewer:"))
            eventually(lambda: api(url, "timeline")["time"] > 0)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        finally:
            process.kill()
    assert json.loads(Path("summary.json").read_text())["frames"] > 0
