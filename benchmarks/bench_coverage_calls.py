"""How often the other intervals hold the truth, and how often tests find what is not there."""

import embedlab as el
from benchmarks.measure import at_least, at_most
from tests import trials


def covered(job, tries):
    return at_least(f"{job}: covered, of {len(tries):,}", 100 * tries.mean(), 92, "%")


def found(job, tries):
    return at_most(f"{job}: false findings, of {len(tries):,}", 100 * tries.mean(), 8, "%")


def run():
    starter = el.load("starter")
    model = trials.unranked(el.alacarte(starter, el.read_corpus("sotu")))
    for job, options in [
        ('"freedom", presidents labelled at random', {}),
        (
            '"community", a quarter of the presidents against the rest',
            {"word": "community", "share": 0.25},
        ),
        ('"freedom", presidents in both groups', {"straying": 0.2}),
    ]:
        yield found(
            f"`distances`, {job}", trials.presidents_labelled_at_random(1000, model, **options)
        )
    yield found(
        "`distances`, 15 documents of 1 use against 60 of 10",
        trials.few_short_against_many_long(1000),
    )
    for gap in (0, 3):
        yield covered(
            f"`distances`, 8 authors against 22, true distance {gap**2}",
            trials.distances_over_authors(2000, gap),
        )
    yield covered(
        "`group_means`, 30 authors of very unequal output", trials.authors_of_unequal_output(2000)
    )
    yield covered("À la carte `project`, 10 authors", trials.cosines_over_authors(1000))
    yield found(
        "À la carte `project`, random words on purity", trials.ordinary_words_on_purity(400, model)
    )
    yield found(
        "`Timeline.angles`, identical vectors, six pairs in one period",
        trials.periods_that_lose_anchors(20, starter),
    )
    yield covered("Corrected cosine, 6 pairs and 20", trials.corrected_cosines(400))
    for method in ("pairs", "means", "pca", "svm"):
        yield covered(
            f"`project_intervals` by {method}, 20 pairs", trials.scores_over_anchors(50, method)
        )
    yield covered("`anchor_intervals`, gaps between words, 12 pairs", trials.gaps_over_anchors(100))
    yield found("`findings`, words whose true score is zero", trials.findings_of_nothing(50))
    for job, design in [
        ("presidents labelled at random", {}),
        ("speeches labelled at random", {"speeches": True}),
        ("presidents labelled at random, eras as controls", {"formula": "side + C(era)"}),
        ("the same, with the year too", {"formula": "side + C(era) + year"}),
    ]:
        for word in ("freedom", "immigration"):
            yield found(
                f'`regress`, "{word}", {job}',
                trials.terms_labelled_at_random(1000, model, word, **design),
            )
    yield found(
        "`regress`, 15 documents of 1 use against 60 of 10", trials.terms_of_unequal_documents(1000)
    )
    yield covered(
        "`regress` on an axis, eras as controls",
        1 - trials.terms_labelled_at_random(1000, model, "freedom", "side + C(era)", on="morality"),
    )
    yield found(
        "`distinctive`, any word of the list", trials.distinctive_words_of_nothing(400, model)
    )
    for share in (0.05, 0.5):
        yield covered(
            f"A sense's share of {share:.0%}, 10 authors", trials.shares_over_authors(2000, share)
        )
