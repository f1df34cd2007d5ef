"""The TOML files that describe every dataset: source, licence and citation."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


def shipped(folder: str) -> Path:
    """Give a folder that lies inside the package in a wheel, and beside it in the repository."""
    package = Path(__file__).parent.parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


@cache
def manifests() -> dict[str, dict[str, Any]]:
    """Give the entries by their tables' names. Keys above a file's first table apply to them all."""
    entries: dict[str, dict[str, Any]] = {}
    for path in sorted(shipped("data_manifests").glob("*.toml")):
        content = tomllib.loads(path.read_text(encoding="utf-8"))
        common = {key: value for key, value in content.items() if not isinstance(value, dict)}
        entries |= {key: common | entry for key, entry in content.items() if key not in common}
    return entries


def of_kind(kind: str) -> dict[str, dict[str, Any]]:
    """An entry may have a `name` beside its table's, since a corpus and its models may share one."""
    entries = manifests().items()
    return {entry.get("name", key): entry for key, entry in entries if entry["kind"] == kind}
