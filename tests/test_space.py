import inspect
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import embedlab as el
from tests.helpers import AWKWARD


def test_neighbours_equal_the_naive_formula(small):
    cat = small.vectors[0]
    naive = {
        word: row @ cat / np.sqrt((row @ row) * (cat @ cat))
        for word, row in zip(small.words[1:], small.vectors[1:], strict=True)
    }
    expected = pd.Series(naive).sort_values(ascending=False)
    found = small.neighbours("cat", k=99)
    assert list(found.index) == list(expected.index)
    np.testing.assert_allclose(found, expected)
    np.testing.assert_allclose(small.similarities(small.words)["cat"][found.index], expected)


def test_neighbours_of_arithmetic_leave_out_its_words(small):
    found = small.neighbours(small["cat"] - small["dog"] + small["bus"], k=99)
    assert set(found.index) == {"car", "new_york", "tea"}


def test_a_rejected_word_is_not_hidden_from_the_neighbours(small):
    assert small.neighbours(small["cat"] | small["dog"], k=99)["dog"] == pytest.approx(0, abs=1e-9)


def test_lookup_lowers_case_only_in_an_uncased_space(small):
    assert small["New York"].name == "new_york"
    cased = el.Space(["Bush", "bush", "tree"], np.eye(3))
    assert cased["Bush"].name == "Bush"
    assert "Tree" not in cased
    assert "Bush" not in cased.subset(["bush", "tree"])


@pytest.mark.parametrize(
    ("typo", "meant"),
    [("comunity", "community"), ("recieve", "receive"), ("freind", "friend"), ("obese ", "obese")],
)
def test_a_typo_gets_a_suggestion_and_not_a_result(starter, typo, meant):
    with pytest.raises(el.UnknownWordError, match=f"Did you mean '{meant}'") as caught:
        starter[typo]
    assert pickle.loads(pickle.dumps(caught.value)).suggestions[0] == meant


@pytest.mark.parametrize(
    ("words", "vectors", "cause"),
    [
        (["a", "a"], np.eye(2), "repeat: 'a'"),
        (["a", "b"], [[1, 0], [0, 0]], "all zeros.*'b'"),
        (["a", "b"], [[np.nan, 1], [0, 1]], "finite.*'a'"),
        (["a", "b"], [[np.inf, 1], [0, 1]], "finite.*'a'"),
        (["a"], np.eye(2), "1 words but 2 rows"),
        (["a", "b"], [[1, 2], [3]], "one length"),
        ([], [], "a row of numbers per word"),
        ("ab", np.eye(2), "not a string"),
        (["a", np.nan], np.eye(2), "keep_default_na"),
    ],
)
def test_a_bad_space_is_refused_with_its_cause(words, vectors, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        el.Space(words, vectors)


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda s: el.centroid(s, "cat"), r"Write \['cat'\]"),
        (lambda s: el.centroid(s, []), "empty"),
        (lambda s: el.centroid(s, ["zebra"]), "None of these"),
        (lambda s: s.subset("cat"), "not a string"),
        (lambda s: s[["cat", "dog"]], "one word at a time"),
        (lambda s: s.neighbours(["cat", "dog"]), "el.centroid"),
        (lambda s: s.neighbours("cat", k=0), "k must be"),
        (lambda s: el.cosine("cat", "dog"), r"space\['cat'\]"),
        (lambda s: s["cat"] | "dog", r"space\['dog'\]"),
        (lambda s: s["cat"] * s["dog"], "el.cosine"),
        (lambda s: s.neighbours(s["cat"] + s["dog"] - s["cat"] - s["dog"]), "no direction"),
        (lambda s: el.debias(s, s["cat"], keep="dog"), "not a string"),
        (lambda s: el.project(s, ["cat"], ["dog"]), r"space\['dog'\]"),
        (lambda s: el.load(np.eye(2)), "el.Space"),
    ],
)
def test_a_beginners_slip_gets_advice(small, slip, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        slip(small)


def test_a_space_cannot_be_changed():
    matrix = np.eye(2)
    space = el.Space(["a", "b"], matrix)
    matrix[0, 0] = 5
    space.words.append("c")
    assert space.vectors[0, 0] == 1 and space.words == ["a", "b"]
    with pytest.raises(ValueError, match="read-only"):
        space.vectors[0, 0] = 5


def test_centroid_is_the_mean_as_stored_and_names_what_it_dropped(small):
    with pytest.warns(el.DroppedWordsWarning, match="'dogg' .did you mean 'dog'") as caught:
        mean = el.centroid(small, ["cat", "Cat", "bus", "dogg"])
    assert len(caught) == 1 and caught[0].filename == __file__
    np.testing.assert_allclose(mean, small.vectors[[0, 3]].mean(axis=0))
    assert mean.dropped == (small["tea"] | mean).dropped == ["dogg"]


def test_vectors_of_two_models_do_not_mix(small):
    other = el.Space(small.words, small.vectors[:, ::-1])
    for mix in (el.cosine, el.reject, lambda a, b: a + b, lambda a, b: small.neighbours(b)):
        with pytest.raises(ValueError, match="different spaces"):
            mix(small["cat"], other["cat"])


def test_parts_and_round_trips_stay_comparable(small):
    copies = [small.subset(["dog", "cat"]), el.load(small, limit=2)]
    copies += [el.load(small.to_gensim()), el.load(small.to_whatlies(["dog", "cat"]))]
    for copy in copies:
        assert el.cosine(copy["cat"], small["cat"]) == pytest.approx(1)


def test_an_exported_model_that_was_rotated_is_another_space(small):
    model = small.to_gensim()
    model.vectors = model.vectors[:, ::-1]
    with pytest.raises(ValueError, match="different spaces"):
        el.cosine(el.load(model)["cat"], small["cat"])


def test_gensim_finds_the_same_neighbours(starter):
    theirs = dict(starter.to_gensim().most_similar("community", topn=20))
    assert starter.neighbours("community", k=20).to_dict() == pytest.approx(theirs, abs=1e-5)


def test_loading_gensim_drops_and_reports_zero_rows(small):
    model = small.to_gensim()
    model.vectors[1] = 0
    with pytest.warns(el.DroppedWordsWarning, match="'dog'"):
        space = el.load(model)
    assert space.info["dropped"] == ["dog"] and len(space) == 5
    np.testing.assert_allclose(space["car"], small["car"], rtol=1e-6)


def test_awkward_words_stay_words_in_tables(awkward):
    assert set(awkward.neighbours("null", k=99).index) == set(AWKWARD[1:])
    assert set(el.neighbourhood(awkward, "nan").scores.index) == set(AWKWARD)
    assert el.load(awkward.to_gensim()).words == AWKWARD


def test_import_loads_no_heavy_library():
    code = (
        "import sys, embedlab; print({'gensim', 'sklearn', 'altair', 'whatlies'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def first_parameter(name):
    value = getattr(el, name)
    return inspect.isfunction(value) and next(iter(inspect.signature(value).parameters), None)


@pytest.mark.parametrize("name", [n for n in el.__all__ if first_parameter(n) == "space"])
def test_a_models_name_in_place_of_the_model_is_explained(starter, name):
    given = dict.fromkeys(["anchors", "axis", "axes", "like", "outcome", "predictors"], "gender")
    given |= dict.fromkeys(["targets", "attributes"], (["cat"], ["dog"]))
    given |= {"word": "cat", "words": ["cat"], "away": starter["cat"], "ratings": {"cat": 1}}
    given |= {
        "space": "starter",
        "to": starter,
        "analysis": len,
        "corpus": el.read_corpus(["a cat"]),
    }
    parameters = inspect.signature(getattr(el, name)).parameters
    with pytest.raises(TypeError, match=r"Expected a space, but got str\. el\.load"):
        getattr(el, name)(**{key: given[key] for key in parameters if key in given})


def test_an_accent_is_found_however_it_was_typed(starter):
    assert starter["cafe\N{COMBINING ACUTE ACCENT}"].name == "café"
