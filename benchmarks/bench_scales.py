import numpy as np
import pandas as pd

import embedlab as el
from benchmarks.measure import at_most, seconds


def run():
    vectors = np.random.default_rng(0).standard_normal((114_501, 300), dtype=np.float32)
    space = el.Space([f"word{n}" for n in range(len(vectors))], vectors)
    ratings = pd.Series(vectors[:4295, :5].sum(axis=1), space.words[:4295])
    product = seconds(lambda: space.vectors @ vectors[0], repeats=51)
    search = seconds(lambda: el.learn_scale(space, ratings), repeats=5)
    yield at_most(
        "40-step search over 114,501 × 300: time in matrix-vector products",
        search / product,
        150,
        "",
    )
