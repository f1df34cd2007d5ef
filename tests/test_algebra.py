import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import embedlab as el


@st.composite
def spaces(draw):
    """Five words a to e, of lengths that differ by up to a million times."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows = random.normal(size=(5, draw(st.integers(6, 40)))) * 10 ** random.uniform(-3, 3, (5, 1))
    return el.Space(list("abcde"), rows.astype(draw(st.sampled_from([np.float32, np.float64]))))


subspaces = st.lists(st.sampled_from("bcde"), min_size=1, max_size=6)


@given(spaces(), subspaces)
def test_rejection_is_orthogonal_and_idempotent(space, words):
    away = [space[word] for word in words]
    rest = space["a"] | away
    assert max(abs(el.cosine(rest, vector)) for vector in away) < 1e-9
    np.testing.assert_allclose(rest | away, rest, atol=1e-9 * np.linalg.norm(rest))


@given(spaces(), subspaces)
def test_rejection_is_the_least_squares_residual(space, words):
    columns, a = np.array([space[word] for word in words]).T, np.asarray(space["a"])
    residual = a - columns @ np.linalg.lstsq(columns, a)[0]
    rest = el.reject(space["a"], [space[word] for word in words])
    np.testing.assert_allclose(rest, residual, atol=1e-7 * np.linalg.norm(a))


@given(spaces(), st.floats(0.01, 100))
def test_cosine_is_symmetric_and_ignores_length(space, factor):
    a, b = space["a"], space["b"]
    assert el.cosine(np.float64(factor) * a, b / factor) == pytest.approx(el.cosine(b, a))
    assert el.cosine(-a, b) == pytest.approx(-el.cosine(a, b))


@given(spaces())
def test_arithmetic_matches_numpy(space):
    a, b, c = space.vectors[:3].astype(float)
    np.testing.assert_allclose(sum([space["a"], space["b"]]) - 2 * space["c"], a + b - 2 * c)
    np.testing.assert_allclose(space.vectors @ space["a"], space.vectors @ a)


@given(spaces())
def test_debias_rejects_from_every_word_but_the_kept(space):
    away = space["b"] / np.linalg.norm(space["b"]) - space["c"] / np.linalg.norm(space["c"])
    debiased = el.debias(space, away, keep=["a"])
    np.testing.assert_array_equal(debiased["a"], space["a"])
    for word in "bcde":
        assert el.cosine(debiased[word], space[word] | away) == pytest.approx(1)
        assert abs(el.cosine(debiased[word], away)) < 1e-5


def test_rejection_agrees_with_whatlies(starter):
    theirs = starter.to_whatlies(["community", "town"])
    expected = (theirs["community"] | theirs["town"]).vector
    np.testing.assert_allclose(starter["community"] | starter["town"], expected, atol=1e-5)


def test_rejecting_a_vector_from_itself_is_an_error(small):
    cat, dog = small["cat"], small["dog"]
    for vector, away in [(cat, cat), (cat, -3 * cat), (cat + dog, [dog, cat])]:
        with pytest.raises(ValueError, match="Nothing is left"):
            el.reject(vector, away)


def test_debias_drops_and_names_a_word_that_it_empties(small):
    with pytest.warns(el.DroppedWordsWarning, match="'cat'"):
        debiased = el.debias(small, small["cat"])
    assert "cat" not in debiased and np.isfinite(debiased.neighbours("dog")).all()


def test_a_name_records_the_arithmetic(small):
    cat, dog, bus = small["cat"], small["dog"], small["bus"]
    assert (cat - (dog + bus)).name == "cat - (dog + bus)"
    assert ((cat - 2 * dog) | [dog, bus]).name == "(cat - 2 * dog) | [dog, bus]"
