"""Compressed files and archives, as plain files in a temporary folder."""

import bz2
import gzip
import lzma
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

# Limits one unpacked file. The largest public models are under 20 GB.
MOST_BYTES = 64_000_000_000
COMPRESSIONS: dict[str, Callable] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
DAMAGE = (
    EOFError,
    zlib.error,
    lzma.LZMAError,
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    tarfile.TarError,
)


def is_clutter(name: str) -> bool:
    """Hidden files, and what macOS, Windows and Office leave in folders."""
    parts = PurePosixPath(name).parts
    return any(
        p.startswith((".", "~$", "__MACOSX")) or p in ("Thumbs.db", "desktop.ini") for p in parts
    )


def compression_of(stream: IO[bytes]) -> Callable | None:
    start = stream.read(10)
    stream.seek(0)
    if start.startswith(b"BZh") and start[4:] == b"1AY&SY":
        return bz2.open
    return (
        gzip.open if start[:2] == b"\x1f\x8b" else lzma.open if start[:5] == b"\xfd7zXZ" else None
    )


def without_compression_suffix(name: str) -> str:
    stem, dot, suffix = name.rpartition(".")
    return stem if (dot + suffix).lower() in COMPRESSIONS else name


@contextmanager
def reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise ValueError(f"{name} is damaged or cut short ({error}). Get it again.") from None


@contextmanager
def as_file(stream: IO[bytes], name: str) -> Iterator[Path]:
    """A copy of the stream under the file's own name, and so never outside the temporary folder."""
    with tempfile.TemporaryDirectory(prefix="embedlab-", ignore_cleanup_errors=True) as folder:
        path = Path(folder) / re.sub(r'[\\<>:"|?*]', "_", PurePosixPath(name).name or "file")
        with path.open("wb") as file:
            while block := stream.read(1 << 20):
                file.write(block)
                if file.tell() > MOST_BYTES:
                    raise ValueError(f"{name} unpacks to more than {MOST_BYTES // 10**9} GB.")
        yield path
