"""A timeline on disk: a saved space for each period, or for each of its runs."""

from collections.abc import Mapping
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from embedlab.change.tracing import Period
from embedlab.core.folders import parts_of, read_mark, replacing
from embedlab.core.space import open_space
from embedlab.learn.ensemble import Ensemble

FORMAT = 1
MARK = "embedlab-timeline.json"


def save(periods: Mapping[Any, Period], folder: Path) -> None:
    labels = [label.item() if isinstance(label, np.generic) else label for label in periods]
    if odd := [label for label in labels if not isinstance(label, int | float | str)]:
        raise TypeError(f"To be saved, periods must be named by numbers or text, not {odd[0]!r}.")
    listed: list[dict[str, Any]] = []
    with replacing(
        folder / MARK, {"format": FORMAT, "periods": listed}, "a saved timeline"
    ) as parts:
        for number, (label, period) in enumerate(zip(labels, periods.values(), strict=True)):
            runs = period if isinstance(period, Ensemble) else None
            listed.append({"label": label, "runs": runs and runs.design()})
            for run, space in enumerate(chain([runs.space], runs) if runs else [period]):
                space.save(parts / f"{number}-{run}")  # type: ignore[union-attr]


def read(folder: Path) -> dict[Any, Any]:
    content, periods = read_mark(folder / MARK, FORMAT), {}
    parts = parts_of(folder / MARK, content)
    for number, own in enumerate(content["periods"]):
        period: Any = partial(open_space, parts / f"{number}-0")
        if own["runs"]:
            period = Ensemble(**own["runs"])
            period.folders = [
                parts / f"{number}-{run}" for run in range(len(own["runs"]["shares"]) + 1)
            ]
        periods[own["label"]] = period
    return periods
