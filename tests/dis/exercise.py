"""A live engine on loopback, and the other end of its exercise."""

import csv
import json
import os
import re
import select
import socket
import subprocess
import tempfile
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path

THEATRUM = os.environ["THEATRUM_BIN"]
LOOPBACK = "127.0.0.1"
SITE, APPLICATION, EXERCISE = 7, 21, 3
# Only a test that is failing waits this long.
PATIENCE = 60


def bound_socket():
    bound = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    bound.bind((LOOPBACK, 0))
    return bound


def pdus_of(datagram):
    """Cuts a bundle by its headers' lengths, at multiples of 64 bits."""
    while datagram:
        length = int.from_bytes(datagram[8:10])
        assert 12 <= length <= len(datagram), datagram.hex()
        yield datagram[:length]
        datagram = datagram[length + -length % 8 :]


class Exercise(ExitStack):
    """Runs a scenario, and keeps every datagram that the engine sends."""

    def __init__(self, scenario, *options):
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.socket = self.enter_context(bound_socket())
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
        self.datagrams, self.pdus = [], []
        with bound_socket() as free:
            self.address = free.getsockname()
        (self.folder / "config.toml").write_text("format = 1")
        settings = {
            "--config": "config.toml",
            "--cache": "cache",
            "--threads": 1,
            "--port": 0,
            "--tracks": "tracks.csv",
            "--tracks-every": 0.1,
            "--dis-listen": f"{LOOPBACK}:{self.address[1]}",
            "--dis-send": f"{LOOPBACK}:{self.socket.getsockname()[1]}",
            "--dis-app": f"{SITE}:{APPLICATION}",
            "--dis-exercise": EXERCISE,
        }
        command = [Path(THEATRUM).resolve(), "run", Path(__file__).with_name(scenario).resolve()]
        command += ["--no-open", *options, *(f"{key}={value}" for key, value in settings.items())]
        with open(self.folder / "log", "w") as log:
            self.engine = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        self.callback(self.engine.wait)
        self.callback(self.engine.kill)

    def log(self):
        return (self.folder / "log").read_text()

    def send(self, datagram):
        self.socket.sendto(datagram, self.address)

    def receive(self, seconds):
        """Whether a datagram came."""
        if not select.select([self.socket], [], [], seconds)[0]:
            return False
        self.datagrams.append(self.socket.recv(65536))
        self.pdus += pdus_of(self.datagrams[-1])
        return True

    def wait_for(self, is_wanted, since=0):
        """The first PDU that is wanted, from the one numbered `since`."""
        deadline = time.monotonic() + PATIENCE
        while self.engine.poll() is None and time.monotonic() < deadline:
            for pdu in filter(is_wanted, self.pdus[since:]):
                return pdu
            since = len(self.pdus)
            self.receive(0.1)
        raise AssertionError(f"the PDU never came; the engine said:\n{self.log()}")

    def command(self, name, **keys):
        address = re.search(rf"http://{LOOPBACK}:\d+", self.log())[0]
        body = json.dumps({"command": name, **keys}).encode()
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"{address}/api/v1/commands", body, headers)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        direct.open(request, timeout=PATIENCE).close()

    def end(self):
        """Sends SIGTERM, takes in the last datagrams, and returns the rows of the tracks."""
        self.engine.terminate()
        self.engine.wait(PATIENCE)
        while self.receive(0):
            pass
        with open(self.folder / "tracks.csv") as tracks:
            return list(csv.DictReader(tracks))
