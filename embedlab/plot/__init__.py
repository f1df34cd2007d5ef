"""Tables in, plain Altair charts out."""

from embedlab.plot.axes import check, plane, scatter, validation
from embedlab.plot.comparisons import change, contrast
from embedlab.plot.estimates import intervals, projection
from embedlab.plot.neighbourhoods import explained, neighbourhood, poles
from embedlab.plot.scales import learning_curve
from embedlab.plot.senses import rejection, similarities
from embedlab.plot.time import trace

__all__ = [
    "change",
    "check",
    "contrast",
    "explained",
    "intervals",
    "learning_curve",
    "neighbourhood",
    "plane",
    "poles",
    "projection",
    "rejection",
    "scatter",
    "similarities",
    "trace",
    "validation",
]
