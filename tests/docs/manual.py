"""The manual's shell commands, and the files that its readers are told to write or taken to have."""

import gzip
import math
import re
import shlex
import shutil
import struct
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SHELLS = ("", "sh", "bash", "shell", "console")

DEPOT = """\
format = 1
waypoint = [{ name = "Depot", at = { east = 100, north = 0 } }]
entity = [{ name = "Truck 1", type = "sim:vehicles.ground.truck", at = { east = 0, north = 0 } }]
"""


def blocks(page):
    """Each fenced block, as the paragraph before it, its language and its text."""
    pieces = re.split(r"^ *```(.*)\n", page.read_text(), flags=re.MULTILINE)
    for prose, language, text in zip(pieces[::4], pieces[1::4], pieces[2::4], strict=False):
        yield prose.strip().rpartition("\n\n")[2], language, text


def commands(script):
    """Each as its words. One goes on past its line after a backslash, or within quotes."""
    pending = ""
    for line in script.replace("\\\n", "").splitlines(keepends=True):
        try:
            words = shlex.split(pending + line, comments=True)
        except ValueError:
            pending += line
            continue
        pending = ""
        if words:
            yield words
    assert not pending, f"a quote is not closed in {pending}"


def saved_as(paragraph):
    found = re.search(r"[Ss]ave [\w ]+ as `([\w.]+)`", paragraph)
    return found and found[1]


def follow(paragraph, text, folder):
    """Does what a paragraph asks to be done with a block, if anything."""
    if name := saved_as(paragraph):
        (folder / name).write_text(text)
    elif found := re.search(r"[Aa]dd this \w+ under `(.+)`", paragraph):
        file = max(folder.glob("*.toml"), key=lambda file: file.stat().st_mtime_ns)
        before, line, after = file.read_text().partition(found[1] + "\n")
        assert line, f"{file.name} has no line {found[1]}"
        file.write_text(before + line + text + after)


def capture():
    """A pcap file of raw IP, in which one tank reports three times."""
    pdu = struct.pack(">4BIH2x3H2B", 7, 1, 1, 1, 0, 144, 1, 2, 3, 1, 0)
    pdu += struct.pack(">2BH4B20x3d", 1, 1, 225, 1, 1, 3, 0, 6378137, 0, 0)
    pdu += struct.pack(">3f", 0, -math.pi / 2, 0)
    udp = struct.pack(">4H", 3000, 3000, 152, 0) + pdu.ljust(144, b"\0")
    packet = struct.pack(">2B3H2BH2I", 0x45, 0, 172, 0, 0, 64, 17, 0, 0x7F000001, 0x7F000001) + udp
    records = (struct.pack("<4I", second, 0, 172, 172) + packet for second in range(3))
    return struct.pack("<I2H4I", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 101) + b"".join(records)


def write_givens(folder):
    """What a reader downloads or has already, and what other pages have had them save."""
    for page in PAGES:
        for paragraph, _, text in blocks(page):
            if name := saved_as(paragraph):
                (folder / name).write_text(text)
    tile = struct.pack(">h", 120) * 1201**2
    (folder / "N43E007.hgt").write_bytes(tile)
    (folder / "N43E007.hgt.gz").write_bytes(gzip.compress(tile))
    for name, inner, content in [
        ("N43E007.hgt.zip", "N43E007.hgt", tile),
        ("N44W072.hgt.zip", "N44W072.hgt", tile),
        ("route.kmz", "doc.kml", (folder / "road.kml").read_bytes()),
    ]:
        with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(inner, content)
    (folder / "exercise.pcap").write_bytes(capture())
    shutil.copy(
        ROOT / "crates/theatrum/tests/stored/date-line.zip.acmi", folder / "flight.zip.acmi"
    )
    (folder / "mine/scenarios").mkdir(parents=True)
    (folder / "mine/scenarios/drive.toml").write_text(DEPOT)
