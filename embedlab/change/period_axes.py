"""Axes in the periods of a timeline, where one that has too few anchors is left blank."""

import contextlib
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import pandas as pd

from embedlab.core.guards import quoted
from embedlab.core.space import Space
from embedlab.dimensions.anchoring import Anchoring, TooFewAnchorsError
from embedlab.dimensions.axes import Axis, Definitions
from embedlab.learn.ensemble import Model, whole


def built_in(space: Space, defined: Definitions) -> list[Axis]:
    """Build those of the axes that this space can carry."""
    axes = []
    for name, definition in defined.items():
        with contextlib.suppress(TooFewAnchorsError):
            axes.append(Axis(Anchoring(space, *definition)).named(name))
    return axes


def count_anchors(
    periods: Mapping[Any, Model], defined: Definitions
) -> tuple[pd.DataFrame, list[str]]:
    """Count each axis's anchors in each period, and list what the user must be told of them."""
    counts = defaultdict(list)
    notes = []
    thin: dict[str, list[str]] = {name: [] for name in defined}
    for period, model in periods.items():
        for name, (anchors, method) in defined.items():
            try:
                anchoring = Anchoring(whole(model), anchors, method)
            except TooFewAnchorsError as error:
                counts[name].append(error.survivors)
                if error.shared:
                    notes.append(
                        f"The axis {name!r} is left blank, since the periods share only "
                        f"{error.survivors} of its anchors. Choose fewer periods, with .between, or "
                        "other anchors."
                    )
                else:
                    thin[name].append(f"{period} has {error.survivors}")
                continue
            counts[name].append(anchoring.fewest())
            if anchoring.missing and not anchors.credit:
                notes.append(
                    f"Anchors of {name!r} that not every period has: {quoted(anchoring.missing)}."
                )
    notes += [
        f"Some periods have too few anchors of {name!r}, and are left blank: {', '.join(blanks)}."
        for name, blanks in thin.items()
        if blanks
    ]
    table = pd.DataFrame(counts, pd.Index(list(periods), name="period"))
    return table, list(dict.fromkeys(notes))
