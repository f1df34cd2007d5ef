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
    from tqdm.auto import tqdm

    scaled = total is None or total > 1000
    return tqdm(
        items, doing, total, unit=f" {unit}", unit_scale=scaled, delay=1, leave=False, disable=quiet
    )


def announce(account: str) -> str:
    """Print it in a notebook. A script's output is its own."""
    if account and "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
        print(account)
    return account
