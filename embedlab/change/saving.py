"""A timeline on disk: a saved space for each period, or for each of its runs."""

from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from embedlab.change.order import are_sortable
from embedlab.core.folders import parts_of, read_mark, replacing
from embedlab.learn.ensemble import Design, Ensemble, Model
from embedlab.learn.stored import Stored

FORMAT = 1
MARK = "embedlab-timeline.json"
PREFIXES = {"periods": "", "twin": "twin-"}


def save(
    periods: Mapping[Any, Model], twin: Mapping[Any, Model] | None, ordered: bool, folder: Path
) -> None:
    labels = [label.item() if isinstance(label, np.generic) else label for label in periods]
    if odd := [label for label in labels if not isinstance(label, int | float | str)]:
        raise TypeError(f"To be saved, periods must be named by numbers or text, not {odd[0]!r}.")
    listed: dict[str, Any] = {key: [] for key in PREFIXES}
    with replacing(
        folder / MARK, {"format": FORMAT, "ordered": ordered} | listed, "a saved timeline"
    ) as parts:
        for key, own in zip(PREFIXES, (periods, twin or {}), strict=True):
            for number, (label, period) in enumerate(zip(labels, own.values(), strict=False)):
                runs = period if isinstance(period, Ensemble) else None
                listed[key].append({"label": label, "runs": runs and runs._design._asdict()})
                for run, space in enumerate(chain([runs.space], runs) if runs else [period]):
                    space.save(parts / f"{PREFIXES[key]}{number}-{run}")  # type: ignore[union-attr]


def read(folder: Path) -> tuple[dict[Any, Any], dict[Any, Any], bool]:
    """Give the periods, those of the twin, and whether they are in order."""
    content = read_mark(folder / MARK, FORMAT)
    parts = parts_of(folder / MARK, content)
    periods, twin = (
        {
            listed["label"]: _period(parts, f"{prefix}{number}", listed["runs"])
            for number, listed in enumerate(content.get(key, []))
        }
        for key, prefix in PREFIXES.items()
    )
    # Version 0.2.0 listed labels of text by the alphabet.
    return periods, twin, content.get("ordered", are_sortable(periods))


def _period(parts: Path, name: str, design: dict[str, Any] | None) -> Stored | Ensemble:
    if not design:
        return Stored(parts / f"{name}-0")
    stores = [Stored(parts / f"{name}-{run}") for run in range(len(design["shares"]) + 1)]
    return Ensemble(stores, Design(**design))
