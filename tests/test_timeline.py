import gzip
import shutil
import warnings
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import embedlab as el
from tests import planted
from tests.helpers import drawn_text


@pytest.fixture(scope="module")
def century(tmp_path_factory):
    return el.load_timeline(planted.write_century(tmp_path_factory.mktemp("century") / "c.zip", 45))


def change_in_angles(timeline):
    table = timeline.angles(planted.CLASS_AXES)["estimate"]
    return table[1990] - table[1900]


def test_the_planted_turn_is_found_and_the_other_angles_hold(century):
    change = change_in_angles(century)
    assert change["affluence", "education"] == pytest.approx(np.sin(np.radians(45)), abs=0.12)
    assert change.drop([("affluence", "education"), ("education", "affluence")]).abs().max() < 0.12


def test_without_a_planted_turn_none_is_found(tmp_path):
    shutil.unpack_archive(planted.write_century(tmp_path / "c.zip", 0), tmp_path / "folder")
    assert change_in_angles(el.load_timeline(tmp_path / "folder")).abs().max() < 0.05


def test_zero_rows_are_missing_words(century):
    assert "w5950" not in century[1900] and "w5950" in century[1990]
    with pytest.warns(el.DroppedWordsWarning, match="Not used before 1960.*'w5950'"):
        scores = century.project(["w5950", "w1"], ["affluence"])
    assert scores["estimate"].isna().sum() == 6 and set(scores["anchors"]) == {28}


def test_stability_and_movers(century):
    stability = century.stability(["education", "gender"])
    assert stability[1990, "gender", 1900] > 0.95 and stability[1910, "education", 1900] > 0.95
    assert stability[1990, "education", 1900] == pytest.approx(np.cos(np.radians(45)), abs=0.12)
    assert el.methods(stability).count("Model: HistWords") == 10
    among = el.Timeline(
        {
            p: century[p].subset(
                w
                for w in century[p]
                if w[1:].isdigit() or w in el.axis(century[p], "affluence").words
            )
            for p in (1900, 1990)
        }
    )
    assert among.movers("affluence").index[0] == among.movers().index[0] == "w0"


def test_trace_keeps_the_shape_of_any_result(century):
    two = century.between(1900, 1910)
    assert two.trace(len).to_dict() == {period: len(two[period]) for period in two}
    table = two.trace(lambda space: el.project(space, ["w1", "w2"], ["gender"]))
    assert table.index.names == ["period", "word"]
    pd.testing.assert_frame_equal(table.loc[1910], el.project(two[1910], ["w1", "w2"], ["gender"]))
    assert "↑ feminine" in drawn_text(el.plot.trace(table))
    with pytest.warns(el.DroppedWordsWarning, match="'typo'"):
        two.project(["w1", "typo"], ["gender"])


def test_a_period_with_too_few_anchors_is_blank(century):
    lost = el.anchors("education").positive[3:]
    thin = century[1900].subset(word for word in century[1900] if word not in lost)
    timeline = el.Timeline({1910: century[1910], 1900: thin})
    with pytest.warns(
        el.DroppedWordsWarning, match="anchors of 'education', and are left blank: 1900 has 3"
    ):
        table = timeline.project(["w1"], ["education", "gender"])
    assert list(table["estimate"].isna()) == [True, False, False, False]
    assert list(table["anchors"]) == [3, 20, 18, 20]
    with pytest.warns(el.DroppedWordsWarning, match="Left blank: 1900. This space has only 3"):
        traced = timeline.trace(lambda space: el.regress(space, "affluence", ["education"]))
    assert list(traced["coefficient"].isna()) == [True, False]


@pytest.fixture(scope="module")
def same_vectors(starter):
    late = el.load(starter, limit=40_000)
    lost = el.axis(late, "affluence").poles.positive[6:]
    return el.Timeline({1900: late.subset(w for w in late if w not in lost), 1990: late})


def test_anchors_that_come_and_go_make_no_trend(same_vectors):
    names = ["affluence", "status"]
    for call in (
        lambda **how: same_vectors.angles(names, **how)["estimate"],
        lambda **how: same_vectors.project(["golf", "boxing"], names, **how)["estimate"],
        lambda **how: same_vectors.trace(lambda space: el.angles(space, names), **how),
        lambda **how: same_vectors.trace(lambda space: -el.project(space, ["golf"], names), **how),
    ):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*Only 2.% of 'affluence'")
            shared, own = call(), call(anchors="own")
        np.testing.assert_allclose(shared.loc[1900], shared.loc[1990], atol=1e-9)
        assert np.abs(own.loc[1900] - own.loc[1990]).max(axis=None) > 0.01
        assert same_vectors[1990].checksum in el.methods(shared)
    assert set(same_vectors.angles(names)["anchors"]) == {6}
    assert same_vectors.stability(["affluence"]).iloc[0] == pytest.approx(1)
    assert same_vectors.stability(["affluence"], anchors="own").iloc[0] < 0.95


def test_a_bare_number_rests_on_shared_anchors_too(same_vectors):
    def bare(space):
        return el.cosine(el.axis(space, "affluence"), el.axis(space, "status"))

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*Only 2.% of 'affluence'")
        shared, own = same_vectors.trace(bare), same_vectors.trace(bare, anchors="own")
    assert shared[1900] == pytest.approx(shared[1990]) and abs(own[1900] - own[1990]) > 0.01


def test_one_rule_for_thin_axes_holds_everywhere(starter):
    part = el.load(starter, limit=30_000)
    lost = el.anchors("affluence").positive[2:]
    thin = part.subset(word for word in part if word not in lost)
    for call in (
        lambda: el.axis(thin, "affluence"),
        lambda: el.project(thin, ["golf"], "affluence"),
        lambda: el.contrast(part, thin, ["golf"], ["affluence"]),
        lambda: el.Timeline({1: part, 2: thin}).movers("affluence"),
        lambda: el.Timeline({1: thin}).trace(lambda space: el.axis(space, "affluence")),
    ):
        with pytest.raises(ValueError, match="only 2 complete pairs of 'affluence'"):
            call()


def test_periods_that_share_too_few_anchors_are_blank_and_say_why(century):
    high, space = el.anchors("affluence").positive, century[1900]
    halves = {
        n: space.subset(w for w in space if w not in lost)
        for n, lost in enumerate([high[:13], high[15:]])
    }
    with pytest.warns(
        el.DroppedWordsWarning, match="'affluence' is left blank, since the periods share only 2"
    ):
        assert el.Timeline(halves).project(["w1"], ["affluence"])["estimate"].isna().all()


def test_trace_passes_on_a_warning_that_one_period_raises(century):
    def analysis(space):
        if "w5905" not in space:
            warnings.warn("odd", FutureWarning, stacklevel=1)
        return 1

    with pytest.warns(FutureWarning, match="In 1900: odd"):
        century.trace(analysis)


def test_a_dated_corpus_with_intervals():
    texts = planted.texts(400, 0, lean=0.9) + planted.texts(400, 1, lean=0.1)
    corpus = el.read_corpus(pd.DataFrame({"text": texts, "date": ["1904"] * 400 + ["1917"] * 400}))
    timeline = el.train_timeline(corpus, planted.RECIPE, by=10, runs=6)
    table = timeline.project(["target"], [planted.ANCHORS]).droplevel(["word", "axis"])
    assert table["low"][1900] > 0 > table["high"][1910] and set(table["runs"]) == {6}
    mixed = el.Timeline({1900: timeline[1900], 1910: timeline[1910].space}).trace(planted.leans)
    assert list(mixed["low"].isna()) == [False, False, True, True]


@pytest.mark.parametrize("version", [2, 3])
def test_ngrams_count_as_often_as_they_occur(tmp_path, version):
    generator, grams = np.random.default_rng(0), planted.texts(900, length=5)
    counts = {
        gram: {year: int(generator.integers(1, 6)) for year in (1901, 1909, 1910)} for gram in grams
    }
    counts |= {"a1_NOUN b1 b2 b3 b4": {1901: 9999}, "_NOUN_ a1 b1 a1 b1": {1901: 9999}}
    lines = []
    for gram, years in counts.items():
        if version == 2:
            lines += [
                f"{gram.title() if '_' not in gram else gram}\t{year}\t{n}\t1"
                for year, n in years.items()
            ]
        else:
            lines.append("\t".join([gram, *(f"{year},{n},1" for year, n in years.items())]))
    for part in (0, 1):
        (tmp_path / f"{part}.gz").write_bytes(gzip.compress("\n".join(lines[part::2]).encode()))
    timeline = el.load_timeline(tmp_path, planted.RECIPE)
    assert list(timeline) == [1900, 1910]

    repeated = Counter({gram: counts[gram][1901] + counts[gram][1909] for gram in grams})
    expected = el.train(el.read_corpus(list(repeated.elements())), planted.RECIPE)
    assert timeline[1900].counts.to_dict() == expected.counts.to_dict()
    np.testing.assert_allclose(
        timeline[1900].similarities(expected.words),
        expected.similarities(expected.words),
        atol=1e-3,
    )


def test_a_cut_ngram_file_names_the_line(tmp_path):
    (tmp_path / "grams").write_text("a b c\t1900\t3\t1\nb c d\t19")
    with pytest.raises(ValueError, match="line 2"):
        el.load_timeline(tmp_path / "grams")
