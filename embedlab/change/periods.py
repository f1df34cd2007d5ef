"""Timelines from HistWords, from Google Ngrams and from a dated corpus."""

import re
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from embedlab.change.ngrams import train_on_ngrams
from embedlab.change.timeline import Timeline
from embedlab.core.space import Space, open_space
from embedlab.data.catalog import locate
from embedlab.data.load import credited
from embedlab.data.source import Source, folder_files, is_archive, member_names
from embedlab.data.vectors.convert import converted
from embedlab.learn.jobs import train_all
from embedlab.learn.ppmi import PPMI
from embedlab.learn.recipes import as_recipe
from embedlab.learn.resampling import resample
from embedlab.learn.settings import Recipe
from embedlab.text.corpus import Corpus, as_corpus
from embedlab.text.storage import temporary_folder

NGRAM_RECIPE = PPMI(dimensions=300, window=4, min_count=25)
MOST_PERIODS = 500


def load_timeline(source: str | PathLike, recipe: PPMI = NGRAM_RECIPE) -> Timeline:
    """Decades from a catalog name, a HistWords zip or folder, or Google Ngram files.

    Ngrams are counted and trained on with `recipe`. HistWords' zero rows are missing words.
    """
    entry, path = locate(source, "timeline")
    assert path
    sources = _files_in(path)
    if matrices := [s for s in sources if re.fullmatch(r"\d+-w\.npy", s.name)]:
        decades = {int(s.name.split("-")[0]): s for s in matrices}
        if len(decades) < len(matrices):
            raise ValueError(f"{path.name} holds several sets of decades. Give the folder of one.")
        return Timeline({year: partial(_decade, s, entry, year) for year, s in decades.items()})
    if not isinstance(recipe, PPMI):
        raise TypeError("Ngrams are weighted by their counts, which takes an el.PPMI recipe.")
    return Timeline(train_on_ngrams(sources, recipe, path.name))


def _files_in(path: Path) -> list[Source]:
    if path.is_dir():
        return list(map(Source, folder_files(path).values()))
    if is_archive(path):
        return [Source(path, name) for name in member_names(path)]
    return [Source(path)]


def _decade(source: Source, entry: dict[str, Any], year: int) -> Space:
    return credited(
        converted(source), entry | {"name": f"{entry.get('name', 'HistWords')} {year}s"}
    )


def train_timeline(
    corpus: Corpus,
    recipe: Recipe | str,
    by: str | int = 10,
    runs: int = 0,
    unit: str | None = None,
    seed: int = 0,
) -> Timeline:
    """A model for each period: `by` is a number of years, or a column of `corpus.meta`.

    With `runs`, each period is an ensemble of so many bootstraps, and its results get intervals.
    """
    parts = as_corpus(corpus).split(corpus.groups(by))
    if not 2 <= len(parts) <= MOST_PERIODS:
        raise ValueError(
            f"It takes 2 to {MOST_PERIODS} periods, and by={by!r} gives {len(parts):,}."
        )
    if runs:
        return Timeline(
            {p: resample(part, recipe, n=runs, seed=seed, unit=unit) for p, part in parts.items()}
        )
    return train_groups([parts], as_recipe(recipe))[0]


def train_groups(splits: list[dict[Any, Corpus]], recipe: Recipe) -> list[Timeline]:
    """A timeline for each split of a corpus, all trained at once."""
    models, timelines = _Models(), []
    jobs: dict[Path, tuple[Corpus, Recipe]] = {}
    for split in splits:
        periods = {}
        for label, part in split.items():
            folder = models.folder / str(len(jobs))
            jobs[folder], periods[label] = (part, recipe), partial(models.open, folder)
        timelines.append(Timeline(periods))
    train_all(jobs)
    return timelines


class _Models:
    """Keeps a temporary folder of stores for as long as a timeline can open them."""

    def __init__(self) -> None:
        self.folder = temporary_folder(self)

    def open(self, path: Path) -> Space:
        return open_space(path)
