"""Runs the manual's shell commands, each page's in order in one folder, shortened and on loopback."""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import unittest
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from itertools import pairwise
from pathlib import Path

import manual

THEATRUM = os.path.abspath(os.environ["THEATRUM_BIN"])
# Only a test that is failing waits this long.
PATIENCE = 120
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))

NEEDS_AN_RTI = re.compile(r"--hla-adapter|theatrum hla adapter|^rtinode |^THEATRUM_RTI=")
BUILDS = re.compile(r"(cargo (install|build|.*--manifest-path)|pip install|scripts/test)\b")
# The test makes the tiles that these would download or convert.
GETS_TERRAIN = re.compile(r"curl -fO '?https://|tile=|gdalwarp ")
SERVES_THE_VIEWER = (None, "demo", "run", "edit", "view", "replay")
PLACEHOLDERS = {"WORKLOAD": "patrol", "N": "2", "SECONDS": "1"}


def shorter_time(written, seconds):
    """Keeps the unit, so that it is still read."""
    return re.sub(r"[\d.]+", f"{seconds / 60 if 'min' in written else seconds:.4g}", written)


@cache
def help_of(*command):
    asked = [THEATRUM, *command, "--help"]
    return subprocess.run(asked, check=False, capture_output=True, text=True).stdout


def unknown_to_help(arguments):
    """For a command that is not run: its flags and subcommands that the program does not have."""
    command = []
    for word in arguments:
        if "Commands:" not in help_of(*command) or not re.fullmatch(r"[a-z]+", word):
            break
        command.append(word)
    if not (text := help_of(*command)):
        return command
    flags = (word.partition("=")[0] for word in arguments if word.startswith("-"))
    return [flag for flag in flags if not re.search(rf" {re.escape(flag)}[ ,\n]", text)]


class Viewer:
    """A command that serves the viewer until it is stopped."""

    def __init__(self, reader, arguments):
        self.log = reader.folder.parent / f"{reader.count}.log"
        with self.log.open("w") as log:
            command = [THEATRUM, *arguments, "--no-open", "--port", "0"]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, **reader.place)
        reader.enter_context(self.process)
        reader.callback(self.process.kill)
        self.address = self.wait_for(lambda: re.search(r"Viewer: http://(.*)/", self.said()))[1]
        self.has_run = bool(arguments) and arguments[0] in SERVES_THE_VIEWER
        screen = "simulation" if self.has_run else "menu"
        self.wait_for(lambda: self.ask("screen")["screen"] == screen)

    def said(self):
        return self.log.read_text()

    def wait_for(self, look):
        deadline = time.monotonic() + PATIENCE
        while not (found := look()):
            assert self.process.poll() is None and time.monotonic() < deadline, self.said()
            time.sleep(0.02)
        return found

    def ask(self, route, **command):
        body = json.dumps(command).encode() if command else None
        try:
            with DIRECT.open(f"http://{self.address}/api/v1/{route}", body, PATIENCE) as answer:
                return json.load(answer)
        except urllib.error.HTTPError as refusal:
            raise AssertionError(refusal.read().decode()) from None

    def play(self):
        """Runs for a simulated second, or to the end of what is replayed."""
        if not self.has_run:
            return
        start = self.ask("timeline")
        end = min(start["time"] + 1, start["end"]) if start["is_replay"] else start["time"] + 1
        self.ask("commands", command="speed", factor=5)
        self.ask("commands", command="resume")
        self.wait_for(lambda: self.ask("timeline")["time"] >= end)

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(PATIENCE) == 0, self.said()


class Reader(ExitStack):
    """Goes through one page."""

    def __init__(self, givens):
        super().__init__()
        home = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.folder = shutil.copytree(givens, home / "work")
        own = {name: str(home) for name in ("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")}
        self.place = {"cwd": self.folder, "env": os.environ | own}
        self.ports = {}
        self.waiting_for_peers = []
        self.count = 0

    def read(self, page):
        for paragraph, language, text in manual.blocks(page):
            if language not in manual.SHELLS:
                manual.follow(paragraph, text, self.folder)
                continue
            for words in manual.commands(text):
                try:
                    self.type(words)
                except Exception as error:
                    raise AssertionError(f"{page.name}: {shlex.join(words)}\n{error}") from error
        assert not self.waiting_for_peers, f"{page.name}: an engine's peers never start"

    def type(self, words):
        line = shlex.join(words)
        if words[:4] == ["cargo", "run", "--release", "--"]:
            words = ["theatrum", *words[4:]]
        if NEEDS_AN_RTI.search(line):
            unknown = words[0] == "theatrum" and unknown_to_help(words[1:])
            assert not unknown, f"there is no {unknown}"
        elif words[0] == "theatrum":
            self.theatrum(self.shortened(words[1:]))
        elif words[0] == "curl" and line.count("://") == line.count("http://127.0.0.1:8470/") == 1:
            viewer = Viewer(self, ["edit", "mine/scenarios/drive.toml"])
            words = [word.replace("127.0.0.1:8470", viewer.address) for word in words]
            self.finish([*words, "--fail-with-body", "--silent", "--noproxy", "*"])
            viewer.stop()
        else:
            assert BUILDS.match(line) or GETS_TERRAIN.match(line), f"teach {__file__} to run it"

    def on_loopback(self, address):
        """The same port of the page's becomes the same free one."""
        port = address.rpartition(":")[2]
        if port not in self.ports:
            with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as free:
                free.bind(("127.0.0.1", 0))
                self.ports[port] = free.getsockname()[1]
        return f"127.0.0.1:{self.ports[port]}"

    def shortened(self, arguments):
        words = [PLACEHOLDERS.get(word.strip("[]"), word.strip("[]")) for word in arguments]
        words = [
            it for word in words for it in (word.split("=", 1) if word[:2] == "--" else [word])
        ]
        subcommand = words[0] if words else None
        if subcommand == "view" and "--dis-listen" not in words:
            words += ["--dis-listen", "3000"]
        for flag, value, needed_by in [
            ("--duration", "1", ("batch", "bench")),
            ("--entities", "2", ("bench",)),
        ]:
            if subcommand in needed_by and flag not in words:
                words += [flag, value]
        if "--duration" in words and "--headless" not in words and subcommand in SERVES_THE_VIEWER:
            words.append("--headless")
        changes = {
            "--duration": lambda written: shorter_time(written, 1),
            "--at": lambda it: it if subcommand == "terrain" else shorter_time(it, 0.5),
            "--save-every": lambda written: shorter_time(written, 0.5),
            "--seeds": lambda _: "1-2",
            "--entities": lambda _: "100",
            "--dis-listen": self.on_loopback,
            "--dis-send": self.on_loopback,
            "--bind": lambda _: "127.0.0.1",
        }
        words = [changes.get(flag, str)(word) for flag, word in pairwise(["", *words])]
        elsewhere = r"\b(?!127\.0\.0\.1\b)\d+(\.\d+){3}\b|://|--scheduler|\bdis\."
        assert not re.search(elsewhere, " ".join(words)), "it cannot be kept on loopback"
        return words

    def theatrum(self, arguments):
        subcommand = arguments[0] if arguments and arguments[0][0] != "-" else None
        has_no_viewer = {"--headless", "--verify", "--help", "--version"} & set(arguments)
        if has_no_viewer or subcommand not in SERVES_THE_VIEWER:
            self.finish([THEATRUM, *arguments])
        else:
            self.waiting_for_peers.append(Viewer(self, arguments))
            peers = int(arguments[arguments.index("--peers") + 1]) if "--peers" in arguments else 0
            if len(self.waiting_for_peers) > peers:
                for step in (Viewer.play, Viewer.stop):
                    for viewer in self.waiting_for_peers:
                        step(viewer)
                self.waiting_for_peers = []
        self.count += 1

    def finish(self, command):
        done = subprocess.run(
            command, check=False, capture_output=True, text=True, timeout=PATIENCE, **self.place
        )
        assert done.returncode == 0, done.stdout + done.stderr


class Commands(unittest.TestCase):
    def test_each_in_a_block_works(self):
        givens = Path(self.enterContext(tempfile.TemporaryDirectory()))
        manual.write_givens(givens)

        def read(page):
            with Reader(givens) as reader:
                reader.read(page)
                return reader.count

        with ThreadPoolExecutor(2) as pool:
            readings = {page.name: pool.submit(read, page) for page in manual.PAGES}
        for name, reading in readings.items():
            with self.subTest(name):
                count = reading.result()
                if name in ("README.md", "tutorial.md"):
                    self.assertGreater(count, 5, "its commands were not found")

    def test_each_in_a_sentence_has_a_real_subcommand_and_flags(self):
        spans = [
            (page.name, span)
            for page in manual.PAGES
            for span in re.findall(r"`theatrum ([^`]+)`", page.read_text())
        ]
        self.assertGreater(len(spans), 20)
        wrong = [
            (name, span)
            for name, span in spans
            if unknown_to_help([word.strip("[]") for word in span.split()])
        ]
        self.assertEqual(wrong, [])


if __name__ == "__main__":
    unittest.main()
