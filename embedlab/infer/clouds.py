"""The placebo of a clustering: one cloud of points, with no clusters in it."""

from collections.abc import Iterator

import numpy as np


def gaussian_clouds(
    points: np.ndarray, count: int, dimensions: int, generator: np.random.Generator
) -> Iterator[np.ndarray]:
    """Gaussian clouds of as many points, with these points' own mean and covariance.

    They keep only the main `dimensions`, and one more for the rest of the points' length.
    """
    mean = points.mean(axis=0, dtype=float)
    _, spreads, directions = np.linalg.svd(points - mean, full_matrices=False)
    spreads = spreads / np.sqrt(len(points))
    centre = directions[:dimensions] @ mean
    rest = mean @ mean - centre @ centre + (spreads[dimensions:] ** 2).sum()
    last = np.full((len(points), 1), np.sqrt(max(rest, 0)))
    for _ in range(count):
        drawn = generator.normal(centre, spreads[:dimensions], (len(points), len(centre)))
        yield np.hstack([drawn, last])
