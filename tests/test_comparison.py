import numpy as np
import pandas as pd
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import cosine as cosine_distance
from scipy.stats import ortho_group

import embedlab as el
from tests import planted
from tests.helpers import drawn_text


def rotated(space, noise=0.0, width=None, words=None):
    size = width or space.vectors.shape[1]
    turn = ortho_group.rvs(size, random_state=0)[: space.vectors.shape[1]]
    jitter = np.random.default_rng(1).normal(0, noise, (len(space), size))
    return el.Space(words or space.words, space.vectors @ turn + jitter)


def units(space):
    return space.vectors / np.linalg.norm(space.vectors, axis=1, keepdims=True)


@pytest.fixture(scope="module")
def base():
    vectors = np.random.default_rng(0).normal(0.3, 1, (1500, 12))
    return el.Space([f"w{n}" for n in range(1500)], vectors)


def test_the_three_measures_equal_their_naive_formulas(base):
    other = rotated(base, noise=0.5, width=16)
    a, b = np.pad(units(base), [(0, 0), (0, 4)]), units(other)
    turn, table = orthogonal_procrustes(a, b)[0], el.compare(base, other)
    for row in (0, 700, 1499):
        x, y = np.delete(a @ a[row], row), np.delete(b @ b[row], row)
        union = list({*np.argsort(-x)[:25], *np.argsort(-y)[:25]})
        naive = [
            np.corrcoef(x, y)[0, 1],
            1 - a[row] @ turn @ b[row],
            cosine_distance(x[union], y[union]),
        ]
        np.testing.assert_allclose(table.iloc[row], naive, atol=1e-4)
    pd.testing.assert_frame_equal(
        el.compare(base, other, ["w9", "w2"]), table.loc[["w9", "w2"]], atol=1e-6
    )


@pytest.mark.parametrize("size", [340, 1000, 7000])
def test_a_rotated_copy_is_alike_and_a_shuffled_one_is_not(starter, size):
    part = starter.subset(starter.words[1000 : 1000 + size])
    same = el.compare(part, rotated(part), part.words[:300])
    np.testing.assert_allclose(same, [[1, 0, 0]] * 300, atol=1e-3)
    mixed = el.Space(part.words, np.random.default_rng(0).permutation(part.vectors))
    unrelated = el.compare(part, mixed, part.words[:300]).mean()
    assert abs(unrelated["query_rank"]) < 0.05 and unrelated["drift"] > 2 / 3


def test_too_few_words_are_refused(starter):
    few = el.load(starter, limit=300)
    with pytest.raises(ValueError, match="too few to compare"):
        el.compare(few, rotated(few))
    part = el.load(starter, limit=1000)
    with pytest.raises(ValueError, match="too few to align"):
        el.align(el.Space(part.words[::-1], part.vectors), to=part)


@pytest.mark.parametrize("wide_first", [True, False])
def test_alignment_across_widths_and_cases_keeps_each_spaces_geometry(base, wide_first, tmp_path):
    wide = rotated(base, noise=0.2, width=20, words=[word.upper() for word in base])
    space, reference = (wide, base) if wide_first else (base, wide)
    with pytest.raises(ValueError, match=r"el\.align"):
        el.cosine(space["W1"], reference["W1"])
    el.align(space, to=reference).save(tmp_path / "aligned")
    aligned = el.load(tmp_path / "aligned")
    np.testing.assert_allclose(aligned.neighbours("W1"), space.neighbours("W1"))
    drift = el.compare(space, reference, ["W1"])["drift"].iloc[0]
    assert el.cosine(aligned["W1"], reference["W1"]) == pytest.approx(1 - drift, abs=1e-5)
    assert el.project(reference, ["W1"], [aligned["W1"]]).iloc[0, 0] == pytest.approx(
        1 - drift, abs=1e-5
    )
    assert (
        reference._cosines(aligned["W7"]).argmax()
        == aligned._cosines(reference["W7"]).argmax()
        == 7
    )
    assert el.cosine(aligned["W1"] | reference["W2"], reference["W2"]) == pytest.approx(0, abs=1e-9)


def test_alignment_on_chosen_words_ignores_the_others(base):
    vectors = rotated(base).vectors.copy()
    vectors[100:] *= -1
    aligned = el.align(el.Space(base.words, vectors), to=base, on=base.words[:100])
    assert el.cosine(aligned["w500"], base["w500"]) == pytest.approx(-1)


def test_the_percentile_allows_for_frequency(starter):
    """Noise grows with rarity, and one common word really changes."""
    part, generator = el.load(starter, limit=8000), np.random.default_rng(0)
    noisy = (
        units(part) + generator.normal(size=(8000, 300)) * np.linspace(0.01, 0.15, 8000)[:, None]
    )
    common, rare = part.words[300], part.words[7000:7020]
    noisy[300] += 0.6 * units(part)[5000]
    other = el.Space(part.words, noisy)
    assert el.compare(part, other, [common, *rare])["drift"].idxmin() == common
    standing = el.change_percentiles(part, other, [common, *rare])["drift"]
    assert standing[common] > 99 and 25 < standing[rare].mean() < 75


def test_neighbours_gained_and_lost():
    words = list("abcd")
    a = el.Space(words, [[1, 0], [1, 0.1], [1, 0.2], [0, 1]])
    b = el.Space([*words, "only"], [[1, 0], [1, 0.1], [0, 1], [1, 0.2], [1, 0]])
    assert el.compare_neighbours(a, b, "a", k=2)["change"].to_dict() == {
        "b": "kept",
        "c": "lost",
        "d": "gained",
    }


def test_contrast_is_not_moved_by_anchors_that_one_side_lacks(starter):
    rich = el.anchors("affluence").positive
    a = el.load(starter, limit=30_000)
    b = rotated(a.subset(word for word in a if word not in rich[:12]))
    table = el.contrast(a, b, ["golf", "boxing"], ["affluence"])
    np.testing.assert_allclose(table["difference"], 0, atol=1e-4)
    scores = el.project(
        b,
        b.words,
        [
            el.Anchors.from_pairs(
                p for p in el.anchors("affluence").pairs if p[0] in b and p[1] in b
            )
        ],
    )
    assert table["b"].iloc[0] == pytest.approx(
        ((scores - scores.mean()) / scores.std()).loc["golf"].iloc[0], abs=1e-4
    )


def test_contrast_of_ensembles_finds_only_the_planted_difference():
    a, b = (
        el.resample(planted.corpus(500, seed, lean), planted.RECIPE, n=10)
        for seed, lean in enumerate([0.9, 0.1])
    )
    table = el.contrast(a, b, ["target", "a9", "b9"], [planted.ANCHORS]).droplevel("axis")
    assert table.loc["target", "high"] < -1
    assert (table["low"].iloc[1:] < 0).all() and (table["high"].iloc[1:] > 0).all()


def test_the_noise_floor_holds_the_null_and_not_the_planted_difference():
    texts = planted.texts(600, 0, lean=0.9) + planted.texts(200, 1, lean=0.1)
    corpus = el.read_corpus(pd.DataFrame({"text": texts, "group": ["x"] * 600 + ["y"] * 200}))
    controls = el.shuffled(corpus, planted.RECIPE, by="group", n=10)
    assert [space.info["corpus"]["documents"] for space in controls.timelines[0].values()] == [
        600,
        200,
    ]

    def measure(a, b):
        return el.contrast(a, b, ["target", "a9"], [planted.ANCHORS])

    real = measure(*el.train_timeline(corpus, planted.RECIPE, by="group").values())
    floor = controls.between(measure)
    assert list(real["difference"].between(floor["low"], floor["high"])) == [False, True]
    assert "Grey band: what shuffled labels give." in drawn_text(
        el.plot.contrast(real, floor=floor)
    )
    halves = el.shuffled(corpus, planted.RECIPE, n=3).timelines[0]
    assert [space.info["corpus"]["documents"] for space in halves.values()] == [400, 400]
