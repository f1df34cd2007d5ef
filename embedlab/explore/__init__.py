"""Widgets. Each has `.result`, a table, and `.code`, the Python that gives the same table."""

from embedlab.explore.comparisons import CompareExplorer as compare
from embedlab.explore.dimensions import AxesExplorer as axes
from embedlab.explore.neighbourhoods import NeighbourhoodExplorer as neighbourhood
from embedlab.explore.passages import UsesExplorer as uses
from embedlab.explore.periods import TimelineExplorer as timeline

__all__ = ["axes", "compare", "neighbourhood", "timeline", "uses"]
