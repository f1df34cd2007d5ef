"""Folders of ours: temporary ones, and those that users keep."""

import atexit
import contextlib
import json
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

_HELD = "held"
_LOCK = "lock"


class LaterFormatError(ValueError):
    """A later embedlab wrote it. It is not damaged, and must not be replaced."""


@cache
def _own() -> tuple[Path, Any]:
    """This process's temporary folder, and the lock that it holds for as long as it lives.

    One whose lock is free was left by a process that died, and may hold copies of its texts.
    """
    from filelock import FileLock

    for mark in Path(tempfile.gettempdir()).glob(f"embedlab-*/{_HELD}"):
        # A timeout is an OSError, as is another user's folder.
        with contextlib.suppress(OSError):
            FileLock(mark.with_name(_LOCK)).acquire(blocking=False).lock.release()
            shutil.rmtree(mark.parent)
    folder = Path(tempfile.mkdtemp(prefix="embedlab-"))
    lock = FileLock(folder / _LOCK, thread_local=False)
    lock.acquire()
    (folder / _HELD).touch()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    atexit.register(lock.release)
    return folder, lock


def new_scratch() -> Path:
    folder = _own()[0] / secrets.token_hex(8)
    folder.mkdir(mode=0o700, parents=True)
    return folder


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    folder = new_scratch()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def read_mark(path: Path, version: int) -> dict[str, Any]:
    """The JSON file that says what a folder holds."""
    try:
        content = json.loads(path.read_bytes())
        found = content["format"]
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path.parent} is damaged: {path.name} is unreadable.") from None
    if found != version:
        raise LaterFormatError(
            f"{path.parent} has format {found}, from a later embedlab. Please upgrade."
        )
    return content


def _refuse_if_taken(mark: Path, holding: str) -> None:
    # Hidden files such as .DS_Store are the system's.
    if mark.parent.is_file() or (any(mark.parent.glob("[!.]*")) and not mark.exists()):
        raise FileExistsError(
            f"{mark.parent} exists and does not hold {holding}. Choose a new folder."
        )


def claim(mark: Path, content: dict[str, Any], holding: str) -> dict[str, Any]:
    """Mark a folder with this content, unless it has a mark or holds other things. Gives its mark."""
    from filelock import FileLock

    _refuse_if_taken(mark, holding)
    if not mark.exists():
        mark.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(mark.with_name(f".{mark.name}.lock")):
            if not mark.exists():
                (draft := mark.with_name(f".{mark.name}")).write_text(
                    json.dumps(content), encoding="utf-8"
                )
                draft.replace(mark)
    return read_mark(mark, content["format"])


@contextlib.contextmanager
def replacing(mark: Path, content: dict[str, Any], holding: str) -> Iterator[Path]:
    """A new folder to fill, beside the mark. Replacing the mark, which names it, commits the save."""
    _refuse_if_taken(mark, holding)
    old = read_mark(mark, content["format"])["parts"] if mark.exists() else ""
    mark.parent.mkdir(parents=True, exist_ok=True)
    (draft := mark.with_name(f".parts-{secrets.token_hex(8)}")).mkdir()
    try:
        yield draft
        name = draft.name.removeprefix(".")
        (draft / mark.name).write_text(
            json.dumps(content | {"parts": name}, default=str), encoding="utf-8"
        )
        draft.rename(draft.with_name(name)).joinpath(mark.name).replace(mark)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    if old:
        shutil.rmtree(parts_of(mark, {"parts": old}), ignore_errors=True)


def parts_of(mark: Path, content: dict[str, Any]) -> Path:
    if not re.fullmatch(r"parts-[0-9a-f]{16}", str(content.get("parts"))):
        raise ValueError(f"{mark.parent} is damaged: {mark.name} names no folder of parts.")
    return mark.with_name(content["parts"])
