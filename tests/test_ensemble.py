from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.stats import t

import embedlab as el
from tests import planted
from tests.helpers import drawn_text


def resample(corpus, scheme="bootstrap", n=10, recipe=planted.RECIPE, **options):
    with ThreadPoolExecutor(1) as executor:
        return el.resample(corpus, recipe, scheme, n, executor=executor, **options)


@pytest.fixture(scope="module")
def corpus():
    return planted.corpus(500, author=np.arange(500) // 25)


@pytest.mark.parametrize(("scheme", "factor"), [("bootstrap", 1), ("subsets", 3)])
def test_each_schemes_interval_equals_its_formula(corpus, scheme, factor):
    runs = resample(corpus, scheme, n=5)
    values = np.array([planted.leans(space)["target"] for space in runs])
    whole = planted.leans(el.train(corpus, planted.RECIPE))["target"]
    reach = t.ppf(0.975, 4) * values.std(ddof=1) * factor
    row = runs.estimate(planted.leans).loc["target"]
    assert (row["over"], row["n"], row["se"]) == (
        "runs",
        5,
        pytest.approx(values.std(ddof=1) * factor),
    )
    row = row[["estimate", "low", "high", "bias", "same_sign", "runs"]]
    expected = [whole, whole - reach, whole + reach, values.mean() - whole, True, 5]
    np.testing.assert_allclose(row.astype(float), expected, atol=1e-9)
    assert row["low"] > 0


def test_the_papers_own_intervals():
    runs = resample(planted.corpus(2000), "partition", n=20)
    values = np.array([planted.leans(space)["target"] for space in runs])
    assert sum(space.info["corpus"]["documents"] for space in runs) == 2000
    ordered = np.sort(np.sqrt(100) * (values - values.mean()))
    theirs = runs.estimate(planted.leans, 0.9, "kozlowski").loc["target", ["low", "high"]]
    np.testing.assert_allclose(
        theirs.astype(float), values.mean() - ordered[[18, 1]] / np.sqrt(2000)
    )
    chart = el.plot.intervals(runs.estimate(planted.leans, 0.9, "kozlowski"))
    assert any("the class paper's range" in text for text in drawn_text(chart))


def test_a_partition_gives_no_interval_but_the_class_papers(corpus):
    runs = resample(corpus, "partition", n=5)
    for call in (
        lambda: runs.estimate(planted.leans),
        lambda: el.contrast(runs.space, runs, ["target"], [planted.ANCHORS]),
        lambda: el.Timeline({1: runs}).trace(planted.leans),
    ):
        with pytest.raises(ValueError, match="interval='kozlowski'"):
            call()


def test_gilroys_percentiles(corpus):
    runs = resample(corpus)
    values = np.array([planted.leans(space)["target"] for space in runs])
    gilroys = runs.estimate(planted.leans, 0.9, "percentile").loc["target", ["low", "high"]]
    np.testing.assert_allclose(gilroys.astype(float), np.percentile(values, [5, 95]))


def test_a_word_that_some_runs_lack_lowers_runs_and_is_never_zero():
    runs = resample(el.read_corpus([*planted.texts(100), "a1 rare a2 rare a3 rare a0"]), n=20)
    present = [space for space in runs if "rare" in space]
    assert 0 < len(present) < 20
    for analysis in (
        lambda space: el.project(space, ["rare"], [planted.ANCHORS]),
        lambda space: el.cosine(space["rare"], el.axis(space, planted.ANCHORS)),
    ):
        row = runs.estimate(analysis).iloc[0]
        assert row["runs"] == len(present)
        assert row["estimate"] + row["bias"] == pytest.approx(
            np.mean([analysis(s) for s in present])
        )


def test_a_unit_is_drawn_whole(corpus):
    for space in resample(corpus.take(np.arange(490)), "subsets", unit="author"):
        assert space.info["corpus"]["documents"] in (440, 450)


def test_too_little_text_is_refused(corpus, sotu):
    with pytest.raises(ValueError, match="parts are too small"):
        resample(sotu, "partition", n=20)
    with pytest.raises(ValueError, match="at least 10 documents"):
        resample(corpus.take([0, 1, 2]))
