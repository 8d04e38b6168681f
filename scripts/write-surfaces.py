#!/usr/bin/env python3
"""Write the snapshots of the public surfaces in api/, after building what they are read from."""

import argparse
import difflib
import json
import os
import subprocess
import sys
from pathlib import Path

from surfaces import command_line, openapi, python, rust, sockets

ROOT = Path(__file__).resolve().parents[1]
RENEW = "scripts/write-surfaces.py"


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, text=True)


def document(target: Path) -> None:
    os.environ["RUSTDOCFLAGS"] = "-D warnings"
    command = ("doc", "--workspace", "--no-deps", "--lib")
    cargo(*command)
    # Its pages link only to crates that were documented before it, and cargo keeps no such order.
    (target / "doc/theatrum/index.html").unlink()
    cargo(*command)


def snapshots(target: Path) -> dict[str, str]:
    program = target / "debug/theatrum"
    surfaces = {
        "rust": rust.describe(target / "doc/theatrum"),
        "python": python.describe(ROOT / "python/theatrum"),
        "http": [*openapi.describe(program), *sockets.describe(program)],
        "command-line": command_line.describe(program),
    }
    heading = f"# Written by {RENEW}. CONTRIBUTING.md says what may change."
    return {f"api/{name}.txt": "\n".join([heading, *lines, ""]) for name, lines in surfaces.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--check",
        action="store_true",
        help="builds only the Rust documentation, and fails if what is built differs from them",
    )
    is_check = parser.parse_args().check
    # As scripts/test builds, so that neither makes the other start again.
    os.environ.update(PYO3_NO_PYTHON="1", PYO3_BUILD_EXTENSION_MODULE="1")
    if not is_check:
        cargo("build", "--workspace", "--lib", "--bins", "--tests", "--examples")
    about = json.loads(cargo("metadata", "--no-deps", "--format-version", "1"))
    target, changed = Path(about["target_directory"]), []
    document(target)
    for name, new in snapshots(target).items():
        file = ROOT / name
        if not is_check:
            file.write_text(new)
        elif (old := file.read_text()) != new:
            changed.append(name)
            lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
            sys.stdout.writelines(difflib.unified_diff(*lines, name, "as built"))
    if changed:
        sys.exit(
            f"error: the public surface no longer matches {' and '.join(changed)}.\n"
            "A line that is gone or changed may break users' programs, and a new one is a promise.\n"
            f"If you mean it, run {RENEW} and commit what it writes."
        )


if __name__ == "__main__":
    main()
