"""The commands and their arguments, read from `--help` and without its sentences."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

# A default in words has a space in it.
FACT = re.compile(r"\[(?:default: \S+|(?:possible values|alias(?:es)?): [^\]]+)\]")


def describe(program: Path, *command: str) -> Iterator[str]:
    text = subprocess.check_output([program, *command, "-h"], text=True)
    usage, *sections = text.partition("Usage: ")[2].split("\n\n")
    yield from (line.strip() for line in usage.splitlines())
    subcommands, arguments, flags = [], [], []
    for section in sections:
        for entry in re.split(r"\n {2,6}(?=\S)", section)[1:]:
            name = entry.split("  ")[0].strip()
            line = " ".join([name, *FACT.findall(entry)])
            if section.startswith("Commands:"):
                subcommands.append(name)
            elif section.startswith("Arguments:"):
                arguments.append(line)
            elif name != "-h, --help":
                flags.append(line)
    flags.sort(key=lambda line: line.partition("--")[2])
    yield from (f"  {line}" for line in arguments + flags)
    for name in sorted(set(subcommands) - {"help"}):
        yield from describe(program, *command, name)
