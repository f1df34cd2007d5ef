from gensim.test.utils import datapath

import embedlab as el
from benchmarks.measure import at_least, seconds


def run():
    space = el.load("starter")
    model, sections = space.to_gensim(), []
    theirs = seconds(
        lambda: sections.extend(model.evaluate_word_analogies(datapath("questions-words.txt"))[1])
    )
    assert list(el.analogy_test(space)["correct"]) == [len(s["correct"]) for s in sections[:-1]]
    ours = seconds(lambda: el.analogy_test(space), repeats=3)
    yield at_least("Analogy test, with the same answers: speed against gensim", theirs / ours, 25)
