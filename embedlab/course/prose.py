"""A record as a paragraph for a paper's methods section."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from embedlab.core.guards import quoted
from embedlab.text.corpus import TEXTS_CHECKSUM

AXIS_METHODS = {
    "pairs": "the mean offset of its pairs (Kozlowski, Taddy & Evans 2019)",
    "means": "the difference of its poles' means (Arseniev-Koehler & Foster 2022)",
    "pca": "the first singular vector of its pairs' offsets (Bolukbasi et al. 2016)",
    "svm": "the normal of a linear SVM (Arseniev-Koehler & Foster 2022)",
    "sum": "the difference of its poles' sums (Neuman, Turney & Cohen 2012)",
}
OVER_UNITS = (
    "Each of the {over} counted once, with cluster-robust (CR2) errors (Bell & McCaffrey 2002)."
)
BOOTSTRAP = (
    "Tests are wild cluster bootstrap-t tests with 999 flips (Cameron, Gelbach & Miller 2008), "
    "adjusted by Holm's (1979) method."
)
REGRESSED = (
    "on {formula} (Rodriguez, Spirling & Stewart 2023), over {uses with all covariates} uses in "
    "{units} units."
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
    "weat": ["We ran the Word Embedding Association Test (Caliskan, Bryson & Narayanan 2017)."],
    "score_documents": [
        "A document's score is the mean cosine of its words with the axis, with {weights} weights."
    ],
    "group_means": ["We averaged documents' scores by {by}.", OVER_UNITS],
    "scores of uses": [
        "By {by}, we took the cosine of the mean use with each axis, corrected for sampling noise."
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
        f"We regressed the uses' cosines with each of the {{words tested}} nearest content words {REGRESSED}",
        OVER_UNITS,
        "We report the extremes, with p-values adjusted over all those words (Holm 1979).",
    ],
    "senses": [
        "We clustered the uses into {k} senses by k-means, at length one.",
        "Stability is the mean Jaccard overlap with clusters from ten random halves of the "
        "{over} (Hennig 2007).",
    ],
}


def paragraph(record: dict[str, Any]) -> str:
    settings = record["settings"]
    written = {name: _written(value) for name, value in settings.items()}
    try:
        steps = [sentence.format_map(written) for sentence in ANALYSES[record["analysis"]]]
    except KeyError:
        steps = [f"The analysis was embedlab's {record['analysis']!r}."]
    sentences = [*_data(record, written), *_axes(record["axes"]), *steps]
    if "level" in settings and "over" in settings:
        level = f"{settings['level']:.0%} " if isinstance(settings["level"], float) else ""
        kind = (
            "Intervals"
            if settings.get("interval", "t") == "t"
            else f"Ranges ({written['interval']})"
        )
        sentences.append(f"{level}{kind.lower() if level else kind} are over {written['over']}.")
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
        corpus, sizes = models[0]["corpus"], [own["corpus"]["words"] for own in models]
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
            size = (
                f", from {len(axis['positive'])} and {len(axis['negative'])} words"
                if "positive" in axis
                else ""
            )
            credit = (
                f" Its anchors: {axis['credit'].rstrip('.')}."
                if axis["credit"] and isinstance(axis["credit"], str)
                else ""
            )
            yield f"The axis “{name}”, from {low} to {high}, is {AXIS_METHODS[axis['method']]}{size}.{credit}"
