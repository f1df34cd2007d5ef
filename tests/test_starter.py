import re

from embedlab.data.manifests import manifests
from tests.helpers import ROOT


def test_the_starter_is_small_lower_case_and_in_frequency_order(starter):
    assert (ROOT / "embedlab/data/starter.npz").stat().st_size <= 20_000_000
    assert starter.vectors.shape == (70_000, 300)
    assert all(word == word.lower() for word in starter)
    ranks = [starter.words.index(word) for word in ("the", "house", "obese", "penurious")]
    assert ranks == sorted(ranks)
    assert {"non-profit", "sweetness", "lgbtq", "null", "nan"} <= set(starter)


def test_the_starter_has_the_surveys_items(starter, real_data):
    text = (real_data / "studies/survey_means_weighted.csv").read_text(encoding="utf-8")
    items = re.findall(r"^\w+", text, flags=re.MULTILINE)
    assert len(items) == 59 and all(item in starter for item in items)


def test_every_manifest_credits_its_source():
    for name, entry in manifests().items():
        assert {"format", "kind", "about", "source", "licence", "citation"} <= set(entry), name
