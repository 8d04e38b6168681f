"""Checks that the manual's links and pictures lead somewhere, and that the README lists each page."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    for target in re.findall(r"\]\(([^)]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if "://" not in target:
            file, _, anchor = target.partition("#")
            yield (page.parent / file).resolve() if file else page, anchor


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self):
        broken = [
            f"{page.name}: {file.name}#{anchor}"
            for page in PAGES
            for file, anchor in links(page)
            if not file.exists() or (anchor and anchor not in anchors(file))
        ]
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self):
        listed = {file for file, _ in links(ROOT / "README.md")}
        self.assertEqual(set(PAGES) - listed, {ROOT / "README.md"})

    def test_every_picture_is_shown(self):
        shown = {file for page in PAGES for file, _ in links(page)}
        self.assertEqual(set(ROOT.glob("docs/images/*")) - shown, set())


if __name__ == "__main__":
    unittest.main()
