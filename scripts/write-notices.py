#!/usr/bin/env python3
"""Write the lists of libraries at the end of THIRD-PARTY.md, from the two lock files."""

import argparse
import json
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]
NOTICES = ROOT / "THIRD-PARTY.md"
FIRST_HEADING = "## JavaScript libraries"


def crates() -> Iterator[tuple[str, str]]:
    """Those that are linked in on any platform, each with its licence."""
    command = ["cargo", "tree", "--locked", "--workspace", "--target", "all", "--no-dedupe"]
    command += ["--edges", "normal,no-proc-macro", "--prefix", "none", "--format", "{p}|{l}"]
    for line in subprocess.check_output(command, cwd=ROOT, text=True).split("\n"):
        if line and not line.startswith("theatrum"):
            yield line.split()[0], line.rpartition("|")[2]


def packages() -> Iterator[tuple[str, str]]:
    """Those that are bundled, which the bundler itself is not."""
    lock = json.loads((ROOT / "crates/viewer/web/package-lock.json").read_text())
    for path, package in lock["packages"].items():
        if path and not package.get("dev") and "esbuild" not in path:
            yield path.rpartition("node_modules/")[2], package["license"]


def tidied(licence: str) -> str:
    if "(" in licence:
        return licence
    return " OR ".join(sorted(re.split(r"\s*/\s*| OR ", licence)))


def listed(libraries: Iterable[tuple[str, str]]) -> str:
    names: dict[str, set[str]] = {}
    for name, licence in libraries:
        names.setdefault(tidied(licence), set()).add(name)
    items = (f"- **{licence}:** {', '.join(sorted(names[licence]))}" for licence in sorted(names))
    wrapper = textwrap.TextWrapper(120, subsequent_indent="  ", break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, items))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fails if they are out of date")
    old = NOTICES.read_text()
    new = old.partition(FIRST_HEADING)[0]
    new += f"{FIRST_HEADING}\n\n{listed(packages())}\n\n## Rust crates\n\n{listed(crates())}\n"
    if not parser.parse_args().check:
        NOTICES.write_text(new)
    elif new != old:
        sys.exit(f"{NOTICES.name} is out of date; run scripts/write-notices.py")


if __name__ == "__main__":
    main()
