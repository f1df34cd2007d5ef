"""What a paper's methods section needs to say of a result."""

from __future__ import annotations

import itertools
import platform
from collections.abc import Iterator
from importlib.metadata import version
from types import SimpleNamespace
from typing import Any

from embedlab.core.guards import quoted
from embedlab.core.record import recall, remember
from embedlab.core.space import Space
from embedlab.course.prose import paragraph
from embedlab.learn.ensemble import short_of_runs

LIBRARIES = ("embedlab", "numpy", "scipy", "pandas", "scikit-learn", "gensim", "numba")
REGRESSIONS = ("regression of uses", "effects on uses", "distances of uses")
# By the name of an analysis, an axis's method or a recipe.
SOURCES = {
    "Kozlowski, Taddy & Evans (2019)": ("pairs", "regress"),
    "Arseniev-Koehler & Foster (2022)": ("means", "svm"),
    "Bolukbasi et al. (2016)": ("pca",),
    "Neuman, Turney & Cohen (2012)": ("sum", "suffix_test"),
    "Gilroy, Geography, Gemeinschaft, Identity": (
        "neighbourhood",
        "k-means",
        "neighbours_without",
        "compare",
    ),
    "Hamilton, Leskovec & Jurafsky (2016)": ("compare", "change_percentiles"),
    "Boutyline & Johnston (2023)": ("check",),
    "Caliskan, Bryson & Narayanan (2017)": ("weat",),
    "Khodak et al. (2018)": ("à la carte",),
    "Rodriguez, Spirling & Stewart (2023)": ("à la carte", *REGRESSIONS),
    "Bell & McCaffrey (2002)": (*REGRESSIONS, "distinctive words", "group_means"),
    "Cameron, Gelbach & Miller (2008)": REGRESSIONS,
    "Holm (1979)": (*REGRESSIONS, "distinctive words"),
    "Hennig (2007)": ("senses",),
    "Arora, Liang & Ma (2017)": ("content",),
    "Mikolov et al. (2013)": ("analogy_test", "Word2Vec", "SkipGram"),
    "Ji et al. (2016)": ("SkipGram",),
}


class Record(str):
    """Text that a notebook shows without quotation marks."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


def methods(result: Any, prose: bool = False) -> Record:
    """Write down what a result rests on: the model, the anchors, the settings, and what to cite.

    Parameters
    ----------
    result : table, report, Axis or Space
        As embedlab returned it. A table whose numbers you have changed has no record.
    prose : bool
        If True, write a paragraph to paste into a paper.

    Returns
    -------
    str

    Examples
    --------
    >>> scores = el.project(el.load("starter"), ["golf"], ["affluence"])
    >>> el.methods(scores).splitlines()[0]
    'Analysis: project'
    """
    if isinstance(result, Space):
        result = remember(SimpleNamespace(), "a model", [result])
    record = recall(result)
    if not record["analysis"]:
        raise ValueError(
            "This result has no record: it is a bare number, or its numbers were changed or mixed "
            "with those of another analysis. Pass the table that embedlab returned, or el.methods(space)."
        )
    cited = ["Cite:", *(f"  {work}" for work in dict.fromkeys(_works(record)))]
    if prose:
        return Record("\n".join([paragraph(record, short_of_runs(result)), "", *cited]))
    lines = [f"Analysis: {record['analysis']}", *_settings(record["settings"])]
    lines += [f"  {short}"] if (short := short_of_runs(result)) else []
    for model in record["models"]:
        lines += [f"Model: {model.get('name', 'unnamed')}", *_settings(model, "name", "citation")]
    for name, axis in record["axes"].items():
        poles = ", from {1} to {0}".format(*axis["labels"]) if "labels" in axis else ""
        kind = f"Axis {name!r}, by {axis['method']}" if "method" in axis else f"Vector {name!r}"
        lines.append(kind + poles)
        lines += _settings(axis, "method", "labels", "credit")
    versions = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    lines += [f"Versions: Python {platform.python_version()}, {versions}"]
    return Record("\n".join(lines + cited))


def _settings(values: dict[str, Any], *omit: str, indent: str = "  ") -> Iterator[str]:
    for name, value in values.items():
        if name in omit or value is None:
            continue
        if isinstance(value, dict):
            yield from [f"{indent}{name}:", *_settings(value, "citation", indent=indent + "  ")]
        else:
            yield f"{indent}{name}: {(quoted(value, 200) or 'none') if isinstance(value, list) else value}"


def _works(record: dict[str, Any]) -> Iterator[str]:
    parts = [record["settings"], *record["models"], *record["axes"].values()]
    parts += [part["corpus"] for part in parts if "corpus" in part]
    used = {record["analysis"], *_texts(parts, "method"), *_texts(parts, "weights", "vectors")}
    used |= {recipe.partition("(")[0] for recipe in _texts(parts, "recipe")}
    yield from _texts(parts, "citation", "credit", "ratings")
    yield from (work for work, names in SOURCES.items() if used.intersection(names))
    yield f"embedlab {version('embedlab')}"


def _texts(parts: list[dict[str, Any]], *names: str) -> Iterator[str]:
    """The values under these names. In the record of several results, one may be a list."""
    for part, name in itertools.product(parts, names):
        value = part.get(name)
        yield from filter(None, value if isinstance(value, list) else [value])
