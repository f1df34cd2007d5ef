"""Progress bars, for jobs that take more than a moment."""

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
