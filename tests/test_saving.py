"""Saved corpora and timelines."""

import json
import pickle
import shutil

import numpy as np
import pandas as pd
import pytest

import embedlab as el
from tests import planted


@pytest.fixture(autouse=True)
def without_workers(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 1)


@pytest.fixture(scope="module")
def corpus():
    return planted.corpus(200, year=[1990, 2001] * 100)


def test_a_corpus_reopens_whole(sotu, tmp_path):
    corpus = sotu.filter("year > 2000").with_phrases(min_count=10)
    corpus.meta["term"] = pd.cut(corpus.meta["year"], 3, labels=["early", "middle", "late"])
    corpus.meta["era"] = pd.cut(corpus.meta["year"], 2)
    corpus.save(tmp_path / "corpus")
    opened = el.read_corpus(shutil.move(tmp_path / "corpus", tmp_path / "moved"))
    assert list(opened) == list(corpus) and "united_states" in opened.counts()
    assert opened.info == corpus.info
    pd.testing.assert_frame_equal(opened.meta, corpus.meta)
    pd.testing.assert_frame_equal(opened.contexts("freedom"), corpus.contexts("freedom"))


def test_a_saved_part_holds_nothing_of_the_rest(tmp_path):
    el.read_corpus(["Kept here.", "A secret."]).take([0]).save(tmp_path / "part")
    assert not any(b"secret" in p.read_bytes() for p in tmp_path.rglob("*") if p.is_file())


def test_a_corpus_is_saved_over_its_own_folder_and_over_nothing_else(corpus, tmp_path):
    corpus.save(tmp_path / "corpus")
    opened = el.read_corpus(tmp_path / "corpus")
    opened.take([3, 4]).save(tmp_path / "corpus")
    assert (
        list(opened) == list(corpus)
        and list(el.read_corpus(tmp_path / "corpus")) == list(corpus)[3:5]
    )
    with pytest.raises(FileExistsError):
        corpus.save(tmp_path)


def test_a_damaged_or_later_corpus_is_named(corpus, tmp_path):
    corpus.save(tmp_path)
    next(tmp_path.rglob("tokens")).write_bytes(b"1234")
    with pytest.raises(ValueError, match="damaged"):
        el.read_corpus(tmp_path)
    mark = tmp_path / "embedlab-corpus.json"
    mark.write_text(json.dumps(json.loads(mark.read_text()) | {"format": 2}))
    for call in (el.read_corpus, corpus.save):
        with pytest.raises(ValueError, match="later embedlab"):
            call(tmp_path)


@pytest.mark.parametrize("runs", [0, 2])
def test_a_timeline_outlives_the_cache(corpus, home, tmp_path, runs):
    timeline = el.train_timeline(corpus, planted.RECIPE, runs=runs)
    expected = timeline.trace(planted.leans)
    timeline.save(tmp_path / "timeline")
    shutil.rmtree(home)
    opened = el.load_timeline(tmp_path / "timeline")
    opened.save(tmp_path / "timeline")
    assert list(opened) == [1990, 2000]
    assert opened.trace(planted.leans).equals(expected)


def test_a_pickle_works_without_our_files_or_is_refused(corpus, home):
    timeline = el.train_timeline(corpus, planted.RECIPE)
    pickled, expected = pickle.dumps(timeline), np.array(timeline[1990].vectors)
    for thing, advice in [
        (corpus, "save"),
        (el.resample(corpus, planted.RECIPE, n=2), "load_runs"),
    ]:
        with pytest.raises(TypeError, match=advice):
            pickle.dumps(thing)
    shutil.rmtree(home)
    np.testing.assert_array_equal(pickle.loads(pickled)[1990].vectors, expected)
