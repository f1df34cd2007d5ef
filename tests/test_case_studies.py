"""The data of the community and class studies, and what is known of the real files."""

import os
from collections import Counter

import pandas as pd
import pytest

import embedlab as el
from embedlab.data import catalog
from tests import planted
from tests.helpers import ROOT

# Before the tests swap it for an empty one.
USERS_CACHE = os.fspath(catalog.home())


@pytest.fixture(scope="module")
def runs():
    return el.load_runs("net-motss")


def test_the_newsgroup_ships_small_with_its_runs_and_its_source(runs):
    assert (ROOT / "embedlab/data/net_motss.npz").stat().st_size <= 6_000_000
    assert len({run.checksum for run in runs}) == 20
    table = runs.estimate(lambda space: el.cosine(space["gay"], space["lesbian"]))
    assert table["low"].item() > 0.3
    assert "20 bootstrap runs, by author" in el.methods(table) and "dora-explora" in el.methods(
        table
    )


def test_only_words_of_many_authors_ship(runs, real_data):
    posts = pd.read_csv(real_data / "corpora/net-motss.csv.xz")
    by_author = posts.groupby("author")["text"].agg(" ".join)
    authors = Counter(word for text in by_author for word in set(text.split()))
    assert min(authors[word] for space in (runs.space, *runs) for word in space) >= 5


def test_the_newsgroup_is_like_gilroys(runs, starter):
    assert {"metropolitan", "organizations"} <= set(runs.space.neighbours("community", 20).index)
    drift = el.compare(starter, runs.space)["drift"]
    assert drift["community"] == pytest.approx(0.492, abs=0.06)
    assert drift["community"] < drift.mean()


def test_a_near_miss_points_to_the_newsgroup():
    with pytest.raises(ValueError, match=r"el.load_runs\('net-motss'\)"):
        el.load("net-motss")
    with pytest.raises(FileNotFoundError, match="'net-motss'"):
        el.load_runs("net.motss")


def test_a_folder_with_the_shipped_name_is_asked_about(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    el.resample(planted.corpus(), planted.RECIPE, n=2, folder="net-motss")
    with pytest.raises(ValueError, match="in the catalog, and in your working folder"):
        el.load_runs("net-motss")
    assert [len(el.load_runs(name)) for name in ("./net-motss", "catalog:net-motss")] == [2, 20]


@pytest.mark.parametrize("name", planted.CLASS_AXES)
def test_a_class_axis_keeps_eight_pairs_in_all_decades_of_histwords(name, histwords_vocabulary):
    always = set(histwords_vocabulary.index[histwords_vocabulary.all(axis=1)])
    assert sum(map(always.issuperset, el.anchors(name).pairs)) >= 8


@pytest.fixture
def need(monkeypatch):
    """These files are too large for a test to fetch, so even CI goes without."""
    monkeypatch.setenv("EMBEDLAB_HOME", USERS_CACHE)

    def on_hand(*names):
        if not all(map(el.on_hand, names)):
            pytest.skip(f"It takes {', '.join(names)} in the cache.")

    return on_hand


def test_gilroys_figures_on_the_real_histwords(need):
    need("histwords/eng-all")
    decades = el.load_timeline("histwords/eng-all")
    for year, expected in {1900: -0.038824, 1990: 0.263119}.items():
        cosine = el.cosine(decades[year]["community"], decades[year]["gay"])
        assert cosine == pytest.approx(expected, abs=1e-4)
    drift = el.compare(decades[1900], decades[1990], ["community"])["drift"].item()
    assert drift == pytest.approx(0.4026, abs=0.01)


def test_gilroys_query_rank_on_the_real_glove(need):
    names = ("glove-wiki-gigaword-200", "glove-twitter-200")
    need(*names)
    changes = el.compare(*map(el.load, names))
    assert len(changes) == 150_396
    assert changes.loc["community", "query_rank"] == pytest.approx(0.63585, abs=1e-3)
