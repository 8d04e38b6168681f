"""The HTTP API's routes and schemas, read from the description that the program serves."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .server import Table, serving

PROSE = ("description", "title", "example", "examples")
STRUCTURE = ("$ref", "type", "enum", "items", "oneOf", "allOf", "properties", "required")


def keys(schema: Table) -> list[str]:
    """One that may be left out has a question mark."""
    return [
        f"{key}{'' if key in schema.get('required', ()) else '?'}: {kind(value)}"
        for key, value in sorted(schema["properties"].items())
    ]


def kind(schema: Table) -> str:
    if "$ref" in schema:
        text: str = schema["$ref"].rpartition("/")[2]
    elif "enum" in schema:
        text = " | ".join(map(json.dumps, schema["enum"]))
    elif "oneOf" in schema:
        text = " | ".join(map(kind, schema["oneOf"]))
    elif "allOf" in schema:
        text = " & ".join(map(kind, schema["allOf"]))
    else:
        names: str | list[str] = schema.get("type", "any")
        names = [names] if isinstance(names, str) else names
        inner = {"array": f"[{kind(schema['items'])}]"} if schema.get("items") else {}
        if "properties" in schema:
            inner["object"] = "{" + ", ".join(keys(schema)) + "}"
        text = " | ".join(inner.get(it, it) for it in names)
    return text + constraints(schema)


def constraints(schema: Table) -> str:
    def written(value: Any) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(written, value))}]"
        return kind(value) if isinstance(value, dict) else json.dumps(value).strip('"')

    rest = sorted(schema.keys() - {*PROSE, *STRUCTURE})
    return f" ({', '.join(f'{key} {written(schema[key])}' for key in rest)})" if rest else ""


def content(message: Table) -> str:
    return "".join(
        f" {media} {kind(body['schema'])}" if "schema" in body else f" {media}"
        for media, body in message.get("content", {}).items()
    )


def describe(program: Path) -> Iterator[str]:
    with serving(program) as server:
        api = server.ask("openapi.json")
    for path, methods in sorted(api["paths"].items()):
        for method, operation in sorted(methods.items()):
            yield f"{method.upper()} {path} ({operation['operationId']})"
            for it in operation.get("parameters", []):
                yield f"  {it['in']} {it['name']}{'' if it['required'] else '?'}: {kind(it['schema'])}"
            if "requestBody" in operation:
                yield f"  body{content(operation['requestBody'])}"
            for status, response in sorted(operation["responses"].items()):
                yield f"  {status}{content(response)}"
    for name, schema in sorted(api["components"]["schemas"].items()):
        for part in schema.get("oneOf") or schema.get("allOf") or [schema]:
            heading = f"{name} {part.get('title', '')}".strip()
            if "properties" in part:
                yield heading + constraints(part)
                yield from (f"  {line}" for line in keys(part))
            else:
                yield f"{heading}: {kind(part)}"
