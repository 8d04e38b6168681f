import copy
import math
import re
import socket

import numpy as np
import pandas as pd
import pytest
from support import TRUCK, eventually, python, truck

import theatrum
from theatrum import Predicate, Region


def test_an_object_is_there_at_once_and_goes_at_the_end_of_the_next_frame(simulation):
    van = simulation.create(TRUCK, name="Van", force="friendly", at=(0.5, 0.25), heading=90)
    assert [simulation.lookup(key) for key in ("Van", van.id, van.network_id)] == [van] * 3
    assert (van.lat, van.lon, van.heading, van.agl) == pytest.approx((0.5, 0.25, 90, 0), abs=1e-3)
    assert (van.kind, van.force, van.damage, van.remote) == ("entity", "friendly", "none", False)
    with pytest.raises(theatrum.UnknownNameError, match='did you mean "Van"'):
        simulation.find("Vam")

    simulation.remove(van)
    assert van.exists
    simulation.step()
    assert (van.exists, van.name, simulation.lookup("Van")) == (False, "Van", None)
    for use in (lambda: van.lat, lambda: simulation.place(van, (0, 0))):
        with pytest.raises(theatrum.StaleError):
            use()


@pytest.mark.parametrize("metres", [0.5, 900, 14_000, 300_000])
def test_east_and_north_are_those_that_placed_it(metres):
    simulation = theatrum.empty(set={"terrain.centre": "61, 10", "terrain.height": 900})
    van = simulation.create(TRUCK, at={"east": metres, "north": -metres})
    assert (van.east, van.north) == pytest.approx((metres, -metres), abs=0.003)


def test_a_pose_is_also_a_matrix(simulation):
    van = simulation.create(TRUCK, at=(0, 0), heading=90)
    other = simulation.create(TRUCK, at=(40, 70), heading=25, speed=1)
    # At latitude and longitude 0, east is the Earth's y axis, south is minus z and down is minus x.
    x, y, z = van.position
    assert van.matrix @ (10, 2, 1, 1) == pytest.approx((x - 1, y + 10, z - 2, 1), abs=1e-3)
    turn = other.matrix[:3, :3]
    assert turn @ (1, 0, 0) == pytest.approx(other.velocity, abs=1e-3)
    assert turn @ turn.T == pytest.approx(np.eye(3))

    vans = simulation.objects("entity")
    assert np.array_equal(vans.matrix, [van.matrix, other.matrix])
    assert vans[:0].matrix.shape == (0, 4, 4)
    with pytest.raises(ValueError, match="read-only"):
        van.matrix[0, 3] = 0


def test_the_current_frame_cannot_be_written(simulation):
    van = truck(simulation, "Van")
    writes = [
        lambda: setattr(van, "lat", 1),
        lambda: setattr(simulation, "time", 1),
        lambda: van.get("radio").update(power=1),
        lambda: van.get("kinematics")["position"].__setitem__(0, 1),
        lambda: setattr(simulation.objects(), "speed", 1),
    ]
    for write in writes:
        with pytest.raises(theatrum.ReadOnlyError):
            write()
    with pytest.raises(ValueError, match="read-only"):
        simulation.objects().position[0] = 0
    copy.deepcopy(van.get("kinematics"))["position"][0] = 1


def test_components_change_at_the_advance(simulation):
    van = truck(simulation, "Van")
    simulation.set(van, "radio", {"power": 3}, merge=True)
    simulation.add_component(van, "radio", {**van.get("radio"), "name": "spare"})
    assert van.get("radio")["power"] == 10
    simulation.step()
    assert [(it["name"], it["power"]) for it in van.components["radio"].values()] == [
        ("force net", 3),
        ("spare", 10),
    ]
    simulation.remove_component(van, "radio")
    simulation.settle()
    assert (van.get("radio"), van.get("radio", 1)["name"]) == (None, "spare")
    with pytest.raises(theatrum.UnknownNameError, match='did you mean "radio"'):
        van.get("radoi")


def test_declared_components_are_apart_checked_and_saved():
    simulation = theatrum.empty(components={"battery": {"charge": 1.0}, "cargo": {"crates": 0}})
    van = truck(simulation, "Van", set={"components": {"battery": {}, "cargo": {"crates": 4}}})
    simulation.set(van, "battery", {"charge": 0})
    simulation.step()
    twin = theatrum.resume(simulation.checkpoint()).find(van)
    assert (twin.get("battery"), twin.get("cargo")) == ({"charge": 0.0}, {"crates": 4})
    for wrong in ({"charg": 1}, {"charge": "full"}):
        with pytest.raises(theatrum.InvalidError, match="charge"):
            simulation.set(van, "battery", wrong)


def test_what_is_not_plain_data_is_refused_with_its_place(simulation):
    cycle = []
    cycle += [cycle, cycle]
    for keys, words in [
        ({"heading": math.nan}, "heading: NaN"),
        ({"set": {"a": [object()]}}, "type object"),
        ({"set": {1: 2}}, "not text"),
        ({"speed": 10**30}, "64 bits"),
        ({"plan": cycle}, "64 levels"),
        ({"heding": 1}, 'did you mean "heading"'),
    ]:
        with pytest.raises(theatrum.InvalidError, match=re.escape(words)):
            truck(simulation, "Van", **keys)
    with pytest.raises(theatrum.InvalidError, match="64 levels"):
        simulation.create_many(1, TRUCK, set=cycle)
    assert not simulation.objects()


def test_orders_and_controls_move_a_vehicle(simulation):
    van = truck(simulation, "Van")
    depot = simulation.create("sim:graphics.waypoint", name="Depot", at={"east": 0, "north": 60})
    simulation.set_plan(van, [{"do": "move-to", "to": depot}])
    simulation.task(van, {"do": "wait", "until": {"signal": "go"}})
    simulation.run_for(2)
    assert van.speed == 0
    simulation.control(van, throttle=1)
    simulation.run_for(2)
    assert van.speed > 2
    simulation.hand_back(van)
    simulation.signal("go")
    simulation.run_for(30)
    assert van.north == pytest.approx(60, abs=2)


def test_relations_are_read_from_both_ends_and_refuse_cycles(simulation):
    van, flag = truck(simulation, "Van"), simulation.create("sim:markers.arrow", at=(1, 1))
    simulation.link(flag, "attachment", van, {"up": 4})
    simulation.step()
    assert (flag.parent("attachment"), list(van.children("attachment"))) == (van, [flag])
    assert flag.agl == pytest.approx(4, abs=0.01)
    with pytest.raises(theatrum.InvalidError, match="cycle"):
        simulation.link(van, "attachment", flag)
    simulation.unlink(flag, "attachment")
    assert flag.parent("attachment") is None


def test_lists_stay_true(simulation):
    truck(simulation, "Ours", force="friendly")
    foes = simulation.list(Predicate.force("opposing") & ~Predicate.of_type("3"))
    moving = simulation.list(lambda it: it.speed > 1, every=0)
    wrecks = simulation.list("destroyed", every=0)
    foe = truck(simulation, "Foe", 50, force="opposing")
    assert (list(foes), len(moving)) == ([foe], 0)
    simulation.place(foe, foe, speed=9)
    simulation.set("Ours", "damage", "destroyed")
    simulation.step()
    assert (list(moving), list(wrecks.name)) == ([foe], ["Ours"])
    simulation.remove(foes)
    simulation.step()
    assert foe not in foes


def test_a_faulty_function_in_a_list_raises_and_does_not_stop_the_run(simulation):
    truck(simulation, "Van")
    with pytest.raises(AttributeError) as raised:
        simulation.list(lambda it: it.sped)
    assert '"Van"' in raised.value.__notes__[0]
    del raised
    simulation.step()
    assert simulation.frame == 1


def test_subscriptions_are_told_until_they_are_let_go(simulation):
    told = []
    kept = [
        simulation.on_added(lambda it: told.append(("added", simulation.find(it.name).name))),
        simulation.on_removed(
            lambda it: told.append((it.exists, round(it.east), it.get("damage")))
        ),
        simulation.on_event("signal", lambda event: told.append((event.time, event.reason))),
    ]
    simulation.remove(truck(simulation, "Van", 70))
    simulation.step(3)
    simulation.signal("go")
    simulation.step()
    assert told == [("added", "Van"), (False, 70, "none"), (0.1, "go")]
    assert [(event.time, event.event) for event in simulation.events] == [(0.1, "signal")]
    kept.pop().close()
    kept.clear()
    truck(simulation, "Late")
    assert len(told) == 3


def test_a_watch_fires_each_time_that_it_turns_true_in_the_very_frame(simulation):
    van, frames = truck(simulation, "Van", speed=10), []

    def send_back(it):
        frames.append(simulation.frame)
        simulation.place(it, {"east": 0, "north": 0})

    with simulation.watch(van, lambda it: it.north > 9.9, send_back):
        simulation.step(70)
    assert frames == [30, 60]


def test_a_callback_that_always_creates_does_not_hang_and_its_exception_surfaces(simulation):
    with simulation.on_added(lambda _: simulation.create(TRUCK, at=(0, 0))):
        truck(simulation, "First")
        simulation.step(3)
    assert len(simulation.objects()) == 5
    with simulation.on_added(lambda _: 1 / 0), pytest.raises(ZeroDivisionError):
        truck(simulation, "Last")
    simulation.step()


def test_regions_hold_exactly_what_is_in_them(simulation):
    trucks = simulation.create_many(5, TRUCK, at={"east": np.arange(5) * 100, "north": 0})
    for region, inside in [
        (Region.sphere(trucks[0], "0.15 km"), [0, 1]),
        (Region.cuboid(trucks[2], (250, 10, 10), heading=90), [1, 2, 3]),
        (Region.cuboid(trucks[2], (250, 10, 10)), [2]),
        (Region.segment(trucks[3], trucks[-1], 5), [3, 4]),
    ]:
        assert list(simulation.within(region)) == list(trucks[inside])


def test_terrain_gives_heights_and_hides():
    island = theatrum.empty("sim:theaters.island")
    west, middle, east = (island.spot({"east": km * 1000, "north": 0}) for km in (-30, 0, 30))
    assert (west.cover, middle.cover) == ("water", "land")
    assert list(island.heights([west.lat, middle.lat], [west.lon, middle.lon])) == [
        0,
        middle.height,
    ]
    assert not island.line_of_sight((west.lat, west.lon, 100), (east.lat, east.lon, 100))
    assert island.line_of_sight((west.lat, west.lon, 5000), (east.lat, east.lon, 5000))
    with pytest.raises(theatrum.InvalidError, match="swapped"):
        island.heights(100, 0)


def test_arrays_keep_each_objects_row_whatever_the_store_does(simulation):
    east = np.random.default_rng(0).uniform(0, 1e6, 1500)
    crowd = simulation.create_many(1500, "sim:bench.parked", at={"east": east, "north": 0})
    simulation.step(3)
    assert crowd.east == pytest.approx(east)
    simulation.remove(crowd[east < 1e5])
    simulation.step()
    simulation.create_many(50, "sim:bench.parked", at=(1, 1))
    twice = crowd[[*range(1500), 7]]
    each = [it.position if it.exists else [math.nan] * 3 for it in twice]
    np.testing.assert_array_equal(twice.position, each)
    np.testing.assert_array_equal(np.isnan(crowd.speed), east < 1e5)
    assert len(simulation.objects("entity")) == np.sum(east >= 1e5) + 50


def test_commands_take_a_value_for_each(simulation):
    trucks = simulation.create_many(3, TRUCK, name=np.array(["A", "B", "C"]), at=(0, 0))
    simulation.place(trucks, (np.array([1, 2, 3]), 5), heading=pd.Series([10, 20, 30]))
    simulation.set(trucks[1:], "damage", np.array(["slight", "destroyed"]))
    simulation.settle()
    assert [*trucks.lat, *trucks.heading] == pytest.approx([1, 2, 3, 10, 20, 30])
    assert list(trucks.damage) == ["none", "slight", "destroyed"]
    assert list(trucks.where("destroyed").name) == ["C"]
    with pytest.raises(theatrum.InvalidError, match="lats, lons"):
        simulation.place(["A", "B"], np.zeros((2, 2)))
    with pytest.raises(theatrum.InvalidError, match="2 values for 3 objects"):
        simulation.control(trucks, throttle=np.ones(2))
    with pytest.raises(theatrum.InvalidError, match=r"1\b.*throttle"):
        simulation.control(trucks, throttle=np.array([1, 7, 1]))
    with pytest.raises(theatrum.InvalidError, match="limit"):
        simulation.create_many(10**12, TRUCK, at=(0, 0))


def test_data_frames_hold_what_the_command_writes():
    files = ["--tracks", "tracks.csv", "--events", "events.jsonl"]
    python("-m", "theatrum", "run", "sim:scenarios.convoy", "--headless", "--duration=3", *files)
    simulation = theatrum.load("sim:scenarios.convoy")
    history = simulation.keep_history()
    assert history.events().empty
    simulation.run_for(3)
    pd.testing.assert_frame_equal(history.tracks(), pd.read_csv("tracks.csv"), check_dtype=False)
    written = pd.read_json("events.jsonl", lines=True)[["time", "event", "object", "task"]]
    pd.testing.assert_frame_equal(history.events()[written.columns], written, check_dtype=False)


def test_a_peer_sees_an_object_over_dis_and_may_not_change_it():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    with (
        theatrum.empty(set={"dis.listen": address}, dis_app=(1, 2)) as listener,
        theatrum.empty(set={"dis.send": address}, dis_app=(1, 3)) as sender,
    ):
        listener.connect_dis()
        sender.connect_dis()
        van = truck(sender, "Van", 40)
        sender.run(0.1)
        copied = eventually(lambda: listener.exchange() or listener.lookup(van.network_id))
        assert (copied.name, copied.remote, round(copied.east)) == ("Van", True, 40)
        assert listener.network_status()
        with pytest.raises(theatrum.ReadOnlyError, match="another simulator"):
            listener.remove(copied)
        sender.disconnect()
        eventually(lambda: listener.step() or not copied.exists)


def test_joining_a_federation_takes_an_adapter_that_is_there(simulation, tmp_path):
    with pytest.raises(theatrum.InvalidError, match="no HLA adapter is named"):
        simulation.connect_hla()
    with (
        theatrum.empty(hla_adapter=tmp_path / "absent.so", set={"hla.federation": "Drill"}) as one,
        pytest.raises(theatrum.InvalidError, match=r"absent\.so is not there"),
    ):
        one.connect_hla()


def test_a_long_chain_of_predicates_stays_within_the_limit_on_nesting(simulation):
    van, test = truck(simulation, "Van"), Predicate.destroyed()
    for _ in range(100):
        test |= "embarked"
    assert list(simulation.objects().where(~test)) == [van]
