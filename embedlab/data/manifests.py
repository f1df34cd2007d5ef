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
def listed() -> list[tuple[str, dict[str, Any]]]:
    """Names and entries. The keys above a file's first table apply to each of its entries."""
    entries = []
    for path in sorted(shipped("data_manifests").glob("*.toml")):
        content = tomllib.loads(path.read_text(encoding="utf-8"))
        common = {key: value for key, value in content.items() if not isinstance(value, dict)}
        entries += [(name, common | own) for name, own in content.items() if name not in common]
    return entries


@cache
def manifests() -> dict[str, dict[str, Any]]:
    """Entries by name. A corpus and its shipped models share one, and then this has the corpus."""
    return dict(sorted(listed(), key=lambda named: "file" in named[1]))


def of_kind(kind: str) -> dict[str, dict[str, Any]]:
    return {
        name: entry for name, entry in [*listed(), *manifests().items()] if entry["kind"] == kind
    }
