"""Widgets. Each has `.result`, a table, and `.code`, the Python that gives the same table."""

from embedlab.explore.dimensions import AxesExplorer as axes
from embedlab.explore.neighbourhoods import NeighbourhoodExplorer as neighbourhood

__all__ = ["axes", "neighbourhood"]
