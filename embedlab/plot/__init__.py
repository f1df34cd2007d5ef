"""Tables in, plain Altair charts out."""

from embedlab.plot.neighbourhoods import explained, neighbourhood, poles
from embedlab.plot.senses import rejection, similarities

__all__ = ["explained", "neighbourhood", "poles", "rejection", "similarities"]
