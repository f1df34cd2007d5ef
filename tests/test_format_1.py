"""The files in format_1 were written by embedlab 0.1.0. Never write them again."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import embedlab as el
from tests import planted

STORED = Path(__file__).with_name("format_1")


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
