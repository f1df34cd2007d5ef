"""The files in format_1 were written by released versions. Never write them again.

`space` and `runs` are from 0.1.0, and the others from 0.2.0.
"""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import embedlab as el
from tests import planted

STORED = Path(__file__).with_name("format_1")
RECIPE = el.PPMI(dimensions=4, window=3, min_count=3)


def test_a_saved_space_opens():
    space = el.load(STORED / "space")
    assert space.words == ["Tea", "café", "new_york"] and "tea" not in space
    np.testing.assert_array_equal(space.vectors, [[1, 0.5], [0.25, -2], [3, 4]])
    assert space.checksum == el.Space(space.words, space.vectors).checksum
    assert space.frame == "5ea4643f361b5241"


def test_a_folder_of_runs_opens_without_training(tmp_path):
    class NoTraining:
        def submit(self, *_):
            pytest.fail("A stored run was trained again.")

    corpus = el.read_corpus((STORED / "texts.txt").read_text().splitlines())
    recipe = el.PPMI(dimensions=4, window=3, min_count=3)
    folder = shutil.copytree(STORED / "runs", tmp_path / "runs")
    runs = el.resample(corpus, recipe, n=3, seed=5, folder=folder, executor=NoTraining())
    assert runs.space.counts["f11"] == 30 and runs.space.info["recipe"] == repr(recipe)

    with pytest.warns(el.DroppedWordsWarning, match="'b3'"):
        row = runs.estimate(planted.leans).loc["target"]
    np.testing.assert_allclose(
        row[["estimate", "low", "high", "bias"]].astype(float),
        [0.355367, -0.166696, 0.877430, 0.133484],
        atol=1e-5,
    )


def test_a_folder_of_runs_opens_without_its_corpus():
    before = sorted(STORED.rglob("*"))
    runs = el.load_runs(STORED / "runs")
    with pytest.warns(el.DroppedWordsWarning, match="'b3'"):
        assert runs.estimate(planted.leans).loc["target", "low"] == pytest.approx(
            -0.166696, abs=1e-5
        )
    assert sorted(STORED.rglob("*")) == before


def test_a_saved_corpus_opens():
    corpus = el.read_corpus(STORED / "corpus")
    texts = (STORED / "texts.txt").read_text().splitlines()
    assert [corpus.text(label) for label in corpus.meta.index] == texts
    assert list(corpus) == [text.split() for text in texts]
    assert corpus.author == "author" and corpus.meta["date"].iloc[-1] == pd.Timestamp("2000-03-12")
    assert list(corpus.meta["wave"].cat.categories) == ["pre", "post"]


def test_a_saved_timeline_opens_with_its_runs_and_its_twin():
    timeline = el.load_timeline(STORED / "timeline")
    assert [(len(runs), runs.space.checksum[:8]) for runs in timeline.ends().values()] == [
        (2, "67ae6ac0"),
        (2, "ad80d659"),
    ]
    assert timeline.twin[2000].checksum[:8] == "9733e9b5"


def test_a_timeline_that_was_saved_in_the_order_of_the_alphabet_asks_for_its_own():
    timeline = el.load_timeline(STORED / "timeline_of_waves")
    assert timeline["pre"].checksum[:8] == "67ae6ac0"
    with pytest.raises(ValueError, match="in which order"):
        timeline.ends()


def test_models_of_a_part_of_a_corpus_open_without_training(tmp_path, monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 1)
    monkeypatch.setattr("embedlab.learn.jobs.fit", lambda *_, **__: pytest.fail("Trained again."))
    stored = shutil.copytree(STORED, tmp_path / "stored")
    part = el.read_corpus(stored / "corpus").take(range(3, 40))
    timeline = el.train_timeline(part, RECIPE, folder=stored / "models")
    assert timeline[1990].checksum[:8] == "9733e9b5"
    assert (
        len(el.train_timeline(part, RECIPE, runs=2, folder=stored / "models_with_runs")[1990]) == 2
    )
    assert len(el.resample(part, RECIPE, n=2, seed=5, folder=stored / "runs_of_a_part")) == 2


@pytest.mark.skipif(pd.__version__ < "3.1", reason="pandas reads no pickle of a later version")
def test_a_pickled_space_and_table_open():
    space, table = pickle.loads((STORED / "space_and_table.pickle").read_bytes())
    pd.testing.assert_series_equal(space.neighbours("tea"), table.copy())
