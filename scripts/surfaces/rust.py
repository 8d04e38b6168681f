"""What the `theatrum` crate exports, read from the pages that `cargo doc` has written."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

LINK = re.compile(r'<a class="\w+" href="[^"]*" title="\w+ ([\w:]+)">\w+</a>')
HEADER = re.compile(r'<h[34] class="code-header">(.*?)</h[34]>', re.DOTALL)
IMPLEMENTATION = re.compile(r'<h3 class="code-header">(.*?)</h3>', re.DOTALL)
NAMEABLE = ("theatrum", "std", "core", "alloc", "serde", "serde_core")
# The compiler's own, which no program can name.
UNSTABLE = re.compile(r"\b(StructuralPartialEq|TrivialClone)\b")


def plain(markup: str) -> str:
    markup = markup.replace('<div class="where">', " ").replace("</div>", " ")
    markup = re.sub(r"<summary.*?</summary>| ?<a [^>]*>ⓘ</a>", "", markup)
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def one_line(text: str) -> str:
    text = re.sub(r"\s+", " ", text).replace("( ", "(").replace(", )", ")")
    return text.replace(", }", " }").strip(" ,")


def section(page: str, name: str) -> str:
    """From a heading of the page to the next."""
    page = re.sub(r'<h2 id="[^"]*"><a class="doc-anchor"', "", page)
    return page.partition(f'<h2 id="{name}"')[2].partition("<h2 id=")[0]


def members(declaration: str) -> list[str]:
    """The fields, variants or trait items between a declaration's braces."""
    body = re.sub(r"^ *//.*\n", "", declaration.partition("{")[2][:-1], flags=re.MULTILINE)
    body = re.sub(r"\]\s+", "] ", body)
    return [one_line(member) for member in re.split(r"\n    (?=[\w#/])", body) if member.strip()]


class Item:
    """One page."""

    def __init__(self, path: str, page: str) -> None:
        self.path = path
        self.page = page
        found = re.search(r'<pre class="rust item-decl">(.*?)</pre>', page, re.DOTALL)
        source = page.partition('class="sub-heading"')[2].partition("<pre")[0]
        if not found:
            raise SystemExit(f"error: cannot read {path}; rustdoc's pages have changed their form")
        self.declaration = found[1]
        self.is_ours = "/src/theatrum" in source
        self.methods = HEADER.findall(section(page, "implementations"))
        self.traits = IMPLEMENTATION.findall(section(page, "trait-implementations"))

    def lines(self) -> Iterator[str]:
        yield self.path
        if not self.is_ours:
            yield "  from another library"
            return
        declaration = re.sub(r" // \w+$", "", plain(self.declaration))
        yield "  " + one_line(declaration.partition("{")[0])
        yield from (f"    {member}" for member in members(declaration))
        methods = (one_line(plain(method)) for method in self.methods)
        yield from sorted(f"  {method}" for method in methods if not method.startswith("impl"))
        if traits := self.implemented():
            yield "  implements " + ", ".join(traits)

    def implemented(self) -> list[str]:
        automatic = IMPLEMENTATION.findall(section(self.page, "synthetic-implementations"))
        name = self.path.rpartition("::")[2]
        found = set()
        for header in self.traits + automatic:
            text = re.sub(r"^impl(<.*?>)? | where .*", "", one_line(plain(header)))
            trait = re.sub(rf" for {name}(<.*>)?$", "", text)
            if trait in ("Send", "Sync") or (header in self.traits and not UNSTABLE.match(trait)):
                found.add(trait)
        return sorted(found)

    def unnameable(self) -> set[str]:
        """The types in its signatures that have no page in the crate or a library that users have."""
        if not self.is_ours:
            return set()
        markup = "\n".join([self.declaration, *self.methods])
        foreign = {path for path in LINK.findall(markup) if path.split("::")[0] not in NAMEABLE}
        unlinked = re.sub(r"//.*", "", plain(re.sub(r"<a .*?</a>", "_", markup)))
        # What is left of declared names: the item's own, and its variants'.
        declared = r"(^|\]|\b(struct|enum|trait|type|const) )\s*\w+"
        unlinked = re.sub(declared, "", unlinked, flags=re.MULTILINE)
        return foreign | set(re.findall(r"\b[A-Z][a-z]\w+\b(?! =)", unlinked)) - {"Self", "Sealed"}


def describe(pages: Path) -> Iterator[str]:
    index = (pages / "all.html").read_text().partition("<main>")[2]
    listed = re.findall(r'<li><a href="([^"]+)">([\w:]+)</a>', index)
    listed.sort(key=lambda entry: (entry[1].rpartition("::")[0], entry[1]))
    items = [Item(f"theatrum::{name}", (pages / file).read_text()) for file, name in listed]
    faults = [f"{item.path} uses {name}" for item in items for name in sorted(item.unnameable())]
    if faults:
        remedy = "export each from crates/theatrum/src/lib.rs, or hide what uses it"
        raise SystemExit("\n  ".join([f"error: users cannot name these types; {remedy}", *faults]))
    for item in items:
        yield from item.lines()
