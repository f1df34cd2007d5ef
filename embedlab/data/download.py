"""One file from the web."""

import time
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any

from embedlab.core.progress import progress

# Seconds to wait after each try that brought nothing new, unless the server says how long.
WAITS = (1.0, 3.0, 10.0)
LONGEST_WAIT = 300


def download(address: str, target: Path) -> None:
    """Fetch it, or the rest of it. A cut connection or a busy server is tried again.

    While the server allows going on, a file beside the target names the version that it is part of.
    """
    import requests
    import urllib3

    version = target.with_name(f"{target.name}.version")
    waits = iter(WAITS)
    while True:
        start = _resumable_bytes(target, version)
        headers = {"Accept-Encoding": "identity"}
        if start:
            headers |= {"Range": f"bytes={start}-", "If-Range": version.read_text(encoding="utf-8")}
        try:
            with requests.get(address, headers=headers, stream=True, timeout=30) as reply:
                if reply.status_code == 416 and start:
                    version.unlink()
                    continue
                reply.raise_for_status()
                _store(reply, target, version)
            version.unlink(missing_ok=True)
            return
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            if _resumable_bytes(target, version) > start:
                waits = iter(WAITS)
            wait = next(waits, None)
            if wait is not None and isinstance(error, requests.HTTPError):
                busy = reply.status_code == 429 or reply.status_code >= 500
                wait = _seconds(reply.headers.get("Retry-After", str(wait))) if busy else None
            if wait is None:
                raise OSError(error) from None
            if wait > LONGEST_WAIT:
                raise OSError(
                    f"The server asks you to come back in {wait / 60:.0f} minutes."
                ) from None
            time.sleep(wait)


def _resumable_bytes(target: Path, version: Path) -> int:
    return target.stat().st_size if version.exists() and target.exists() else 0


def _store(reply: Any, target: Path, version: Path) -> None:
    # Some servers call a .gz file's own compression an encoding. Its checksum is of the .gz.
    decoding = target.suffix != ".gz" and "Content-Encoding" in reply.headers
    with target.open("ab" if reply.status_code == 206 else "wb") as file:
        if reply.status_code != 206:
            version.unlink(missing_ok=True)
            tag = reply.headers.get("Last-Modified") or reply.headers.get("ETag")
            if tag and not decoding:
                version.write_text(tag, encoding="utf-8")
        size = int(reply.headers.get("Content-Length", 0)) or None
        with progress("Downloading", "bytes", total=size) as bar:
            for chunk in reply.raw.stream(1 << 18, decode_content=decoding):
                bar.update(file.write(chunk))


def _seconds(retry_after: str) -> float:
    """It is a number of seconds, or a date."""
    try:
        return float(retry_after)
    except ValueError:
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
