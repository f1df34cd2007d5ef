import numpy as np
import pytest

import embedlab as el

FORMS = ["immigrant", "immigration"]


@pytest.fixture
def space():
    words = [*FORMS, "emigrant", "native", "nation", "a*b", *(f"w{n}" for n in range(60))]
    return el.Space(words, np.random.default_rng(0).normal(size=(len(words), 4)))


def test_a_wildcard_stands_for_its_words_wherever_they_are_looked_up(space):
    assert "Immigr*" in space and "zz*" not in space and space["a*b"].words == ("a*b",)
    assert space.subset(["*grant"]).words == ["immigrant", "emigrant"]
    np.testing.assert_allclose(space["immigr*"], el.centroid(space, FORMS))
    poles = el.Anchors(["immigr*"], ["nati*"])
    np.testing.assert_allclose(
        el.axis(space, poles), el.axis(space, el.Anchors(FORMS, ["native", "nation"]))
    )
    for table in (
        el.project(space, ["immigr*"], poles),
        el.compare(space, space, ["immigr*"]),
        el.contrast(space, space, ["immigr*"], [poles]),
        el.Timeline({1: space}).project(["immigr*"], [poles]),
    ):
        assert list(table.index.get_level_values("word")) == FORMS
    with pytest.warns(el.DroppedWordsWarning, match=r"'zz\*'"):
        el.project(space, ["zz*"], poles)
    with pytest.raises(ValueError, match="cannot be half of a pair"):
        el.axis(space, "immigr*/native")


def test_periods_share_the_words_of_a_wildcard(space):
    timeline = el.Timeline({1: space.subset(space.words[1:]), 2: space})
    poles = el.Anchors(["immigr*"], ["nati*"])
    with pytest.warns(el.DroppedWordsWarning, match="not every period has: 'immigrant'"):
        assert timeline.project(["w1"], [poles])["estimate"].nunique() == 1
    with pytest.warns(el.DroppedWordsWarning, match="compared models, so left out: 'immigrant'"):
        traced = timeline.trace(lambda space: el.project(space, ["w1"], poles))
    assert traced.iloc[:, 0].nunique() == 1


def test_a_wildcard_is_found_in_a_corpus():
    corpus = el.read_corpus(["Immigration law", "an immigrant worker", "l'immigration"])
    assert list(corpus.contexts("immigr*")["word"]) == ["Immigration", "immigrant", "immigration"]
    assert list(corpus.contexts("immigr* law").index) == [0]
