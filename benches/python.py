"""Times the Python package. Install a release build first: `pip install '.[gymnasium]'`."""

import argparse
import statistics
import time
from collections.abc import Callable

import numpy as np

import theatrum
from theatrum import envs


def median_ms(
    work: Callable[[], object], repeats: int, before: Callable[[], object] = int
) -> float:
    times = []
    for _ in range(repeats):
        before()
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times) * 1000


def positions(count: int, repeats: int) -> None:
    """Of patrollers that were created in random order. A frame runs before each reading."""
    simulation, random = theatrum.empty(), np.random.default_rng(0)
    east, north = random.uniform(-0.5, 0.5, (2, count)) * (count * 314_000) ** 0.5
    at, heading = {"east": east, "north": north}, random.uniform(0, 360, count)
    began = time.perf_counter()
    simulation.create_many(count, "sim:bench.patroller", at=at, heading=heading, speed=8)
    print(f"creating {count:,} entities: {time.perf_counter() - began:.2f} s")
    simulation.step(5)
    for field in ("position", "lat"):

        def read(field: str = field) -> object:
            return getattr(simulation.objects("entity"), field)

        print(f"their {field} as an array: {median_ms(read, repeats, simulation.step):.2f} ms")


def search(worlds: int, steps: int, threads: int | None) -> None:
    """With the reward in Python, and the resets that fall due."""
    env = envs.VectorEnv(envs.search(), worlds, threads=threads)
    actions = np.random.default_rng(0).uniform(-1, 1, (100, worlds, 4, 2)).astype(np.float32)
    env.reset(seed=0)
    began = time.perf_counter()
    for step in range(steps):
        env.step(actions[step // 10 % len(actions)])
    rate = worlds * steps / (time.perf_counter() - began)
    print(f"team search, {worlds} worlds on {threads or 'all'} threads: {rate:,.0f} steps a second")


def resets(repeats: int) -> None:
    for problem in (envs.search, envs.lamp):
        print(
            f"a reset of {problem.__name__}: {median_ms(envs.Env(problem()).reset, repeats):.2f} ms"
        )


class Circle(theatrum.Behaviour):
    def tick(self, tick: theatrum.Tick) -> None:
        tick.steer(tick.me.heading + 10, 8)


class CircleTogether(theatrum.GroupBehaviour):
    def tick(self, group: theatrum.Group) -> None:
        group.steer(group.members.heading + 10, 8)


def behaviours(count: int, repeats: int) -> None:
    """Each reads its heading and steers. The time is that of the whole frame."""
    kinds: list[type[Circle | CircleTogether]] = [Circle, CircleTogether]
    for kind in kinds:
        simulation = theatrum.empty(behaviours={"mind": kind})
        at = {"east": np.arange(count) * 100.0, "north": 0}
        parts = {"controllers": {"mind": "mind"}, "sensors": {"eyes": False}}
        simulation.create_many(count, "sim:bench.patroller", at=at, set=parts)
        each = median_ms(simulation.step, repeats) * 1000 / count
        print(f"a {kind.__mro__[1].__name__}: {each:.2f} µs for each object and frame")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only shows that all of it runs")
    share = 100 if parser.parse_args().quick else 1
    positions(100_000 // share, 1 + 50 // share)
    search(64, 3000 // share, None)
    search(64, 1500 // share, 1)
    resets(1000 // share)
    behaviours(10_000 // share, 1 + 20 // share)
