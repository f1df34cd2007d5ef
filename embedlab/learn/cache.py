"""Where trained models are kept when the user names no folder, so that any call can resume.

It holds models' words and vectors, and no text.
"""

import contextlib
import hashlib
import json
import shutil
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

from embedlab.data.catalog import home

MOST_BYTES = 5_000_000_000
# Another kernel may still be reading what was used this recently.
SPARED_SECONDS = 24 * 3600

_in_use: set[Path] = set()


def root() -> Path:
    return home() / "runs"


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def key_of(plan: Any) -> str:
    return hashlib.sha256(json.dumps(plan, sort_keys=True, default=str).encode()).hexdigest()[:24]


def folder_for(plan: Any, corpus: dict[str, Any]) -> Path:
    """The same for the same plan. First, the longest unused go while the cache is over its size."""
    # A later version may train otherwise, and a model records its corpus's name and source.
    folder = root() / key_of([version("embedlab"), plan, corpus])
    folder.mkdir(parents=True, exist_ok=True)
    folder.touch()
    _in_use.add(folder)
    with contextlib.suppress(FileNotFoundError):  # Another kernel is making room too.
        sizes = {own: size_of(own) for own in root().iterdir()}
        for own in sorted(sizes, key=lambda own: own.stat().st_mtime):
            idle = own not in _in_use and time.time() - own.stat().st_mtime > SPARED_SECONDS
            if idle and sum(sizes.values()) > MOST_BYTES:
                shutil.rmtree(own, ignore_errors=True)
                del sizes[own]
    return folder


def clear() -> int:
    """Gives the bytes that it held."""
    size = size_of(root())
    if root().exists():
        shutil.rmtree(root())
    return size
