"""Reads a recording with the mcap and msgpack libraries, as docs/recording.md describes it."""

import csv
import json
import os
import subprocess
import tempfile
import unittest
from collections import Counter, defaultdict
from pathlib import Path

import msgpack
import zstandard
from mcap.reader import NonSeekingReader, make_reader

THEATRUM = os.environ["THEATRUM_BIN"]
DEMO = Path(__file__).parents[2] / "crates/data/sim/scenarios/demo.toml"
UNITS = {"lat": 1e8, "lon": 1e8, "alt": 1e3, "heading": 1e3, "pitch": 1e3, "roll": 1e3}


def unpacked(piece):
    return msgpack.unpackb(zstandard.decompress(piece), strict_map_key=False)


def varints(column):
    bits = shift = 0
    for byte in column:
        bits, shift = bits | (byte & 0x7F) << shift, shift + 7
        if byte < 0x80:
            yield bits >> 1 ^ -(bits & 1)
            bits = shift = 0


class Recording(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (cls.folder / "config.toml").write_text("format = 1\n")
        flags = "--headless --duration 70 --set rate=10 --config config.toml --record run.mcap"
        outputs = "--tracks tracks.csv --summary summary.json"
        command = [THEATRUM, "demo", *flags.split(), *outputs.split()]
        subprocess.run(command, cwd=cls.folder, check=True, capture_output=True)
        cls.summary = json.loads((cls.folder / "summary.json").read_text())
        cls.file = cls.enterClassContext((cls.folder / "run.mcap").open("rb"))
        cls.reader = make_reader(cls.file, validate_crcs=True)

    def messages(self, name):
        for _, channel, message in self.reader.iter_messages(topics=[f"/theatrum/{name}"]):
            read = {"json": json.loads, "msgpack": msgpack.unpackb}[channel.message_encoding]
            yield message.log_time / 1e9, read(message.data)

    def test_the_index_and_a_plain_read_agree_and_all_checksums_hold(self):
        with (self.folder / "run.mcap").open("rb") as file:
            stream = NonSeekingReader(file, validate_crcs=True).iter_messages(log_time_order=False)
            counts = Counter(channel.id for _, channel, _ in stream)
        statistics = self.reader.get_summary().statistics
        self.assertEqual(counts, Counter(statistics.channel_message_counts))
        self.assertEqual(statistics.message_end_time, 70e9)
        self.assertEqual([time for time, _ in self.messages("keyframes")], [0, 60])

    def test_it_holds_the_scenario_the_configuration_and_the_hash(self):
        files = {file.name: file.data.decode() for file in self.reader.iter_attachments()}
        self.assertEqual(files, {"scenario.toml": DEMO.read_text(), "config.toml": "format = 1\n"})
        (notes,) = self.reader.iter_metadata()
        self.assertEqual(notes.metadata, {"set": "rate=10", "sample_period": "0.2"})
        ((_, setup),) = self.messages("setup")
        self.assertEqual((setup["name"], setup["rate"]), (self.summary["scenario"], 10))
        *_, (time, check) = self.messages("checks")
        self.assertEqual((time, f"{check['hash']:016x}"), (70, self.summary["state_hash"]))

    def test_its_events_are_those_of_the_run(self):
        batches = (batch for _, batch in self.messages("events"))
        kinds = Counter(batch["kinds"][row[0]] for batch in batches for row in batch["rows"])
        self.assertEqual(kinds, self.summary["events"])

    def test_its_samples_add_up_to_the_tracks(self):
        (_, keyframe), _ = self.messages("keyframes")
        identities = (one[0] for page in keyframe["pages"] for one in unpacked(page)["objects"])
        names = {tuple(identity["object"]["handle"]): identity["name"] for identity in identities}
        sums, poses = defaultdict(lambda: [0] * 9), {}
        for _, sample in self.messages("samples"):
            moved, serial = sample["poses"], 0
            if moved["is_fresh"]:
                sums.clear()
            for step, child, *row in zip(
                moved["serials"], moved["children"], *map(varints, moved["columns"]), strict=True
            ):
                serial += step
                key = (serial, child)
                sums[key] = poses[names.get(key)] = [
                    a + b for a, b in zip(sums[key], row, strict=True)
                ]
        with (self.folder / "tracks.csv").open() as file:
            rows = [row for row in csv.DictReader(file) if row["time"] == "70"]
        rows = [row for row in rows if row["name"] in poses]
        self.assertGreater(len(rows), 100)
        for row in rows:
            expected = [round(float(row[key]) * unit) for key, unit in UNITS.items()]
            self.assertEqual(poses[row["name"]][:6], expected, row["name"])


if __name__ == "__main__":
    unittest.main()
