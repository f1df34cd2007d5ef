"""The coverage of intervals over corpora, where training has noise of its own."""

import embedlab as el
from benchmarks.bench_coverage import coverage

RECIPES = {
    "planted": el.SkipGram(dimensions=16, window=3, min_count=3),
    "real": el.SkipGram(dimensions=48, window=6, min_count=15),
}


def run():
    yield from coverage(
        RECIPES, [("planted", 1000, 60, "bootstrap"), ("real", 4000, 24, "bootstrap")]
    )
