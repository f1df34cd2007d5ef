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
PREFIXES = {"periods": "", "twin": "twin-"}


def save(periods: Mapping[Any, Period], twin: Mapping[Any, Period] | None, folder: Path) -> None:
    labels = [label.item() if isinstance(label, np.generic) else label for label in periods]
    if odd := [label for label in labels if not isinstance(label, int | float | str)]:
        raise TypeError(f"To be saved, periods must be named by numbers or text, not {odd[0]!r}.")
    listed: dict[str, Any] = {key: [] for key in PREFIXES}
    with replacing(folder / MARK, {"format": FORMAT} | listed, "a saved timeline") as parts:
        for key, own in zip(PREFIXES, (periods, twin or {}), strict=True):
            for number, (label, period) in enumerate(zip(labels, own.values(), strict=False)):
                runs = period if isinstance(period, Ensemble) else None
                listed[key].append({"label": label, "runs": runs and runs._design()})
                for run, space in enumerate(chain([runs.space], runs) if runs else [period]):
                    space.save(parts / f"{PREFIXES[key]}{number}-{run}")  # type: ignore[union-attr]


def read(folder: Path) -> list[dict[Any, Any]]:
    """The periods, and those of the twin."""
    content = read_mark(folder / MARK, FORMAT)
    parts = parts_of(folder / MARK, content)
    return [
        {
            own["label"]: _period(parts, f"{prefix}{number}", own["runs"])
            for number, own in enumerate(content.get(key, []))
        }
        for key, prefix in PREFIXES.items()
    ]


def _period(parts: Path, name: str, design: dict[str, Any] | None) -> Any:
    if not design:
        return partial(open_space, parts / f"{name}-0")
    runs = Ensemble(**design)
    runs.folders = [parts / f"{name}-{run}" for run in range(len(design["shares"]) + 1)]
    return runs
