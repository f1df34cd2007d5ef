"""A record as a paragraph for a paper's methods section."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from embedlab.core.guards import counted, quoted
from embedlab.text.copies import COPIES
from embedlab.text.corpus import TEXTS_CHECKSUM

AXIS_METHODS = {
    "pairs": "the mean offset of its pairs (Kozlowski, Taddy & Evans 2019)",
    "means": "the difference of its poles' means (Arseniev-Koehler & Foster 2022)",
    "pca": "the first singular vector of its pairs' offsets (Bolukbasi et al. 2016)",
    "svm": "the normal of a linear SVM (Arseniev-Koehler & Foster 2022)",
    "sum": "the difference of its poles' sums (Neuman, Turney & Cohen 2012)",
}
OVER_UNITS = (
    "Each {unit} counted once, and standard errors are cluster-robust (CR2; Bell & McCaffrey 2002)."
)
BOOTSTRAP = (
    "Tests are wild cluster bootstrap-t tests with 999 flips (Cameron, Gelbach & Miller 2008), "
    "with an extrapolated tail beyond them, adjusted by Holm's (1979) method."
)
REGRESSED = (
    "on “{formula}” (Rodriguez, Spirling & Stewart 2023), with {uses with all covariates} "
    "observations in {units} clusters."
)
# By the setting that calls for each.
CHECKS = {
    COPIES: "We left out {near copies left out} near copies of other texts, so that each counted once.",
    "halves": (
        "A sense's stability is its mean Jaccard overlap with the clusters of {halves} random halves "
        "of the data, in which each {unit} stayed whole (Hennig 2007)."
    ),
    "chance": "As a placebo, we computed the same figure for {chance}.",
    "baseline": (
        "The baseline is the same figure for a word at random positions in the same texts. We tested "
        "both the uses and their differences from that placebo, and report the larger p-value. To "
        "lie beyond the baseline, a result's whole interval had to."
    ),
    "percentile": (
        "The percentile ranks an effect, net of its baseline, among those of up to 100 words of "
        "like frequency."
    ),
    "standing": (
        "Their median is the baseline, and the percentile and the p-value rank our word among them."
    ),
    "p_within_time": (
        "Since language drifts, each effect other than that of time was also tested within short "
        "stretches of time."
    ),
}
VERDICT = (
    "We call a result clear if it passes its tests and lies beyond its placebo, ordinary if the "
    "placebo may account for it, and otherwise unclear."
)
ANALYSES = {
    "project": ["A word's score is its cosine with the axis."],
    "project_intervals": ["A word's score is its cosine with the axis."],
    "angles": ["We report the cosines between the axes."],
    "angle_intervals": ["We report the cosines between the axes."],
    "regress": ["We regressed words' standardised scores on one axis on those on the others."],
    "contrast": [
        "Scores were standardised over the {shared_words} words that both models have, on axes "
        "of the anchors that both have."
    ],
    "compare": [
        "We compared the {shared_words} shared words by query rank, drift and shift (Hamilton, "
        "Leskovec & Jurafsky 2016)."
    ],
    "validate": [
        "We correlated the rated words' scores with their ratings, leaving out the anchors."
    ],
    "suffix_test": ["We compared words in -{suffix} with their stems by a paired t-test."],
    "weat": ["We ran the Word Embedding Association Test (Caliskan, Bryson & Narayanan 2017)."],
    "score_documents": [
        "A document's score is the mean cosine of its words with the axis, with {weights} weights."
    ],
    "group_means": ["We averaged documents' scores by {by}.", OVER_UNITS],
    "scores of uses": [
        "By {by}, we took the cosine of the mean use with each axis, corrected for sampling noise.",
        "Each {unit} counted once.",
    ],
    "distances of uses": [
        "By {by}, we took squared distances between mean uses, less their sampling noise.",
        OVER_UNITS,
        BOOTSTRAP,
    ],
    "regression of uses": [
        f"We regressed these vectors {REGRESSED}",
        "A term's size is the squared length of its coefficients, less their sampling noise.",
        OVER_UNITS,
        BOOTSTRAP,
    ],
    "effects on uses": [
        f"We regressed each use's cosine with the axis {REGRESSED}",
        OVER_UNITS,
        BOOTSTRAP,
    ],
    "distinctive words": [
        f"We regressed the uses' cosines with each of the {{words tested}} commonest content words "
        f"around them, less the mean of those cosines, {REGRESSED}",
        OVER_UNITS,
        "We report the extremes, with p-values adjusted over all those words (Holm 1979).",
    ],
    "senses": [
        "We clustered the uses into {k} senses by k-means, at length one.",
    ],
}


def paragraph(record: dict[str, Any], caveat: str) -> str:
    settings = record["settings"]
    written = {name: _written(value) for name, value in settings.items()}
    try:
        steps = [sentence.format_map(written) for sentence in ANALYSES[record["analysis"]]]
    except KeyError:
        steps = [f"The analysis was embedlab's {record['analysis']!r}."]
    sentences = [*_data(record, written), *_axes(record["axes"]), *steps]
    sentences += [text.format_map(written) for name, text in CHECKS.items() if settings.get(name)]
    if settings.get("baseline") or settings.get("chance"):
        sentences.append(VERDICT)
    if "level" in settings and "over" in settings:
        level = f"{settings['level']:.0%} " if isinstance(settings["level"], float) else ""
        kind = (
            "intervals"
            if settings.get("interval", "t") == "t"
            else f"ranges ({written['interval']})"
        )
        # Without the column's name, which "authors (president)" has in brackets.
        over = written["over"].removesuffix(f" ({written.get('unit')})")
        sentences.append(f"We report {level}{kind} over {over}.")
    sentences += [caveat] if caveat else []
    if settings.get("dropped"):
        sentences.append(f"These words were missing: {quoted(settings['dropped'], 20)}.")
    return " ".join([*sentences, f"We used embedlab {version('embedlab')}."])


def _written(value: Any) -> str:
    if isinstance(value, list):
        return " or ".join(map(_written, value))
    return f"{value:,}" if isinstance(value, int) else str(value)


def _corpus(corpus: dict[str, Any]) -> str:
    facts = [
        f"{_written(corpus[name])} {name}" for name in ("documents", "words") if name in corpus
    ]
    facts += [_written(corpus["citation"])] if "citation" in corpus else []
    return f"{_written(corpus['name'])} ({'; '.join(facts)})"


def _models(models: list[dict[str, Any]]) -> Iterator[str]:
    origins = {(own.get("recipe"), own.get("corpus", {}).get(TEXTS_CHECKSUM)) for own in models}
    if len(models) > 1 and len(origins) == 1 and "recipe" in models[0]:
        # The periods of a timeline.
        corpus = models[0]["corpus"]
        sizes = [own["corpus"]["words"] for own in models]
        cited = f" ({corpus['citation']})" if "citation" in corpus else ""
        yield (
            f"We used {len(models)} models, each trained by {models[0]['recipe']} on a part of "
            f"{corpus['name']}{cited} that holds {min(sizes):,} to {max(sizes):,} words."
        )
        return
    for model in models:
        facts = [
            f"{model['dimensions']} dimensions",
            model.get("citation"),
            model.get("revision") and f"revision {model['revision'][:12]}",
        ]
        trained = (
            f", trained by {model['recipe']} on {_corpus(model['corpus'])}"
            if "recipe" in model
            else ""
        )
        known = "; ".join(filter(None, facts))
        yield f"We used the model {model.get('name', 'described above')} ({known}){trained}."


def _data(record: dict[str, Any], written: dict[str, str]) -> Iterator[str]:
    yield from _models(record["models"])
    if ends := record["settings"].get("change between the periods"):
        yield f"We took the change from the period {ends[0]} to the period {ends[-1]}."
    if "corpus" in written:
        yield f"The texts were {_corpus(record['settings']['corpus'])}."
    if "vectors" in written:
        what = "documents" if written["word"] == "documents" else f"uses of “{written['word']}”"
        sample = (
            f", sampled at random from {written['sampled from']},"
            if record["settings"]["sampled from"]
            else ""
        )
        how = "the mean of its word pieces in the encoder's last layer"
        if written["vectors"] == "à la carte":
            words = (
                "its words"
                if what == "documents"
                else f"the {written['window']} words to each side"
            )
            how = f"an à la carte embedding of {words} (Khodak et al. 2018)"
            how += f", whose matrix was {written['matrix']}"
        yield f"Each of {written['uses']} {what}{sample} was given a vector: {how}."


def _axes(axes: dict[str, Any]) -> Iterator[str]:
    for name, axis in axes.items():
        if "labels" in axis and isinstance(axis["method"], str):
            high, low = axis["labels"]
            size = ""
            if "positive" in axis:
                first = counted(len(axis["positive"]), "word")
                second = len(axis["negative"])
                size = f", with {first} at one pole and {second} at the other"
            credit = (
                f" Its anchors: {axis['credit'].rstrip('.')}."
                if axis["credit"] and isinstance(axis["credit"], str)
                else ""
            )
            yield f"The axis “{name}”, from {low} to {high}, is {AXIS_METHODS[axis['method']]}{size}.{credit}"
