"""The program as a server on loopback, with folders of its own, and a client for its WebSockets."""

import json
import os
import socket
import struct
import subprocess
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

Table = dict[str, Any]

# Seconds. Only a check that is failing waits this long.
PATIENCE = 30
TEXT, BINARY = 0x81, 0x82


@dataclass
class Server:
    url: str
    folder: Path

    def ask(self, route: str, body: Table | None = None) -> Table:
        data = None if body is None else json.dumps(body).encode()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{self.url}api/v1/{route}", data, PATIENCE) as response:
            answer: Table = json.load(response)
        return answer

    def command(self, command: str, **keys: Any) -> Table:
        return self.ask("commands", {"command": command, **keys})


@contextmanager
def serving(program: Path) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(program), "--no-open", "--bind", "127.0.0.1", "--port", "0"]
        environment = os.environ | {"HOME": folder, "XDG_CONFIG_HOME": folder}
        with subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                lines = process.stderr or ()
                url = next(line.split()[1] for line in lines if line.startswith("Viewer: "))
                yield Server(url, Path(folder))
            finally:
                process.terminate()


class WebSocket:
    """As much of RFC 6455 as this server uses. It keeps the text messages that it has read."""

    def __init__(self, server: Server, route: str) -> None:
        address = urlsplit(server.url)
        with socket.create_connection((address.hostname, address.port or 80), PATIENCE) as link:
            self.file = link.makefile("rwb")
        self.texts: list[Table] = []
        self.file.write(
            f"GET /api/v1/{route} HTTP/1.1\r\nHost: {address.netloc}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )
        self.file.flush()
        while self.file.readline().strip():
            pass

    def close(self) -> None:
        self.file.close()

    def send(self, message: Table) -> None:
        text = json.dumps(message).encode()
        assert len(text) < 126, "a longer message needs a longer header"
        # A mask of zeros leaves the text as it is.
        self.file.write(struct.pack("!BBI", TEXT, 0x80 | len(text), 0) + text)
        self.file.flush()

    def read(self) -> Table | bytes:
        sort, length = self.file.read(2)
        if length >= 126:
            length = int.from_bytes(self.file.read(2 if length == 126 else 8))
        body = self.file.read(length)
        if sort == BINARY:
            return body
        self.texts.append(json.loads(body))
        return self.texts[-1]
