"""What `theatrum` and `theatrum.envs` export, read from their source so that nothing is built."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Self

PLUMBING = ("__init_subclass__", "__module__", "__post_init__", "__repr__", "__slots__")


def is_public(name: str) -> bool:
    return name not in PLUMBING if name.endswith("__") else name[:1].isalpha()


def statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        if isinstance(statement, ast.If):
            yield from statements(statement.body + statement.orelse)
        else:
            yield statement


def defined_by(statement: ast.stmt) -> str:
    match statement:
        case ast.ClassDef(name=name) | ast.FunctionDef(name=name):
            return name
        case ast.AnnAssign(target=ast.Name(id=name)) | ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return ""


def attributes(constructor: ast.FunctionDef) -> Iterator[str]:
    for node in ast.walk(constructor):
        match node:
            case ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Store()):
                yield name


def signature(statement: ast.stmt) -> str:
    decorators = "".join(f"@{ast.unparse(it)} " for it in getattr(statement, "decorator_list", []))
    match statement:
        case ast.FunctionDef(name=name, args=arguments, returns=ast.expr() as returns):
            return f"{decorators}def {name}({ast.unparse(arguments)}) -> {ast.unparse(returns)}"
        case ast.ClassDef(name=name):
            return f"{decorators}class {name}"
        case ast.Assign(value=ast.Call(func=ast.Subscript(value=ast.Name(id="Field"), slice=held))):
            return f"{defined_by(statement)}: {ast.unparse(held)}"
    return ast.unparse(statement)


class Module:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.body = list(statements(ast.parse(file.read_text()).body))
        self.imports = [it for it in self.body if isinstance(it, ast.ImportFrom) and it.level]

    def find(self, name: str) -> tuple[Self, ast.stmt | None]:
        """The definition of a name, wherever in the package it is imported from."""
        for statement in self.imports:
            for alias in statement.names:
                if (alias.asname or alias.name) == name and statement.module:
                    folder = self.file.parents[statement.level - 1]
                    return type(self)(next(folder.glob(f"{statement.module}.py*"))).find(alias.name)
        return self, next((it for it in self.body if defined_by(it) == name), None)

    def exports(self) -> list[str]:
        """`__all__`, and what is imported as itself."""
        _, listed = self.find("__all__")
        assert isinstance(listed, ast.Assign)
        more = [
            alias.name for it in self.imports for alias in it.names if alias.name == alias.asname
        ]
        return sorted([*ast.literal_eval(listed.value), *more])


class Surface:
    def __init__(self, exported: set[str]) -> None:
        self.exported = exported
        self.aliases: set[str] = set()

    def unnameable(self, module: Module, line: str) -> list[str]:
        """The private classes in a signature. It notes the private aliases, and looks into them."""
        found = re.findall(r"\b_native\.\w+", line)
        for name in set(re.findall(r"(?<![\w.])[A-Z]\w+", line)) - self.exported:
            home, definition = module.find(name)
            if isinstance(definition, ast.ClassDef):
                found.append(name)
            elif definition and (alias := signature(definition)) not in self.aliases:
                self.aliases.add(alias)
                found += self.unnameable(home, alias)
        return found

    def checked(self, module: Module, statement: ast.stmt) -> str:
        line = signature(statement)
        if isinstance(statement, ast.AnnAssign) and "TypeAlias" not in line:
            found = self.unnameable(module, ast.unparse(statement.annotation))
        else:
            found = self.unnameable(module, line)
        if found:
            raise SystemExit(f"error: users cannot name {found[0]}, in `{line}`; export or hide it")
        return line

    def members(self, module: Module, of: ast.ClassDef) -> tuple[list[str], dict[str, list[str]]]:
        """A class's public bases, and its members' lines with those of its private bases."""
        bases: list[str] = []
        inherited: dict[str, list[str]] = {}
        for base in map(ast.unparse, [*of.bases, *of.keywords]):
            home, definition = module.find(base)
            if isinstance(definition, ast.ClassDef) and base not in self.exported:
                further, members = self.members(home, definition)
                bases += further
                inherited |= members
            else:
                bases.append(base)
        own: dict[str, list[str]] = {}
        for member in statements(of.body):
            name = defined_by(member)
            if isinstance(member, ast.FunctionDef) and name == "__init__":
                own |= {it: [it] for it in attributes(member) if is_public(it) and it not in own}
                # Only the package makes what is made from its private types.
                if self.unnameable(module, signature(member)):
                    continue
            if is_public(name):
                own.setdefault(name, []).append(self.checked(module, member))
        return bases, inherited | own

    def lines(self, module: Module, definition: ast.stmt) -> Iterator[str]:
        if not isinstance(definition, ast.ClassDef):
            yield self.checked(module, definition)
            return
        bases, members = self.members(module, definition)
        yield f"{signature(definition)}({', '.join(bases)})".removesuffix("()")
        # Fields keep their order, which a constructor may follow.
        for name in sorted(members, key=lambda name: name if "def " in members[name][0] else ""):
            yield from (f"  {line}" for line in members[name])


def describe(package: Path) -> Iterator[str]:
    roots = {
        "theatrum": Module(package / "__init__.py"),
        "theatrum.envs": Module(package / "envs/__init__.py"),
    }
    surface = Surface({name for root in roots.values() for name in root.exports()})
    for path, root in roots.items():
        for name in root.exports():
            module, definition = root.find(name)
            assert definition, name
            yield f"{path}.{name}"
            yield from (f"  {line}" for line in surface.lines(module, definition))
    yield "where"
    yield from (f"  {alias}" for alias in sorted(surface.aliases))
