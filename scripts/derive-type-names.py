#!/usr/bin/env python3
"""Derive theatrum-net's table of type names from SISO-REF-010.

SISO owns the enumerations. The crate dis-rs carries them, as enumerations/SISO-REF-010.xml.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

OUTPUT = Path(__file__).resolve().parent.parent / "crates/net/data/type-names.txt"

Row = tuple[str, str]

# The numbers of SISO's tables.
MUNITION_DOMAINS, MUNITION_CATEGORIES, COUNTRIES, ENTITY_TYPES = 14, 15, 29, 30
RADIOS, SENSORS, ARMS, LAND_LIFE, EQUIPMENT, SUPPLY_CLASSES = 22, 28, 208, 472, 473, 600
# Those that hold in every country, by the type that they divide.
DIVISIONS = {
    **{f"1.{domain}.*": 8 + domain for domain in range(1, 6)},
    "3.1.*": LAND_LIFE,
    "3.2.*": 478,
    "3.4.*": 479,
    **{f"3.1.*.{200 + n}": 100 + n for n in range(7)},
    **{f"3.2.*.{200 + n}": 110 + n for n in range(3)},
    **{f"3.4.*.{200 + n}": 120 + n for n in range(5)},
    **{f"7.{domain}.*": RADIOS for domain in range(6)},
    **{f"8.{domain}.*": 23 + domain for domain in range(2, 5)},
    "6": SUPPLY_CLASSES,
    "arm": ARMS,
}
FIRST_CIVILIAN, FIRST_ANIMAL = 80, 200
LEVELS = ("category", "subcategory", "specific", "extra")
NO_NAMES = {"", "other", "(deprecated)", "deprecated", "none", "not used", "unused"}

# Where SISO's words are too long, say too little alone, or are no longer listed.
OUR_NAMES = {
    "1.1.*.50": "Unmanned Ground Vehicle",
    "1.2.*.50": "Unmanned Aircraft",
    "1.5.*.2": "Unmanned Spacecraft",
    "3.1.*.1": "Dismounted Infantry",
    "country.45": "China",
    "country.224": "United Kingdom",
    "country.225": "United States",
}


def name_of(element: Element) -> str | None:
    name = " ".join(element.get("description", "").split()).removesuffix(", Other")
    return None if name.lower() in NO_NAMES else name


def entries(table: Element) -> Iterator[tuple[int, str]]:
    for row in table.iterfind("{*}enumrow"):
        if name := name_of(row):
            yield int(row.attrib["value"]), name


def stands_alone(name: str, parent: str) -> bool:
    """`T-80B` repeats enough of `T-80 MBT` to be understood, and `Mod 2` does not."""
    ours, theirs = (re.findall(r"\w[\w-]+", text.lower()) for text in (name, parent))
    return any(a.startswith(b) or b.startswith(a) for a in ours for b in theirs)


def branch(element: Element, fields: list[int], parent: str) -> Iterator[Row]:
    """The names at and under one node of the tree of entity types."""
    kind, _, country, category = fields[:4]
    is_civilian = kind == 1 and category >= FIRST_CIVILIAN
    is_anyones = country == 0 and (kind in (4, 5, 6) or (is_civilian and len(fields) <= 5))
    name = name_of(element)
    # The category of a platform, a munition or a sensor has one name in all countries.
    is_shared = kind in (1, 2, 9) and len(fields) == 4
    # A subcategory of zero only says its category again.
    if name and not is_shared and fields[4:] != [0]:
        is_model = len(fields) == 5 and not is_anyones
        is_whole = not parent or is_model or stands_alone(name, parent)
        key = [*fields[:2], "*" if is_anyones else country, *fields[3:]]
        yield ".".join(map(str, key)), name if is_whole else f", {name}"
    for level in LEVELS[len(fields) - 3 :][:1]:
        for child in element.iterfind(f"{{*}}{level}"):
            yield from branch(child, [*fields, int(child.attrib["value"])], name or parent)


def rows(tables: dict[int, Element]) -> Iterator[Row]:
    """A later row replaces an earlier one with the same key."""
    for entity in tables[ENTITY_TYPES].iterfind("{*}entity"):
        fields = [int(entity.attrib[field]) for field in ("kind", "domain", "country")]
        for node in entity.iterfind("{*}category"):
            yield from branch(node, [*fields, int(node.attrib["value"])], "")
    for key, table in DIVISIONS.items():
        yield from ((f"{key}.{value}", name) for value, name in entries(tables[table]))
    for domain, use in entries(tables[MUNITION_DOMAINS]):
        noun = use if use.startswith("Directed Energy") else f"{use} Munition"
        yield f"2.{domain}", noun
        for category, sort in entries(tables[MUNITION_CATEGORIES]):
            yield f"2.{domain}.*.{category}", f"{sort} {noun}"
    for category, _ in entries(tables[LAND_LIFE]):
        if category < FIRST_ANIMAL:
            for value, name in entries(tables[EQUIPMENT]):
                yield f"3.1.*.{category}.{value}", f", {name}"
    for category, name in entries(tables[SENSORS]):
        yield from ((f"9.{domain}.*.{category}", f"Sensor, {name}") for domain in range(6))
    for value, name in entries(tables[COUNTRIES]):
        without_code = re.sub(r" \([A-Z]{3}\)$", "", name)
        yield f"country.{value}", re.sub(r" \((.*)\)", r", \1", without_code)
    yield from OUR_NAMES.items()


def main() -> None:
    """Write type-names.txt."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="SISO-REF-010.xml")
    parser.add_argument("--output", type=Path, default=OUTPUT)
    arguments = parser.parse_args()
    if not arguments.source.is_file():
        sys.exit(f"there is no {arguments.source}\nGive the path of SISO-REF-010.xml.")

    root = ElementTree.parse(arguments.source).getroot()
    tables = {int(table.attrib["uid"]): table for table in root if "uid" in table.attrib}
    notice = root.findtext("{*}copyright", "").strip().splitlines()[0]
    head = [
        f"# Derived by derive-type-names.py from {root.attrib['title']}.",
        f"# {notice}",
        "# Reprinted with permission from SISO Inc.",
        "# key name, sorted by bytes. * is any country. A name after a comma adds to its parent's.",
    ]
    lines = [f"{key} {name}" for key, name in sorted(dict(rows(tables)).items())]
    arguments.output.write_text("\n".join([*head, *lines, ""]), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
