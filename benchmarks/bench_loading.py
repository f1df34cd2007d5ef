import os
import tempfile
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

import embedlab as el
from benchmarks.measure import apart, at_least, at_most, peak_gigabytes, seconds


def convert_and_query(path):
    return peak_gigabytes(lambda: el.load(path).neighbours("word2999999"))


def write_large_model(path, words=3_000_000, block=10_000):
    generator = np.random.default_rng(0)
    with path.open("wb") as file:
        file.write(f"{words} 300\n".encode())
        for start in range(0, words, block):
            rows = generator.random((block, 300), dtype=np.float32)
            file.writelines(
                b"word%d %b\n" % (start + n, row.tobytes()) for n, row in enumerate(rows)
            )


def run():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["EMBEDLAB_HOME"], path = folder, Path(folder) / "model"
        el.load("starter").to_gensim().save_word2vec_format(str(path))
        theirs = seconds(lambda: KeyedVectors.load_word2vec_format(path))
        job = "The starter as a text file: speed against gensim"
        yield at_least(f"{job}, first load", theirs / seconds(lambda: el.load(path)), 5)
        yield at_least(f"{job}, reopening", theirs / seconds(lambda: el.load(path), repeats=5), 50)

        write_large_model(path)
        job = "3,000,000 × 300, converted and queried: memory beyond the mapped file"
        yield at_most(job, apart(convert_and_query, str(path)), 1.5, " GB")
