"""The messages of the state stream and the seat, as they pass in a run of sockets.toml.

No schema describes them, so the run is stepped a frame at a time, which gives the same messages
on any machine. A key that this scenario does not bring out is not in the snapshot.
"""

import json
import shutil
import struct
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from .server import Server, Table, WebSocket, serving

SCENARIO = Path(__file__).with_suffix(".toml")
# Enough for a shot and its detonation.
FRAMES = 40
# Keys whose values are part of the format.
LITERAL = ("format", "kind")

# As docs/http.md has them. The snapshot holds what is read by these, so it changes with the layout.
HEADER = {
    "format": "B",
    "state": "B",
    "zero": "H",
    "records": "I",
    "time": "d",
    "frame": "d",
    "speed asked for": "f",
    "speed achieved": "f",
}
RECORD = {
    "key": "I",
    "latitude": "i",
    "longitude": "i",
    "altitude": "f",
    "heading": "H",
    "pitch": "h",
    "roll": "h",
    "damage": "B",
    "embarked": "B",
    "speed": "f",
    "fine latitude": "b",
    "fine longitude": "b",
    "fine altitude": "h",
}
SIZE = 32


def shape(value: Any) -> str:
    if isinstance(value, list):
        items = [shape(item) for item in value]
        # Numbers in a row are a place or a vector, and unlike items a tuple, so their count matters.
        is_list = len(set(items)) == 1 and items[0] != "number"
        return f"[{items[0]}, ...]" if is_list else f"[{', '.join(items)}]"
    names = {bool: "boolean", int: "number", float: "number", str: "string", dict: "object"}
    return names.get(type(value), "null")


def fields(table: Table, path: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from fields(value, f"{path}{key}.")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            for item in value:
                yield from fields(item, f"{path}{key}[].")
        else:
            yield path + key, json.dumps(value) if key in LITERAL else shape(value)


def listed(heading: str, messages: list[Table]) -> Iterator[str]:
    found: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for message in messages:
        for path, kind in fields(message):
            found[message["type"]][path].add(kind)
    for name, paths in sorted(found.items()):
        yield f"{heading} {name}"
        for path, kinds in sorted(paths.items()):
            if path != "type":
                yield f"  {path}: {' | '.join(sorted(kinds - {'[]'} or kinds))}"


def unpacked(layout: dict[str, str], data: bytes) -> Table:
    return dict(zip(layout, struct.unpack("<" + "".join(layout.values()), data), strict=True))


def laid_out(heading: str, layout: dict[str, str], values: Table) -> Iterator[str]:
    yield heading
    offset = 0
    for name, code in layout.items():
        size = struct.calcsize(f"<{code}")
        sort = "f" if code in "fd" else "u" if code.isupper() else "i"
        yield f"  {offset} {sort}{8 * size} {name}: {values[name]}"
        offset += size


class Client(WebSocket):
    def __init__(self, server: Server, route: str) -> None:
        super().__init__(server, route)
        self.route = route
        self.obeyed: list[Table] = []

    def read(self) -> Table | bytes:
        message = super().read()
        if isinstance(message, bytes):
            self.send({"type": "ack"})
        return message

    @contextmanager
    def expecting(self, what: str) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, LookupError, StopIteration, struct.error) as error:
            sys.exit(
                f"error: /api/v1/{self.route} did not {what} ({error!r}).\n"
                f"A changed message may break users' programs. If you mean it, change {__file__}."
            )

    @contextmanager
    def obeying(self, message: Table) -> Iterator[None]:
        """Unknown messages are ignored, so the block must wait for this one's effect."""
        with self.expecting(f"obey {json.dumps(message)}"):
            self.send(message)
            yield
        self.obeyed.append(message)

    def text(self, name: str, is_wanted: Callable[[Table], bool] = lambda _: True) -> None:
        while isinstance(it := self.read(), bytes) or it["type"] != name or not is_wanted(it):
            pass

    def frame(self, number: int) -> tuple[Table, dict[int, Table]]:
        """Its header, and its records by key."""
        while True:
            if isinstance(data := self.read(), bytes):
                header = unpacked(HEADER, data[:SIZE])
                starts = range(SIZE, len(data), SIZE)
                records = [unpacked(RECORD, data[at : at + SIZE]) for at in starts]
                if header["records"] != len(records) or header["frame"] > number:
                    raise ValueError(f"{header} is not the header of frame {number}")
                if header["frame"] == number:
                    return header, {record["key"]: record for record in records}

    def describe(self) -> Iterator[str]:
        yield from listed(f"WebSocket /api/v1/{self.route} obeys", self.obeyed)
        yield from listed(f"WebSocket /api/v1/{self.route} sends", self.texts)


def stream(server: Server, client: Client) -> Iterator[str]:
    def step() -> tuple[Table, dict[int, Table]]:
        return client.frame(server.command("step")["frame"] + 1)

    with client.expecting("describe and place the objects"):
        _, first = client.frame(0)
        added = (text["objects"] for text in client.texts if text["type"] == "added")
        keys = {it["name"]: it["key"] for objects in added for it in objects}
        samples = {name: first[keys[name]] | {"key": "as added"} for name in ("Probe", "Rider")}
    server.command("speed", factor=2.5)
    server.command("remove", object="Spare")
    # The server stops after two frames that are not acknowledged.
    with client.obeying({"type": "ack"}):
        header = [step()[0] for _ in range(3)][-1] | {"records": "as many as follow"}
    # The lists of `workings` and the trait `contacts` are in the snapshot only if this is obeyed.
    wants = dict.fromkeys(("contacts", "joints", "touches", "rays"), True)
    with client.obeying({"type": "want", **wants}):
        client.text("workings")
        for _ in range(FRAMES):
            step()
    described = len(client.texts)
    with client.obeying({"type": "view", "bounds": {"south": 1, "west": 2, "north": 3, "east": 4}}):
        if all(keys["Pilot"] in step()[1] for _ in range(FRAMES)):
            raise ValueError("an aircraft outside it is in every frame")
    # How many steps that took depends on the machine.
    del client.texts[described:]
    yield from client.describe()
    yield from laid_out("WebSocket /api/v1/stream frame header, paused at frame 3", HEADER, header)
    for name, values in samples.items():
        yield from laid_out(f"WebSocket /api/v1/stream frame record of {name}", RECORD, values)


def seat(server: Server, client: Client) -> Iterator[str]:
    take = {"type": "take", "object": "Pilot"}

    def settle() -> None:
        """Messages are heard in order, so a refusal shows that those before it have been."""
        client.send({})
        client.text("refused")

    with client.obeying(take):
        client.text("state", lambda state: state["is_held"])
    with client.obeying({"type": "controls", "controls": {"pitch": 0.25}}):
        settle()
        server.command("step")
        client.text("state", lambda state: state["dashboard"]["controls"]["pitch"] == 0.25)
    with client.obeying({"type": "hand-back"}):
        client.text("state", lambda state: not state["is_held"])
    # Any message keeps the seat, so this one need only do no harm.
    with client.obeying({"type": "alive"}):
        client.send(take)
        client.text("state", lambda state: state["is_held"])
    with client.obeying({"type": "leave"}):
        settle()
        # This is refused while a seat holds the vehicle.
        server.command("control", object="Pilot")
    yield from client.describe()


def describe(program: Path) -> Iterator[str]:
    with serving(program) as server:
        shutil.copy(SCENARIO, server.folder)
        server.command("load", file=SCENARIO.name, paused=True)
        for route, converse in (("stream", stream), ("seat", seat)):
            with closing(Client(server, route)) as client:
                yield from converse(server, client)
