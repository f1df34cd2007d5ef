"""Saved corpora and timelines."""

import json
import pickle
import shutil
import subprocess
import sys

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


def stored_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_a_filtered_corpus_and_its_models_name_nobody_who_was_removed(tmp_path):
    names = pd.Categorical(["Kept", "Withdrew"] * 50)
    table = pd.DataFrame({"text": [*planted.texts(99), ""], "author": names})
    corpus = el.read_corpus(table.set_axis([f"{name}-{n}" for n, name in enumerate(names)])).clean()
    part = corpus.filter("author in ['Kept', 'Withdrew']").filter('author != "Withdrew"')
    part.save(tmp_path / "corpus")
    el.resample(part, planted.RECIPE, n=2, folder=tmp_path / "runs")
    opened = el.read_corpus(tmp_path / "corpus")
    assert list(opened.meta["author"].cat.categories) == ["Kept"] and opened.skipped.empty
    assert b"Withdrew" not in stored_bytes(tmp_path)
    assert "author != '…' (50 of 99 documents)" in opened.info["filters"][-1]


def test_a_saved_corpus_takes_a_tokenizer_and_refuses_what_it_would_ignore(tmp_path):
    el.read_corpus(["Free trade, now."]).with_phrases(["free trade"]).save(tmp_path)
    assert list(el.read_corpus(tmp_path, tokenizer=str.split)) == [["Free", "trade,", "now."]]
    with pytest.raises(ValueError, match="only tokenizer= and author="):
        el.read_corpus(tmp_path, date="when")


@pytest.mark.parametrize("saved_before", [False, True])
@pytest.mark.parametrize("then", ["save", "read"])
def test_what_a_killed_save_left_is_in_sight_and_is_removed(tmp_path, saved_before, then):
    harmless = el.read_corpus(["Harmless."])
    if saved_before:
        harmless.save(tmp_path)
    code = (
        "import os, embedlab as el, pandas as pd; pd.DataFrame.to_parquet = lambda *_, **__: os._exit(1);"
        f"el.read_corpus(['A secret.']).save({str(tmp_path)!r})"
    )
    subprocess.run([sys.executable, "-c", code], check=False)
    assert b"secret" in stored_bytes(tmp_path) and not list(tmp_path.glob(".*"))
    if then == "save":
        harmless.save(tmp_path)
    if then == "save" or saved_before:
        assert list(el.read_corpus(tmp_path)) == [["harmless"]]
    else:
        with pytest.raises(ValueError, match="did not finish"):
            el.read_corpus(tmp_path)
    assert b"secret" not in stored_bytes(tmp_path)
