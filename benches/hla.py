"""Times two engine processes in one federation. One simulates patrollers, and the other reflects them.

Start the RTI first. What follows `--` goes to both engines, and must have `--hla-adapter`.
"""

import argparse
import csv
import json
import math
import random
import statistics
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

# Square metres for each entity, as in `theatrum bench patrol`.
ROOM = 314_159
METRES_A_DEGREE = 111_195


def scenario(entities: int) -> str:
    chance, side = random.Random(1), math.sqrt(entities * ROOM)
    terrain = f"{{ engine = 'rolling', centre = '45, 10', width = {side + 1200} }}"
    lines = ["format = 1", "rate = 10", f"terrain = {terrain}"]
    for number in range(entities):
        east, north = (chance.uniform(-side / 2, side / 2) for _ in range(2))
        corners = [(chance.uniform(100, 300), turn * math.pi / 2) for turn in range(4)]
        points = ", ".join(
            f"{{ east = {east + far * math.sin(way)}, north = {north + far * math.cos(way)} }}"
            for far, way in corners
        )
        lines += [
            f"[[entity]]\nname = 'P{number}'\ntype = 'sim:bench.patroller'\nforce = 'friendly'",
            f"at = {{ east = {east}, north = {north} }}",
            f"plan = [{{ do = 'patrol', points = [{points}], speed = {chance.uniform(3, 13)} }}]",
        ]
    return "\n".join(lines)


class Engine:
    def __init__(self, command: list[str], force: str, folder: Path) -> None:
        self.tracks, self.summary = folder / f"{force}.csv", folder / f"{force}.json"
        command = [*command, "--own", force, "--peers", "1", "--port", "0", "--no-open"]
        command += ["--tracks", str(self.tracks), "--summary", str(self.summary)]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        assert self.process.stderr
        first = self.process.stderr.readline()
        if not first.startswith("Viewer: "):
            raise SystemExit(first + self.process.stderr.read())
        self.address = first.split()[1]

    def network(self) -> Any:
        with urllib.request.urlopen(f"{self.address}api/v1/network") as answer:
            return json.load(answer)[0]

    def megabytes(self) -> float:
        command = ["ps", "-o", "rss=", "-p", str(self.process.pid)]
        return int(subprocess.check_output(command)) / 1024

    def places(self) -> dict[tuple[str, str], tuple[float, float, float]]:
        """In metres, by time and name."""
        with self.tracks.open() as file:
            return {
                (row["time"], row["name"]): (
                    float(row["lat"]) * METRES_A_DEGREE,
                    float(row["lon"]) * METRES_A_DEGREE * math.cos(math.radians(45)),
                    float(row["alt"]),
                )
                for row in csv.DictReader(file)
            }


def watch(sender: Engine, receiver: Engine, seconds: int, every: int) -> None:
    while sender.network()["sharing"]["is_held"]:
        time.sleep(0.05)
    began, before = time.monotonic(), 0
    print("real s  simulated s  reflected  updates/s  sender MB  receiver MB")
    for mark in range(every, seconds + 1, every):
        time.sleep(max(0, began + mark - time.monotonic()))
        status = receiver.network()
        clock = min(one["sharing"]["peers"][0]["time"] for one in (status, sender.network()))
        updates = sum(row["received"] for row in status["classes"] if row["remote"])
        print(
            f"{mark:6} {clock:12.0f} {status['objects']['remote']:10} {(updates - before) / every:10.0f}"
            f" {sender.megabytes():10.1f} {receiver.megabytes():12.1f}",
            flush=True,
        )
        before = updates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("theatrum", help="the program")
    parser.add_argument("--entities", type=int, default=10_000)
    parser.add_argument("--duration", type=int, default=300, help="seconds")
    parser.add_argument("--every", type=int, default=30, help="seconds between samples")
    parser.add_argument("flags", nargs="+")
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "patrol.toml").write_text(scenario(options.entities))
        command = [options.theatrum, "run", str(folder / "patrol.toml"), *options.flags]
        command += ["--threads", "1", "--rewind-memory", "0", "--tracks-every", str(options.every)]
        engines: list[Engine] = []
        try:
            engines.extend(Engine(command, force, folder) for force in ("opposing", "friendly"))
            watch(engines[1], engines[0], options.duration, options.every)
        finally:
            for engine in engines:
                engine.process.terminate()
                engine.process.communicate()
        for engine, role in zip(engines, ("receiver", "sender"), strict=True):
            print(f"{role}'s frames, in ms: {json.loads(engine.summary.read_text())['frame_ms']}")
        copies, originals = (engine.places() for engine in engines)
        gaps = [math.dist(copies[key], originals[key]) for key in copies.keys() & originals.keys()]
        median, p99 = (statistics.quantiles(gaps, n=100)[rank] for rank in (49, 98))
        print(
            f"{len(gaps)} copies were off by, in m: median {median:.2f}, p99 {p99:.2f}, most {max(gaps):.2f}"
        )


if __name__ == "__main__":
    main()
