"""One file from the web."""

import time
from pathlib import Path

from embedlab.core.progress import progress

# Seconds to wait before each try.
WAITS = (0, 1, 3)


def download(address: str, target: Path) -> None:
    """A broken connection, or a server's own error, is tried again."""
    import requests
    import urllib3

    for wait in WAITS:
        time.sleep(wait)
        try:
            with requests.get(
                address, headers={"Accept-Encoding": "identity"}, stream=True, timeout=30
            ) as reply:
                reply.raise_for_status()
                # Some servers call a .gz file's own compression an encoding. Its checksum is of the .gz.
                chunks = reply.raw.stream(1 << 18, decode_content=target.suffix != ".gz")
                size = int(reply.headers.get("Content-Length", 0)) or None
                with target.open("wb") as file, progress("Downloading", "bytes", total=size) as bar:
                    for chunk in chunks:
                        bar.update(file.write(chunk))
            return
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            refused = isinstance(error, requests.HTTPError) and reply.status_code < 500
            if refused or wait == WAITS[-1]:
                raise OSError(error) from None
