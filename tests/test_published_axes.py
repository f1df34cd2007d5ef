"""The authors' own lists on the starter, against figures from plain NumPy on its source model."""

import json

import numpy as np
import pandas as pd
import pytest

import embedlab as el

pytestmark = pytest.mark.filterwarnings("ignore::embedlab.DroppedWordsWarning")


@pytest.fixture(scope="module")
def obesity(real_data):
    table, lists = pd.read_csv(real_data / "studies/obesity_anchor_words.csv"), {}
    for name, rows in table.groupby("dimension"):
        train, test = (
            [list(part["word"][part["pole"] == pole]) for pole in ("positive", "negative")]
            for part in (rows[rows["role"] != "test"], rows[rows["role"] == "test"])
        )
        paired = name != "purity"
        lists[name] = el.Anchors(*train, paired=paired, test=el.Anchors(*test) if paired else None)
    return lists


def test_the_obesity_figures(starter, obesity):
    axes = {n: el.axis(starter, obesity[n], "means") for n in ("gender", "purity", "health", "ses")}
    for name, expected in {"gender": 1.00, "health": 0.96, "ses": 0.95}.items():
        found = el.check(starter, axes[name]).accuracy.loc["held-out", "accuracy"]
        assert found == pytest.approx(expected, abs=0.01)
    cosines = el.angles(starter, axes)
    found = [cosines["purity"]["health"], cosines["ses"]["health"], cosines["purity"]["ses"]]
    np.testing.assert_allclose(found, [0.56, 0.35, 0.27], atol=0.05)
    scores = el.project(starter, ["obese", "slender", "skinny"], axes)
    np.testing.assert_allclose(scores.loc["obese"], [0.08, -0.11, -0.21, -0.14], atol=0.02)
    np.testing.assert_allclose(scores.loc["slender"], [0.16, 0.17, 0.05, 0.09], atol=0.02)
    np.testing.assert_allclose(scores.loc["skinny"].iloc[1:3], [-0.05, -0.06], atol=0.02)


def test_the_starters_analogies_and_wordsim(starter):
    total = el.analogy_test(starter).sum()
    assert total["correct"] / total["asked"] == pytest.approx(0.73, abs=0.02)
    assert el.similarity_test(starter)["spearman"]["WordSim-353"] == pytest.approx(0.71, abs=0.02)


@pytest.mark.parametrize(
    ("pairs", "rating", "r"),
    [("affluence", "class", 0.533), ("gender", "gender", 0.863), ("race", "race", 0.332)],
)
def test_the_survey_correlations(starter, survey_on_hand, pairs, rating, r):
    result = el.validate(
        starter, f"kozlowski/{pairs}", el.ratings("kozlowski/survey", f"{rating}_mean")
    )
    assert result.n == 59 and result.r == pytest.approx(r, abs=0.01)


def test_built_in_axes_agree_with_the_authors(starter, real_data, obesity):
    theirs = {name: el.axis(starter, anchors, "means") for name, anchors in obesity.items()}
    for name, rows in pd.read_csv(real_data / "studies/class_pairs_transcribed.csv").groupby(
        "dimension"
    ):
        theirs[name] = el.Anchors(rows["positive"], rows["negative"], paired=True)
    theirs["race"] = real_data / "studies/race_pairs.csv"
    cosines = {name: el.angles(starter, [name, axis]).iloc[0, 1] for name, axis in theirs.items()}
    print(pd.Series(cosines).round(2))
    assert len(cosines) == 11 and min(cosines.values()) > 0.6


@pytest.fixture(scope="module")
def google_news(real_data):
    return el.load(real_data / "vectors/google-news-weat-words.txt")


@pytest.mark.parametrize(
    ("lists", "published"),
    [
        ("flowers insects pleasant_5 unpleasant_5a", 1.54),
        ("male_names female_names career family", 1.89),
        ("math arts male_terms female_terms", 0.97),
    ],
)
def test_weat_gives_the_published_effect_sizes(google_news, real_data, lists, published):
    sets = json.loads((real_data / "studies/WEAT.json").read_text())
    x, y, a, b = (sets[name] for name in lists.split())
    result = el.weat(google_news, targets=(x, y), attributes=(a, b))
    assert result.effect_size == pytest.approx(published, abs=0.006)
    assert 0 < result.p_value < 0.03


def test_pairdir_on_google_news(google_news):
    pairs = "male/female man/woman boy/girl brother/sister he/she him/her his/hers son/daughter"
    anchors = el.Anchors.from_pairs(pair.split("/") for pair in pairs.split())
    assert el.check(google_news, anchors).pairdir == pytest.approx(0.5121, abs=1e-4)
