"""Nothing that a script does may crash or hang the interpreter."""

import contextlib
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import TRUCK, eventually, mind, script, truck
from test_behaviours import ticking

import theatrum


def test_a_tick_that_is_kept_is_stale_even_during_another():
    kept = []

    def keep(tick):
        for old in kept:
            with pytest.raises(theatrum.StaleError):
                old.steer(speed=1)
        kept.append(tick)

    simulation = ticking(keep)
    truck(simulation, "Van", set=mind())
    simulation.step(2)
    for use in (lambda: kept[0].me.lat, lambda: kept[0].state, kept[0].world.objects):
        with pytest.raises(theatrum.StaleError, match="has returned"):
            use()
    assert simulation.find(kept[0].me).name == "Van"


def test_a_behaviour_cannot_reenter_its_simulation_but_can_step_another():
    other = theatrum.empty()

    def reenter(tick):
        for use in (simulation.step, simulation.close, lambda: simulation.remove("Van")):
            with pytest.raises(theatrum.BusyError, match=r"tick\.world"):
                use()
        other.step()
        tick.steer(speed=1)

    simulation = ticking(reenter)
    truck(simulation, "Van", set=mind())
    simulation.step(2)
    assert other.frame == 2


def test_a_behaviour_that_waits_for_a_thread_that_wants_its_simulation_does_not_hang():
    def delegate(tick):
        with ThreadPoolExecutor() as pool:
            assert isinstance(pool.submit(lambda: tick.me.lat).exception(), theatrum.StaleError)
            assert isinstance(pool.submit(simulation.step).exception(), theatrum.BusyError)

    simulation = ticking(delegate)
    truck(simulation, "Van", set=mind())
    simulation.step()
    assert simulation.frame == 1


def test_a_predicate_cannot_ask_for_a_list_of_itself():
    simulation = theatrum.empty(predicates={"loop": lambda it: it.world.list("loop")})
    truck(simulation, "Van")
    with pytest.raises(theatrum.BehaviourError, match="may not use lists"):
        simulation.list("loop")


def test_threads_take_turns_while_predicates_run_on_the_engines_own():
    simulation = theatrum.empty(threads=2)
    at = {"east": np.arange(600) * 1e4, "north": 0}
    simulation.create_many(600, "sim:bench.parked", at=at)
    far = simulation.list(lambda it: it.east > 2.995e6, every=0)
    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(lambda _: simulation.step() or len(far), range(8)))
    assert (simulation.frame, counts) == (8, [300] * 8)


def test_stepping_lets_other_threads_run_until_one_closes_it(simulation):
    with ThreadPoolExecutor() as pool:
        endless = pool.submit(simulation.step, 2**62)
        eventually(lambda: simulation.frame > 0)
        simulation.close()
        assert isinstance(endless.exception(), theatrum.StaleError)


def test_ctrl_c_stops_an_endless_run(simulation):
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        simulation.step(2**62)
    simulation.step()


@pytest.mark.parametrize(("presses", "is_sound"), [(1, True), (2, False)])
def test_ctrl_c_waits_for_a_behaviours_frame_unless_it_is_pressed_again(presses, is_sound):
    def press(tick):
        for _ in range(presses if tick.world.frame == 3 else 0):
            signal.raise_signal(signal.SIGINT)

    simulation = ticking(press)
    truck(simulation, "Van", set=mind())
    with pytest.raises(KeyboardInterrupt):
        simulation.step(2**62)
    with contextlib.nullcontext() if is_sound else pytest.raises(theatrum.BehaviourError):
        simulation.step()


def test_the_interpreter_exits_cleanly_while_daemon_threads_are_in_frames():
    done = script(f"""
        import threading, time, theatrum
        class Mind(theatrum.Behaviour):
            def tick(self, tick):
                time.sleep(0.001)
        busy, plain, shown = theatrum.empty(behaviours={{"mind": Mind}}), theatrum.empty(), theatrum.empty()
        busy.create({TRUCK!r}, at=(0, 0), set={mind()})
        shown.show()
        threading.excepthook = lambda _: None
        for simulation in (busy, plain):
            threading.Thread(target=simulation.step, args=(2**62,), daemon=True).start()
        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.1)
        slow = Slow()
        while not (busy.frame and plain.frame):
            pass
    """)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_forked_process_is_refused_its_parents_simulation():
    done = script("""
        import os, theatrum
        simulation = theatrum.empty(threads=2)
        if os.fork() == 0:
            theatrum.empty().step()
            simulation.step()
        os.wait()
    """)
    assert "load it in this process" in done.stderr
