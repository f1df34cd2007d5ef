import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

import embedlab as el

PAIRS = [("rich", "poor"), ("wealth", "poverty"), ("luxury", "cheap"), ("mansion", "shack")]


def unit(vector):
    return np.asarray(vector, dtype=float) / np.linalg.norm(vector)


def naive_svm(high, low):
    """The dual problem of a linear SVM with C = 1, by a general optimiser."""
    signs = np.repeat([1, -1], [len(high), len(low)])
    rows = np.vstack([high, low]) * signs[:, None]
    weights = minimize(
        lambda a: (a @ rows) @ (a @ rows) / 2 - a.sum(),
        np.zeros(len(rows)),
        jac=lambda a: rows @ (a @ rows) - 1,
        bounds=[(0, 1)] * len(rows),
        constraints={"type": "eq", "fun": lambda a: a @ signs},
        tol=1e-14,
    ).x
    return weights @ rows


@pytest.mark.parametrize("method", ["pairs", "means", "pca", "svm"])
def test_each_method_equals_its_naive_formula(starter, method):
    anchors = el.anchors("affluence")
    high, low = (
        np.array([unit(starter[w]) for w in p]) for p in (anchors.positive, anchors.negative)
    )
    first = np.linalg.eigh((high - low).T @ (high - low))[1][:, -1]
    naive = {
        "pairs": lambda: np.mean([unit(offset) for offset in high - low], axis=0),
        "means": lambda: unit(high.mean(axis=0)) - unit(low.mean(axis=0)),
        "pca": lambda: first * np.sign(first @ (high - low).sum(axis=0)),
        "svm": lambda: naive_svm(high, low),
    }
    built = el.axis(starter, anchors, method)
    np.testing.assert_allclose(built, unit(naive[method]()), atol=1e-4)
    np.testing.assert_allclose(built.flip(), -np.asarray(built), atol=1e-4)
    assert built.flip().poles.labels == ("poor", "rich")


def test_the_default_method_follows_the_anchors(starter):
    assert el.axis(starter, "gender").method == "pairs"
    assert el.axis(starter, "purity").method == "means"
    with pytest.raises(ValueError, match="needs pairs"):
        el.axis(starter, "purity", "pca")


def test_a_broken_pair_is_dropped_whole_and_a_repeated_one_counts_once(starter):
    messy = el.Anchors.from_pairs([*PAIRS, ("Rich", "Poor"), ("affluent", "destitude")])
    with pytest.warns(el.DroppedWordsWarning, match="destitude.*destitute"):
        built = el.axis(starter, messy)
    assert built.dropped == ["affluent", "destitude"] and built.poles.pairs == PAIRS
    np.testing.assert_allclose(built, el.axis(starter, el.Anchors.from_pairs(PAIRS)))


def test_a_built_in_list_warns_only_when_most_of_it_is_lost(starter):
    assert el.axis(el.load(starter, limit=30_000), "affluence").dropped
    with pytest.warns(el.DroppedWordsWarning, match="Only .*affluence"):
        el.axis(el.load(starter, limit=12_000), "affluence")


@pytest.mark.parametrize(
    ("anchors", "cause"),
    [
        (el.Anchors(["rich"], ["qqqq"]), "no negative word"),
        (el.Anchors.from_pairs([("rich", "qqqq"), ("zzzzq", "poor")]), "no complete pair"),
        (el.Anchors(["rich", "poor"], ["poor", "rich"]), "at both poles"),
        (el.Anchors(["rich", "poor"], ["Poor", "Rich"]), "cancel out"),
        (el.Anchors.from_pairs([("Black", "black")]), "same vector"),
        ("afluence", "Try 'affluence'"),
        (PAIRS, "from_pairs"),
    ],
)
def test_unusable_anchors_are_an_error(starter, anchors, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        el.axis(starter, anchors)


def test_project_gives_a_row_per_word_as_asked_and_one_warning(starter):
    typed = el.Anchors(["hot", "warmm"], ["cold"])
    with pytest.warns(el.DroppedWordsWarning, match="tenis.*warmm") as caught:
        table = el.project(starter, ["Golf", "tenis", "null", "Golf"], ["affluence", typed, typed])
    assert len(caught) == 1
    assert list(table.index) == ["Golf", "tenis", "null", "Golf"]
    assert list(table) == ["affluence", "hot/cold", "hot/cold (2)"]
    assert table.loc["tenis"].isna().all()
    expected = el.cosine(starter["golf"], el.axis(starter, "affluence"))
    assert table.iloc[0, 0] == pytest.approx(expected)


def test_extremes_and_suggestions_leave_out_the_anchors(starter):
    built = el.axis(starter, "gender")
    scores = el.project(starter, starter.words, [built])["gender"].drop(list(built.words))
    expected = [*scores.nlargest(3).index, *scores.nsmallest(3).index[::-1]]
    assert list(el.extremes(starter, built, n=3).index) == expected
    among = el.extremes(starter, built, n=1, among=["she", "nurse", "table", "quarterback"])
    assert list(among.index) == ["nurse", "quarterback"]
    suggested = el.suggest_anchors(starter, "gender")
    assert scores[suggested["positive"]].min() > 0.1 > 0 > scores[suggested["negative"]].max()


def test_regression_equals_scikit_learns(starter):
    from sklearn.linear_model import LinearRegression

    names, words = ["affluence", "education", "cultivation"], starter.words[:5000]
    scores = el.project(starter, words, names)
    z = (scores - scores.mean()) / scores.std()
    fit = el.regress(starter, names[0], names[1:], words)
    expected = LinearRegression().fit(z[names[1:]], z[names[0]]).coef_
    np.testing.assert_allclose(fit["coefficient"], expected, atol=1e-5)
    np.testing.assert_allclose(fit["alone"], scores.corr().iloc[0, 1:], atol=1e-5)
    with pytest.raises(ValueError, match="copy"):
        el.regress(starter, "affluence", ["status", "status"])


def test_three_axes_are_distorted_only_if_they_leave_a_plane():
    space = el.Space(list("abcd"), [[1, 0, 0], [0, 1, 0], [-1, 1, 0], [0, 0, 1]])
    flat = el.distortion(el.angles(space, [space[w] for w in "abc"]))
    np.testing.assert_allclose(flat, [[90, 90], [135, 135], [45, 45]])
    solid = el.distortion(el.angles(space, [space[w] for w in "abd"]))
    assert abs(solid.iloc[2]["true"] - solid.iloc[2]["in a plane"]) == pytest.approx(90)


def test_validation_equals_fishers_formula_and_leaves_out_anchors(starter):
    rated = pd.Series(
        {"Yacht": 9, "caviar": 7, "golf": 8, "bus": 3, "slum": 1, "rich": 9, "qqq": 2}
    )
    result = el.validate(starter, "affluence", rated)
    r = el.project(starter, rated.index[:5], ["affluence"])["affluence"].corr(rated)
    assert (result.n, result.dropped) == (5, ["qqq", "rich"])
    expected = np.tanh(np.arctanh(r) + np.array([0, -1.95996, 1.95996]) / np.sqrt(2))
    np.testing.assert_allclose([result.r, result.low, result.high], expected, atol=1e-4)


def test_weat_counts_every_repartition_when_they_are_few(starter):
    x, y, a, b = ["rose", "ant", "lily"], ["flea", "tulip", "wasp"], ["love", "joy"], ["filth"]
    lean = {w: np.mean([el.cosine(starter[w], starter[v]) for v in a]) for w in x + y}
    lean = {w: value - el.cosine(starter[w], starter["filth"]) for w, value in lean.items()}
    sums = [sum(lean[w] for w in part) for part in itertools.combinations(x + y, 3)]
    result = el.weat(starter, targets=(x, y), attributes=(a, b))
    assert result.exact and result.p_value == np.mean(np.array(sums) >= sums[0])


def test_the_analogy_and_similarity_tests_give_gensims_scores(starter):
    from gensim.test.utils import datapath

    part = el.load(starter, limit=4000)
    # Capitals too: gensim takes a word's first spelling, and accepts any as the answer.
    noise = np.random.default_rng(0).normal(0, 0.05, (2000, 300))
    words = part.words + [word.upper() for word in part.words[:2000]]
    space = el.Space(words, np.vstack([part.vectors, part.vectors[:2000] + noise]))
    model = space.to_gensim()
    _, sections = model.evaluate_word_analogies(datapath("questions-words.txt"))
    ours = el.analogy_test(space)
    assert list(ours["correct"]) == [len(section["correct"]) for section in sections[:-1]]
    assert list(ours["asked"] - ours["correct"]) == [len(s["incorrect"]) for s in sections[:-1]]

    pearson, spearman, unknown = model.evaluate_word_pairs(datapath("wordsim353.tsv"))
    row = el.similarity_test(space).loc["WordSim-353"]
    assert [row["pearson"], row["spearman"]] == pytest.approx([pearson[0], spearman[0]], abs=1e-4)
    assert 100 * (1 - row["asked"] / row["pairs"]) == pytest.approx(unknown)


def test_a_space_without_the_questions_words_is_asked_nothing(awkward):
    assert (
        el.analogy_test(awkward)["asked"].sum() == el.similarity_test(awkward)["asked"].sum() == 0
    )


def test_vectors_stand_among_the_words(starter):
    sports = el.centroid(starter, ["golf", "tennis"]).named("sports")
    step = starter["king"] - starter["man"]
    table = el.project(starter, ["golf", sports, step], "affluence")["affluence"]
    assert list(table.index) == ["golf", "sports", "king - man"]
    assert table["sports"] == pytest.approx(el.cosine(sports, el.axis(starter, "affluence")))
    intervals = el.project_intervals(starter, ["golf", sports, step], "affluence")
    np.testing.assert_allclose(intervals["estimate"], table)
    assert "'tennis'" in el.methods(table)
    with pytest.raises(ValueError, match="different spaces"):
        el.project(starter, [el.Space(["a"], np.ones((1, 300)))["a"]], "affluence")


def test_a_plain_vector_is_an_axis_or_the_error_says_why_not(starter):
    step = starter["woman"] - starter["man"]
    for axes in (step, [step], np.asarray(step), [np.asarray(step)], {"step": step}):
        assert el.project(starter, ["nurse"], axes).iloc[0, 0] == pytest.approx(
            el.cosine(starter["nurse"], step)
        )
        for call in (
            lambda axes: el.project_intervals(starter, ["nurse"], axes),
            lambda axes: el.contrast(starter, starter, ["nurse"], axes),
            lambda axes: el.Timeline({1: starter}).project(["nurse"], axes),
        ):
            with pytest.raises(TypeError, match="is a plain vector, and this needs anchors"):
                call(axes)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("rich poor", "holds no pairs"),
        ("rich/poor, wealthy", "'wealthy' is no pair"),
        ("zzq/qqz", "no complete pair"),
    ],
)
def test_an_error_about_one_of_several_axes_names_it(starter, typed, cause):
    with pytest.raises(ValueError, match=cause) as error:
        el.project(starter, ["golf"], {"sex": "gender", "money": typed})
    assert "'money'" in str(error.value)
