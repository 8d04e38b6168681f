import re
import sys
import traceback
from dataclasses import dataclass

import numpy as np
import pytest
from support import TRUCK, mind, python, truck

import theatrum
from theatrum import Behaviour, GroupBehaviour, Predicate

ROBOT = "sim:robots.two-wheeled"


def ticking(function, base=Behaviour, **declared):
    """A simulation in which the behaviour `mind` is this function."""
    kind = type("Mind", (base,), {"tick": lambda _, turn: function(turn), **declared})
    return theatrum.empty(behaviours={"mind": kind}, components={"tally": {"count": 0}})


def test_two_that_copy_each_other_swap():
    simulation = ticking(
        lambda tick: tick.set("tally", tick.world.find("AB".replace(tick.me.name, "")).get("tally"))
    )
    pair = [
        truck(simulation, name, set={**mind(), "components": {"tally": {"count": count}}})
        for count, name in enumerate("AB")
    ]
    simulation.step()
    assert [it.get("tally")["count"] for it in pair] == [1, 0]


def test_later_writes_build_on_earlier_ones():
    def retune(tick):
        tick.set("radio", {"power": 1}, merge=True)
        tick.set("radio", {"name": "new"}, merge=True)
        tick.remove_component("cabin")
        tick.add_component("tally", {"count": 3})

    simulation = ticking(retune)
    van = truck(simulation, "Van", set=mind())
    simulation.step()
    assert (van.get("radio")["power"], van.get("radio")["name"]) == (1, "new")
    assert (van.get("cabin"), van.get("tally")) == (None, {"count": 3})


@dataclass
class Wander(Behaviour):
    top_speed: float = 5
    period: float = 0.1
    state = {"turns": [], "mate": None}

    def start(self, tick):
        tick.state["mate"] = tick.create("sim:markers.sphere", attached_to=tick.me)
        tick.watch("fast", tick.me, Predicate.named("fast"))

    def watch_fired(self, tick, name, object):
        tick.send(object, {"from": tick.state["mate"]})

    def receive(self, tick, message):
        tick.report("sped-up", other=message["from"])

    def tick(self, tick):
        tick.state["turns"].append(tick.random().normal() + len(tick.world.list("fast", 0.5)))
        tick.steer(sum(tick.state["turns"]), self.top_speed)


class Herd(GroupBehaviour):
    state = {"zeal": 1}

    def tick(self, group):
        group.state["zeal"] += group.random().random(len(group.members))
        group.steer(group.members.heading.mean(), group.state["zeal"] / 10)


def test_saved_state_makes_forks_and_files_repeat_at_any_thread_count():
    kinds = {"behaviours": {"mind": Wander, "herd": Herd}}
    kinds["predicates"] = {"fast": lambda it: it.speed > 1}

    def begin(threads):
        simulation = theatrum.empty(threads=threads, **kinds)
        truck(simulation, "Van", -100, set=mind(**{"Top-Speed": 8}))
        at = {"east": np.arange(70) * 50, "north": 0}
        simulation.create_many(70, TRUCK, at=at, heading=np.arange(70), set=mind("herd"))
        simulation.step(10)
        return simulation

    first = begin(1)
    first.checkpoint().save("saved")
    all_ = [first, begin(2), first.fork(), theatrum.load("saved", **kinds)]
    other, heard = first.fork(seed=5), []
    with all_[-1].on_event("sped-up", heard.append):
        for simulation in [*all_, other]:
            simulation.step(40)
    assert len({simulation.state_hash() for simulation in all_}) == 1
    assert other.find("Van").heading != first.find("Van").heading
    assert [(it.object.name, it.other.kind) for it in heard] == [("Van", "marker")]
    with pytest.raises(theatrum.FileError, match="not registered"):
        theatrum.load("saved")


def test_periods_and_sleep_spare_ticks():
    frames = []
    simulation = ticking(lambda tick: frames.append(tick.world.frame), period=0.5)
    truck(simulation, "Van", set=mind())
    simulation.step(45)
    assert list(np.diff(frames)) == [15, 15]

    simulation = ticking(lambda tick: (frames.append(tick.world.frame), tick.sleep(1)))
    truck(simulation, "Van", set=mind())
    simulation.step(45)
    assert frames[3:] == [0, 30]


def test_a_behaviour_orders_signals_removes_and_ends():
    def act(tick):
        if tick.world.frame == 0:
            tick.set_plan([{"do": "move-to", "to": {"east": 0, "north": 500}}])
            tick.link("Crate", "ownership", tick.me)
            tick.remove("Wreck")
            tick.signal("busy")
        elif tick.me.north > 5:
            tick.unlink("Crate", "ownership")
            tick.end_run(f"away with {tick.me.children('ownership')[0].name}")

    simulation = ticking(act)
    truck(simulation, "Van", set=mind())
    crate, wreck = truck(simulation, "Crate", 50), truck(simulation, "Wreck", 99)
    simulation.run_for(60)
    assert (simulation.ending, simulation.signals) == ("away with Crate", ["busy"])
    assert (crate.parent("ownership"), wreck.exists) == (None, False)


@pytest.mark.parametrize("base", [Behaviour, GroupBehaviour])
def test_a_robot_stops_short_of_a_wall_by_its_readings(base):
    def creep(turn):
        ranges = (turn.me if base is Behaviour else turn.members).readings("proximity")
        turn.drive(0.2 * (ranges[..., 2] > 0.1), 0)

    simulation = ticking(creep, base)
    robot = simulation.create(ROBOT, at={"east": 0, "north": 0}, set=mind())
    simulation.create("sim:bodies.wall", at={"east": 0, "north": 0.5}, heading=90)
    simulation.run_for(3)
    assert 0.25 < robot.north < 0.35


def test_a_motor_command_before_physics_shows_after_it():
    seen = []
    simulation = ticking(
        lambda _: None,
        before_physics=lambda _, tick: tick.motor("waist", velocity=50),
        after_physics=lambda _, tick: seen.append(tick.me.joint("waist").speed[0]),
    )
    simulation.create("sim:robots.arm", at=(0, 0), set=mind())
    simulation.step(20)
    assert seen[0] > 0
    assert seen[-1] == pytest.approx(50, abs=2)


def test_a_group_is_all_that_share_settings_whatever_their_definitions():
    calls = []

    @dataclass
    class Age(GroupBehaviour):
        span: int
        state = {"age": 0}

        def tick(self, group):
            calls.append(list(group.members.name))
            group.state["age"] = group.state["age"] + 1
            group.set("tally", {"count": group.state["age"].astype(int)})
            group.report("aged", where=group.members.name == "Van")
            group.remove(where=group.state["age"] >= self.span)

    simulation = theatrum.empty(behaviours={"mind": Age}, components={"tally": {"count": 0}})
    truck(simulation, "Van", set=mind(span=3))
    simulation.step()
    assert [it.object.name for it in simulation.events if it.event == "aged"] == ["Van"]
    ship = simulation.create("sim:vehicles.sea.ferry", name="Ship", at=(1, 1), set=mind(span=3))
    truck(simulation, "Other", 99, set=mind(span=1))
    simulation.step(2)
    assert sorted(calls) == [["Other"], ["Van"], ["Van", "Ship"], ["Van", "Ship"]]
    assert (list(simulation.objects()), ship.get("tally")) == ([ship], {"count": 2})


def test_an_exception_has_its_traceback_and_its_object_and_stops_the_run():
    def divide(tick):
        return 1 / (tick.me.name != "Second")

    simulation = ticking(divide)
    for name in ("First", "Second", "Third"):
        truck(simulation, name, set=mind())
    with pytest.raises(theatrum.BehaviourError, match='"mind" of "Second"') as raised:
        simulation.step(5)
    assert raised.value.object == "Second"
    assert traceback.extract_tb(raised.value.__cause__.__traceback__)[-1].name == "divide"
    assert simulation.find("Third").speed == 0
    for again in (simulation.step, simulation.checkpoint):
        with pytest.raises(theatrum.BehaviourError, match="ZeroDivisionError"):
            again()


def recursion(tick):
    recursion(tick)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda tick: setattr(tick.me, "speed", 1), "ReadOnlyError"),
        (lambda tick: tick.world.find("Van").get("radio").pop("power"), "ReadOnlyError"),
        (lambda tick: tick.set(tick.me, "damage"), "only its own"),
        (lambda tick: tick.state.update(it={1, 2}), "state.it: a value of the type set"),
        (lambda tick: tick.set("kinematics", {"position": [1e99] * 3}, merge=True), "impossible"),
        (lambda tick: tick.remove_component("ownership"), "kept by the engine.*test_behaviours"),
        (lambda tick: tick.steer(float("nan")), "NaN"),
        (lambda tick: tick.drive(1, 0), "no differential drive"),
        (lambda tick: tick.motor("left", velocity=1), "joint"),
        (lambda tick: tick.world.list(bool), "must have a name"),
        (lambda tick: sys.exit(), "SystemExit"),
        (recursion, "RecursionError"),
    ],
)
def test_what_a_behaviour_may_not_do_raises(function, words):
    simulation = ticking(function)
    truck(simulation, "Van", set=mind())
    with pytest.raises(theatrum.BehaviourError, match=words):
        simulation.step()


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda group: group.steer([1, 2, 3]), "(3,), for 1 members"),
        (lambda group: group.state.update(new=1), '"new"'),
        (lambda group: group.state.update(age=np.inf), "inf is in the state"),
        (lambda group: group.set("tally", {"cont": 1}), 'failed for "Van"'),
    ],
)
def test_what_a_group_may_not_do_raises(function, words):
    simulation = ticking(function, GroupBehaviour, state={"age": 0})
    truck(simulation, "Van", set=mind())
    with pytest.raises(theatrum.BehaviourError, match=re.escape(words)):
        simulation.step()


@pytest.mark.parametrize(
    "forget", [lambda self, _: setattr(self, "n", 1), lambda self, _: self.state["seen"].append(1)]
)
def test_state_that_would_not_be_saved_is_refused(forget):
    simulation = ticking(None, tick=forget, state={"seen": []})
    truck(simulation, "Van", set=mind())
    with pytest.raises(theatrum.BehaviourError, match=r"tick\.state"):
        simulation.step()


def test_wrong_settings_are_refused_at_their_line():
    text = f"""format = 1
        terrain.engine = "flat"
        [[entity]]
        type = "{TRUCK}"
        at = "0, 0"
        set.controllers.mind = {{ kind = "mind", top_sped = 3 }}"""
    with pytest.raises(theatrum.FileError, match='did you mean "top_speed"') as raised:
        theatrum.load_toml(text, behaviours={"mind": Wander})
    assert raised.value.faults[0].line == 6


def test_a_scripts_own_command_runs_its_behaviours_and_prints_their_tracebacks(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import theatrum\n"
        "class Mind(theatrum.Behaviour):\n"
        "    def tick(self, tick): return 1 / (3 - tick.world.frame)\n"
        "theatrum.run_command_line(behaviours={'mind': Mind})\n"
    )
    (tmp_path / "one.toml").write_text(
        f'format = 1\nterrain.engine = "flat"\n[[entity]]\nname = "Van"\ntype = "{TRUCK}"\n'
        'at = "0, 0"\nset.controllers.mind = "mind"'
    )
    done = python("mine.py", "run", "one.toml", "--headless", "--duration", "1")
    assert done.returncode == 1
    assert 'of "Van" raised ZeroDivisionError' in done.stderr
    assert "Traceback" in done.stderr
