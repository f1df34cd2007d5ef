"""The vectors that ship with the package."""

from functools import cache
from pathlib import Path

import numpy as np

from embedlab.core.space import Space
from embedlab.data.manifests import manifests


@cache
def starter() -> Space:
    with np.load(Path(__file__).with_name("starter.npz")) as stored:
        words = stored["words"].tobytes().decode().split("\n")
        matrix = stored["codes"] * stored["scales"][:, None]
    manifest = manifests()["starter"]
    info = {key: manifest[key] for key in ("about", "source", "licence", "citation")}
    return Space._from_checked(
        words, matrix, info={"name": "starter", **info, "by_frequency": True}
    )


def starter_matrix() -> np.ndarray:
    """Give à la carte's matrix, for a corpus that is too small to learn one from."""
    return np.load(Path(__file__).with_name("starter_matrix.npy")).astype(float)
