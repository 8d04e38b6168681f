import datetime
import os
import pickle
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import TRUCK, python, script, truck

import theatrum


def test_the_library_and_both_commands_reach_the_same_state():
    arguments = ["run", "sim:scenarios.convoy", "--headless", "--duration", "3"]
    simulation = theatrum.load("sim:scenarios.convoy")
    simulation.run_for("3 s")
    assert simulation.state_hash() in python("-m", "theatrum", *arguments).stdout
    if binary := os.getenv("THEATRUM_BIN"):
        assert simulation.state_hash() in subprocess.check_output([binary, *arguments], text=True)


def test_the_command_gives_its_own_exit_statuses():
    assert python("-m", "theatrum", "--version").stdout == f"theatrum {theatrum.__version__}\n"
    assert python("-m", "theatrum", "run", "nowhere.toml").returncode == 1
    assert python("-m", "theatrum", "--nonsense").returncode == 2


def test_options_change_what_is_loaded():
    Path("mine").mkdir()
    Path("mine/van.toml").write_text(f'format = 1\nextends = "{TRUCK}"')
    start = datetime.datetime(2026, 6, 21, 12, tzinfo=datetime.UTC)
    simulation = theatrum.empty(
        seed=np.int64(7),
        archives=[Path("mine")],
        definitions={"text:car": f'format = 1\nextends = "{TRUCK}"'},
        set={
            "name": 'A "quoted" näme',
            "start": start,
            "rate": np.float64(10),
            "duration": "1 min",
        },
    )
    assert (simulation.seed, simulation.name, simulation.start) == (7, 'A "quoted" näme', start)
    assert (simulation.dt, simulation.duration) == (0.1, 60)
    for path in ("mine:van", "text:car"):
        assert simulation.create(path, at=(0, 0)).definition == path


def test_a_faulty_scenario_lists_every_fault_with_its_line():
    Path("bad.toml").write_text(
        f'format = 1\nrat = 5\nterrain.engine = "flat"\n[[entity]]\ntype = "{TRUCK}"\nat = "95, 0"'
    )
    with pytest.raises(theatrum.FileError, match='did you mean "rate"') as raised:
        theatrum.load("bad.toml")
    assert [(fault.file, fault.line) for fault in raised.value.faults] == [
        ("bad.toml", 2),
        ("bad.toml", 6),
    ]
    assert pickle.loads(pickle.dumps(raised.value)).faults == raised.value.faults


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sead": 1}, 'did you mean "seed"'),
        ({"seed": -1}, "whole number"),
        ({"threads": 0}, "0 threads"),
        ({"archives": "mine"}, "archives=['mine']"),
        ({"set": ["rate=5"]}, "not a dict"),
        ({"set": {"rate": float("nan")}}, "NaN"),
        ({"behaviours": {"mind": print}}, "extends Behaviour"),
        ({"behaviours": {"radar": theatrum.Behaviour}}, "registered twice"),
    ],
)
def test_a_wrong_option_is_refused_with_its_remedy(options, words):
    with pytest.raises(theatrum.InvalidError, match=re.escape(words)):
        theatrum.empty(**options)


def test_forks_checkpoints_and_their_files_all_go_on_alike():
    simulation = theatrum.load("sim:scenarios.convoy")
    simulation.step(20)
    checkpoint = simulation.checkpoint()
    checkpoint.save("saved")
    same = [simulation, simulation.fork(), theatrum.resume(checkpoint), theatrum.load("saved")]
    others = [simulation.fork(seed=99), theatrum.resume(checkpoint, seed=99)]
    for each in same + others:
        each.step(60)
    assert len({each.state_hash() for each in same}) == 1
    assert others[0].state_hash() == others[1].state_hash()
    assert (others[0].seed, checkpoint.time) == (99, 20 * simulation.dt)


def test_an_object_is_found_again_in_a_fork(simulation):
    van = truck(simulation, "Van", speed=10)
    fork = simulation.fork()
    fork.run_for(1)
    assert fork.find(van) == van
    assert fork.find(van).north == pytest.approx(van.north + 10, abs=0.01)


def test_a_recording_that_is_left_open_is_finished_at_exit_and_verifies():
    done = script("""
        import theatrum
        simulation = theatrum.empty()
        simulation.record("run.mcap")
        simulation.step(5)
        simulation.create("sim:people.walker", at=(0, 0), speed=1)
        simulation.step(40)
        print(simulation.state_hash())
    """)
    assert theatrum.load("run.mcap").state_hash() == done.stdout.strip()
    assert python("-m", "theatrum", "replay", "run.mcap", "--verify").returncode == 0


@pytest.mark.parametrize(
    ("module", "use"),
    [
        ("pandas", "theatrum.empty().keep_history()"),
        ("gymnasium", "import theatrum.envs"),
        ("pettingzoo", "from theatrum.envs import ParallelEnv"),
    ],
)
def test_a_missing_extra_names_what_installs_it(module, use):
    done = script(f"import sys, theatrum; sys.modules['{module}'] = None; {use}")
    assert done.stderr.endswith(f'pip install "theatrum[{module}]"\n')
