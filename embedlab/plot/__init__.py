"""Tables in, plain Altair charts out."""

from embedlab.plot.axes import check, plane, scatter, validation
from embedlab.plot.dots import intervals, projection
from embedlab.plot.neighbourhoods import explained, neighbourhood, poles
from embedlab.plot.senses import rejection, similarities

__all__ = [
    "check",
    "explained",
    "intervals",
    "neighbourhood",
    "plane",
    "poles",
    "projection",
    "rejection",
    "scatter",
    "similarities",
    "validation",
]
