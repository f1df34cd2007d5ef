"""Study culture with word embeddings.

>>> import embedlab as el
>>> space = el.load("starter")
>>> space.neighbours("community", k=1).index[0]
'communities'
"""

import importlib
from typing import TYPE_CHECKING, Any

from embedlab.core.anchors import Anchors
from embedlab.core.guards import DroppedWordsWarning, UnknownWordError
from embedlab.core.space import Space
from embedlab.core.vector import Vector, cosine, reject
from embedlab.course.findings import findings
from embedlab.data.load import load
from embedlab.measure.axes import project
from embedlab.measure.neighbourhood import neighbourhood
from embedlab.measure.senses import centroid, debias, neighbours_without

if TYPE_CHECKING:
    from embedlab import explore, plot

__all__ = [
    "Anchors",
    "DroppedWordsWarning",
    "Space",
    "UnknownWordError",
    "Vector",
    "centroid",
    "cosine",
    "debias",
    "explore",
    "findings",
    "load",
    "neighbourhood",
    "neighbours_without",
    "plot",
    "project",
    "reject",
    "setup",
]


def setup() -> None:
    """Call once in a notebook: charts draw with no internet and leave a picture when it is saved.

    Tables then show three decimals and whole cells.
    """
    from embedlab.plot.display import enable

    enable()


def __getattr__(name: str) -> Any:
    # These two import Altair, which takes a second or more.
    if name in ("plot", "explore"):
        return importlib.import_module(f"embedlab.{name}")
    raise AttributeError(f"module 'embedlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
