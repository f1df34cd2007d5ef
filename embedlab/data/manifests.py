"""The TOML files that describe every dataset: source, licence and citation."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


def shipped(folder: str) -> Path:
    """A folder that lies inside the package in a wheel, and beside it in the repository."""
    package = Path(__file__).parent.parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


@cache
def manifests() -> dict[str, dict[str, Any]]:
    """Entries by their table's name. The keys above a file's first table apply to each of its entries.

    An entry goes by that name too, unless it has a `name`: a corpus and its models may share one.
    """
    entries: dict[str, dict[str, Any]] = {}
    for path in sorted(shipped("data_manifests").glob("*.toml")):
        content = tomllib.loads(path.read_text(encoding="utf-8"))
        common = {key: value for key, value in content.items() if not isinstance(value, dict)}
        entries |= {name: common | own for name, own in content.items() if name not in common}
    return entries


def of_kind(kind: str) -> dict[str, dict[str, Any]]:
    return {own.get("name", key): own for key, own in manifests().items() if own["kind"] == kind}
