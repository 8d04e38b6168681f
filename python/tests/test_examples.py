import re
import runpy
from pathlib import Path

import pytest
from support import ROOT, python

GUIDE = re.findall(
    r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(), re.MULTILINE | re.DOTALL
)


@pytest.mark.parametrize("code", GUIDE, ids=range(len(GUIDE)))
def test_the_guides_code_runs(code):
    Path("example.py").write_text(code)
    runpy.run_path("example.py")


def test_a_learnt_controller_clearly_beats_a_random_one():
    done = python(ROOT / "python/examples/learn_lamp.py", "--worlds=16", "--generations=5")
    arrivals = dict(re.findall(r"(\w+): .* arrives in (\d+)%", done.stdout))
    assert int(arrivals["learnt"]) >= int(arrivals["random"]) + 50, done.stdout


def test_the_instant_action_script_gets_both_jets_into_the_air():
    script = runpy.run_path(str(ROOT / "python/examples/instant_action.py"))
    simulation = script["mission"]()
    script["reinforce"](simulation)
    simulation.run_for(90)
    assert simulation.find("Lead").get("player") is not None
    assert all(simulation.select(["Lead", "Wingman"]).agl > 50)
    assert len(simulation.find("Intruders").children("echelon")) == 3


def test_the_benchmarks_run():
    done = python(ROOT / "benches/python.py", "--quick")
    assert (done.returncode, done.stderr) == (0, "")
