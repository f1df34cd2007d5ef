"""What is shown while a job runs: progress bars, and accounts of what was done."""

import sys
from collections.abc import Iterable
from typing import Any


def progress(
    doing: str,
    unit: str,
    items: Iterable | None = None,
    total: int | None = None,
    quiet: bool = False,
) -> Any:
    from tqdm import tqdm

    scaled = total is None or total > 1000
    place = (
        {"file": _NotebookLine(), "position": 0, "ncols": 90} if hasattr(_shell(), "kernel") else {}
    )
    return tqdm(
        items,
        doing,
        total,
        unit=f" {unit}",
        unit_scale=scaled,
        delay=1,
        leave=False,
        disable=quiet,
        **place,
    )


class _NotebookLine:
    """One output that is written over. tqdm's widget would leave an error in a saved notebook."""

    encoding = "utf-8"
    _output: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        if self._output and text:
            self._output.update({"text/plain": text.strip()}, raw=True)
        elif text.strip():
            self._output = display({"text/plain": text.strip()}, raw=True, display_id=True)

    def flush(self) -> None:
        pass


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def announce(account: str) -> str:
    """Print it in a notebook. A script's output is its own."""
    if account and _shell():
        print(account)
    return account
