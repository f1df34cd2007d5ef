"""Altair's own charts, but for one default: a saved PNG is fit for print."""

from pathlib import Path
from typing import Any

import altair as alt

PRINT_PPI = 300


class _ForPrint:
    def save(self, fp: Any, *arguments: Any, **options: Any) -> None:
        kinds = (Path(str(fp)).suffix[1:], options.get("format"), *arguments[:1])
        if "png" in kinds and "scale_factor" not in options:
            options.setdefault("ppi", PRINT_PPI)
        super().save(fp, *arguments, **options)  # type: ignore[misc]


class Layers(_ForPrint, alt.LayerChart):
    pass


class Panels(_ForPrint, alt.ConcatChart):
    pass


class Stack(_ForPrint, alt.VConcatChart):
    pass


def layered(*layers: Any, **properties: Any) -> Layers:
    return Layers(layer=list(layers), **properties)


def stacked(*panels: Any) -> Stack:
    return Stack(vconcat=list(panels))
