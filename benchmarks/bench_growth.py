"""Time and memory of training on the whole of the UN debates, against a tenth of them."""

import embedlab as el
from benchmarks.debates import part_of_debates
from benchmarks.measure import apart, at_most, noted, peak_gigabytes, seconds

RECIPES = {"SkipGram": el.SkipGram(dimensions=100, epochs=2), "PPMI": el.PPMI(dimensions=100)}


def train(name, share):
    """Seconds, the gigabytes that training adds, and the vocabulary."""
    corpus, times, spaces = part_of_debates(share), [], []
    el.train(corpus.take(range(10)), RECIPES[name])
    before = peak_gigabytes(lambda: seconds(corpus.counts))
    peak = peak_gigabytes(
        lambda: times.append(seconds(lambda: spaces.append(el.train(corpus, RECIPES[name]))))
    )
    return times[0], peak - before, len(spaces[0])


def run():
    for name in RECIPES:
        tenth, whole = apart(train, name, 0.1), apart(train, name, 1)
        time, memory, words = (a / b for a, b in zip(whole, tenth, strict=True))
        job = f"`{name}`, all the debates against a tenth"
        if name == "SkipGram":
            yield noted("All the debates against a tenth: vocabulary", words, "×")
            yield at_most(f"{job}: time", time, 12)
        else:
            yield noted(f"{job}: time", time, "×")
        yield noted("… memory", memory, "×")
        yield noted("… memory for all of them", whole[1], " GB")
