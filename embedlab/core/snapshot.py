"""Telling which of a table's numbers are those that an analysis gave."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

Table: TypeAlias = pd.DataFrame | pd.Series


@dataclass
class Snapshot:
    """A copy of a table's numbers, with a row of `values` for each of its numeric `columns`.

    `labels` has a row for each of the `levels` of its index. It holds hashes, so that a part of a
    table does not carry the words or the names of the rest.
    """

    columns: list[str]
    values: np.ndarray
    levels: list[str]
    labels: np.ndarray

    def dumped(self) -> list[Any]:
        """Give the snapshot in a form that JSON can hold, and that `loaded` reads."""
        numbers = base64.b64encode(self.values.tobytes()).decode()
        hashes = base64.b64encode(self.labels.tobytes()).decode()
        return [self.columns, numbers, self.levels, hashes]

    def find(
        self, name: str, values: np.ndarray, labels: dict[str, np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Give which of a column's values are ours, and which of our cells they are.

        A value under one of our row labels must be that row's, though it may be rounded. Under any
        other label it must be exact. `labels` has those of our levels that the column still has.
        """
        ours = self.labels[[level in labels for level in self.levels]].sum(axis=0)
        theirs = sum(labels.values(), np.zeros(len(values), np.uint64))
        placed = _among(theirs, ours) & bool(labels)
        decimals = decimals_of(values)
        searched = np.array([column == name for column in self.columns])
        if not searched.any():
            # Under another name, round numbers could be ours by chance.
            searched[:] = (values > np.floor(values)).any() and (placed.any() or not decimals)
        cells = self.values[searched]
        offered = ours + _bits(cells.round(decimals) if decimals else cells)
        wanted = theirs + _bits(values)
        used = np.zeros(self.values.shape, bool)
        used[searched] = _among(offered, wanted[placed]) | _among(cells, values[~placed])
        return np.where(placed, _among(wanted, offered), _among(values, cells)), used

    def cells_of(self, name: str) -> np.ndarray:
        """Give the cells of an axis or a period. A word of the same name is neither."""
        labels = self.labels[[level != "word" for level in self.levels]]
        return (np.array(self.columns) == name)[:, None] | (labels == hashed([name])).any(axis=0)


def snapshot_of(table: Table) -> Snapshot:
    frame = table.to_frame(str(table.name)) if isinstance(table, pd.Series) else table
    columns = list(_numeric_columns(frame))
    if not columns:
        # A table of words alone is known by its words.
        for name, column in frame.items():
            columns.append((name, hashed(f"{name}: {cell}" for cell in column) / 2.0**64))
    values = np.array([numbers for _, numbers in columns]).reshape(len(columns), len(table))
    levels = [str(name or f"level {n}") for n, name in enumerate(table.index.names)]
    labels = np.array([hashed(table.index.get_level_values(n)) for n in range(len(levels))])
    return Snapshot([str(name) for name, _ in columns], values, levels, labels)


def loaded(columns: list[str], numbers: str, levels: list[str], hashes: str) -> Snapshot:
    labels = np.frombuffer(base64.b64decode(hashes), np.uint64).reshape(len(levels), -1)
    values = np.frombuffer(base64.b64decode(numbers)).reshape(len(columns), labels.shape[1])
    return Snapshot(columns, values, levels, labels)


def _numeric_columns(table: pd.DataFrame) -> Iterator[tuple[Any, np.ndarray]]:
    for name, column in table.items():
        if column.dtype == object:
            # It may be one row of a table with text in it.
            numbers = np.array([cell if isinstance(cell, float) else np.nan for cell in column])
            if not np.isnan(numbers).all():
                yield name, numbers
        elif column.dtype.kind in "fiu":
            yield name, column.to_numpy(float, na_value=np.nan)


def hashed(labels: Iterable[Any]) -> np.ndarray:
    return pd.util.hash_array(np.array(list(map(str, labels)), object), categorize=False)


def decimals_of(values: np.ndarray) -> int | None:
    """Say to how many decimals these values may have been rounded.

    The answer is never zero, since a sign or a rank would then pass for a rounded score.
    """
    return next((n for n in range(1, 7) if np.array_equal(values.round(n), values, True)), None)


def _bits(values: np.ndarray) -> np.ndarray:
    # Adding zero turns -0.0 into 0.0.
    return (values + 0.0).view(np.uint64)


def _among(values: np.ndarray, others: np.ndarray) -> np.ndarray:
    return pd.Index(values.ravel()).isin(others.ravel()).reshape(values.shape)
