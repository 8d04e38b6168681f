"""Runs the demo for a long time with reinforcements, and reports its memory and whatever is stuck.

`day` is 24 simulated hours at full speed. `live` is ten real minutes, recorded, in which
viewers and another DIS simulator come and go. All traffic is on loopback.
"""

import argparse
import base64
import json
import math
import os
import random
import socket
import struct
import subprocess
import tempfile
import threading
import time
import urllib.request
from pathlib import Path
from typing import Any

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
# Each side's reinforcements start at the first, and make for the second.
FRONTS = {
    "friendly": ({"east": 2700, "north": 2200}, "North beach"),
    "opposing": ({"east": 5850, "north": 12300}, "Pass"),
}
UNITS = ["tank-company", "carrier-platoon", "infantry-squad", "attack-flight"]
ON_THE_WAY = ("Moving", "Following", "Finding", "Making", "Patrolling", "Orbiting")
METRES_A_DEGREE = 111_195
# A little more than the longest in the demo.
FOLLOWING_DISTANCE = 800


class Engine:
    def __init__(self, command: list[str], log: Path) -> None:
        # The demo's own ending would cut the run short.
        command += ["--set", 'trigger."Beach retaken".steps=[{do="signal",name="retaken"}]']
        command += ["--port", "0", "--no-open", "--rewind-memory", "32"]
        with log.open("w") as file:
            self.process = subprocess.Popen(command, stderr=file, stdout=file)
        while "Viewer: " not in log.read_text():
            if self.process.poll() is not None:
                raise SystemExit(log.read_text())
            time.sleep(0.1)
        self.address = log.read_text().split("Viewer: ")[1].split()[0]

    def ask(self, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"{self.address}api/v1/{path}", data, headers)
        with DIRECT.open(request, timeout=30) as answer:
            return json.load(answer)

    def megabytes(self) -> int:
        return (
            int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])) // 1024
        )

    def wait_until(self, seconds: float) -> None:
        last, since = -1.0, time.monotonic()
        while (now := self.ask("objects/Pass")["time"]) < seconds:
            if now > last:
                last, since = now, time.monotonic()
            elif time.monotonic() - since > 30:
                raise SystemExit(f"the clock has stopped at {now} s")
            time.sleep(0.2)

    def reinforce(self, wave: int) -> None:
        """Sends in a wave, and takes away what is left of the one before the last."""
        # With no frame between them, or a member might go with its unit before its own turn.
        self.ask("commands", {"command": "pause"})
        for old in self.ask("objects"):
            if old["name"].startswith(f"Wave {wave - 2} ") and not old["remote"]:
                self.ask("commands", {"command": "remove", "object": old["id"]})
        self.ask("commands", {"command": "resume"})
        for force, (start, goal) in FRONTS.items():
            unit = {"type": f"sim:units.{UNITS[wave % len(UNITS)]}", "force": force, "at": start}
            orders = {"name": f"Wave {wave} {force}", "plan": [{"do": "move-to", "to": goal}]}
            self.ask("commands", {"command": "create", **unit, **orders})


def metres_between(one: Any, other: Any) -> float:
    return math.hypot(one["lat"] - other["lat"], one["lon"] - other["lon"]) * METRES_A_DEGREE


def is_within_reach(follower: Any, target: str, objects: list[Any]) -> bool:
    targets = (each for each in objects if each["name"] == target)
    return any(metres_between(follower, each) < FOLLOWING_DISTANCE for each in targets)


def stuck(before: list[Any], after: list[Any]) -> list[str]:
    """The entities that said both times that they were on their way, and have not moved."""
    earlier = {each["id"]: each for each in before}
    found = []
    for each in after:
        then = earlier.get(each["id"])
        if not then or each["kind"] != "entity" or metres_between(each, then) >= 5:
            continue
        task, task_then = ((it.get("activity") or "").split(",")[0] for it in (each, then))
        if task_then.startswith("Following "):
            # A follower rightly stands while it is near enough, and may only now have gone on.
            target = task_then.removeprefix("Following ")
            was_near, is_near = (is_within_reach(each, target, it) for it in (before, after))
            if was_near and (is_near or task != task_then):
                continue
        if task.startswith(ON_THE_WAY) and task_then.startswith(ON_THE_WAY):
            found.append(f"{each['name']}: {each['activity']}")
    return found


def visit(address: str, seconds: float, reads: bool) -> int:
    """Holds the stream open as a viewer does, or as one that has hung. Returns the frames read."""
    host = address.split("/")[2]
    name, port = host.split(":")
    with socket.create_connection((name, int(port)), timeout=30) as link:
        key = base64.b64encode(os.urandom(16)).decode()
        link.sendall(
            f"GET /api/v1/stream HTTP/1.1\r\nHost: {host}\r\nUpgrade: websocket\r\n"
            f"Connection: Upgrade\r\nSec-WebSocket-Key: {key}\r\n"
            "Sec-WebSocket-Version: 13\r\n\r\n".encode()
        )
        if not reads:
            time.sleep(seconds)
            return 0
        frames, ends, stream = 0, time.monotonic() + seconds, link.makefile("rb")
        while stream.readline().strip():
            pass
        while time.monotonic() < ends:
            kind, length = stream.read(2)
            if length >= 126:
                length = int.from_bytes(stream.read(2 if length == 126 else 8))
            stream.read(length)
            if kind & 15 == 2:
                ack = b'{"type":"ack"}'
                link.sendall(struct.pack("!BBI", 0x81, 0x80 | len(ack), 0) + ack)
                frames += 1
        return frames


def keep_visiting(address: str, seed: int, frames: list[int], is_over: threading.Event) -> None:
    chance = random.Random(seed)
    while not is_over.wait(chance.uniform(0, 3)):
        reads = chance.random() < 0.75
        count = visit(address, chance.uniform(2, 12), reads)
        if reads:
            frames.append(count)


def keep_joining(command: list[str], is_over: threading.Event) -> None:
    """Another simulator, which leaves properly one time and is killed the next."""
    is_polite = True
    while not is_over.is_set():
        peer = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        is_over.wait(25)
        peer.terminate() if is_polite else peer.kill()
        peer.wait()
        is_over.wait(18)
        is_polite = not is_polite


def free_address() -> str:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{probe.getsockname()[1]}"


def soak(engine: Engine, waves: int, period: float) -> list[str]:
    faults, objects = [], engine.ask("objects")
    print("simulated s, real s, objects, remote, MB")
    began = time.monotonic()
    for wave in range(1, waves + 1):
        engine.wait_until(wave * period)
        before, objects = objects, engine.ask("objects")
        faults += [f"at {wave * period:.0f} s, {each}" for each in stuck(before, objects)]
        remote, real = sum(each["remote"] for each in objects), round(time.monotonic() - began)
        print(wave * period, real, len(objects), remote, engine.megabytes(), sep=", ", flush=True)
        engine.reinforce(wave)
    return faults


def soak_live(program: str, folder: Path) -> list[str]:
    ours, theirs, recording = free_address(), free_address(), str(folder / "run.mcap")
    command = [program, "demo", "--record", recording, "--dis-listen", ours, "--dis-send", theirs]
    peer = [program, "run", "sim:scenarios.convoy", "--headless"]
    peer += ["--dis-listen", theirs, "--dis-send", ours]
    engine, is_over = Engine(command, folder / "log"), threading.Event()
    frames: list[int] = []
    threads = [threading.Thread(target=keep_joining, args=(peer, is_over))]
    for seed in range(4):
        arguments = (engine.address, seed, frames, is_over)
        threads.append(threading.Thread(target=keep_visiting, args=arguments))
    try:
        for thread in threads:
            thread.start()
        faults = soak(engine, 10, 60)
        if not all(thread.is_alive() for thread in threads) or 0 in frames:
            faults.append("a viewer was not served")
    finally:
        is_over.set()
        for thread in threads:
            thread.join()
        engine.process.terminate()
    print(f"{len(frames)} viewers read {sum(frames)} frames")
    if engine.process.wait() != 0:
        faults.append((folder / "log").read_text())
    if subprocess.run([program, "replay", recording, "--verify"], check=False).returncode != 0:
        faults.append("the recording does not verify")
    return faults


def soak_day(program: str, folder: Path) -> list[str]:
    command = [program, "demo", "--duration", "25 h", "--speed", "max", "--threads", "1"]
    engine = Engine(command, folder / "log")
    try:
        return soak(engine, 48, 1800)
    finally:
        engine.process.terminate()
        engine.process.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the theatrum program")
    parser.add_argument("soak", choices=["day", "live"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        faults = (soak_day if options.soak == "day" else soak_live)(options.program, Path(folder))
    if faults:
        raise SystemExit("\n".join(faults))
    print("Nothing was stuck.")


if __name__ == "__main__":
    main()
