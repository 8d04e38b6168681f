#!/usr/bin/env python3
"""Derive the geoid that theatrum-geo embeds from PROJ's 15-minute EGM96 grid.

EGM96 is the work of the National Geospatial-Intelligence Agency (then NIMA) and NASA's Goddard
Space Flight Center, and is in the public domain. Debian's proj-data package carries the grid.

The output has a post every 30 minutes: 361 rows from the south pole northwards, each of 721
little-endian 16-bit heights in centimetres from 180 W to 180 E. The last column repeats the first,
so that a look-up never has to wrap.
"""

import argparse
import math
import struct
import sys
from pathlib import Path

SOURCE = Path("/usr/share/proj/egm96_15.gtx")
OUTPUT = Path(__file__).resolve().parent.parent / "crates/geo/data/egm96-30min.bin"

ROWS = 721
COLUMNS = 1440
HEADER = struct.pack(">4d2i", -90.0, -180.0, 0.25, 0.25, ROWS, COLUMNS)
ROW = struct.Struct(f">{COLUMNS}f")


def read_source(path: Path) -> list[list[float]]:
    """Return the grid in metres, south row first, with the first column repeated at the end."""
    try:
        content = path.read_bytes()
    except OSError as error:
        sys.exit(f"cannot read {path}: {error.strerror}\nInstall proj-data, or give --source.")
    if not content.startswith(HEADER) or len(content) != len(HEADER) + ROWS * ROW.size:
        sys.exit(f"{path} is not a whole-Earth GTX grid with a post every 15 minutes")
    return [[*row, row[0]] for row in ROW.iter_unpack(content[len(HEADER) :])]


def thin(fine: list[list[float]]) -> list[list[int]]:
    """Keep every second post of every second row, in centimetres."""
    return [[round(metres * 100) for metres in row[::2]] for row in fine[::2]]


def describe_error(fine: list[list[float]], coarse: list[list[int]]) -> str:
    """Compare bilinear look-ups in the coarse grid with every post of the fine one."""
    area = squares = area_past_a_metre = 0.0
    worst = (0.0, 0.0, 0.0)
    for y, row in enumerate(fine):
        lat = y / 4 - 90
        weight = math.cos(math.radians(lat))
        south, north = coarse[y // 2], coarse[(y + 1) // 2]
        for x, metres in enumerate(row[:-1]):
            west, east = x // 2, (x + 1) // 2
            error = abs((south[west] + south[east] + north[west] + north[east]) / 400 - metres)
            area += weight
            squares += weight * error * error
            area_past_a_metre += weight * (error > 1)
            worst = max(worst, (error, lat, x / 4 - 180))
    return (
        f"RMS error {math.sqrt(squares / area):.3f} m; "
        f"over 1 m on {area_past_a_metre / area:.3%} of the Earth; "
        f"worst {worst[0]:.2f} m at {worst[1]}, {worst[2]}"
    )


def main() -> None:
    """Write the grid and report how far it is from its source."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path, default=SOURCE)
    parser.add_argument("--output", type=Path, default=OUTPUT)
    arguments = parser.parse_args()

    fine = read_source(arguments.source)
    coarse = thin(fine)
    arguments.output.write_bytes(b"".join(struct.pack(f"<{len(row)}h", *row) for row in coarse))
    print(describe_error(fine, coarse))


if __name__ == "__main__":
    main()
