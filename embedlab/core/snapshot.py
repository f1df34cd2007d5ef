"""Telling whether a table still holds the numbers that an analysis gave."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

Table: TypeAlias = pd.DataFrame | pd.Series


def _numeric_columns(table: Table) -> Iterator[tuple[Any, np.ndarray]]:
    for name, column in [(table.name, table)] if table.ndim == 1 else table.items():
        if column.dtype == object:
            # One row of a table with text in it.
            numbers = np.array([cell if isinstance(cell, float) else np.nan for cell in column])
            if not np.isnan(numbers).all():
                yield name, numbers
        elif column.dtype.kind in "fiu":
            yield name, column.to_numpy(float, na_value=np.nan)


class Snapshot:
    """A copy of a result's numbers, with their row and column labels."""

    def __init__(self, table: Table) -> None:
        columns = list(_numeric_columns(table))
        self.index = table.index
        self.columns = {name: n for n, (name, _) in enumerate(columns)}
        self.values = np.array([values for _, values in columns]).reshape(len(columns), len(table))

    def positions(self, index: pd.Index) -> np.ndarray:
        """Where each of these rows stood, or -1 if its label does not tell."""
        if index.equals(self.index):
            return np.arange(len(index))
        if index.names != self.index.names or not self.index.is_unique:
            return np.full(len(index), -1)
        return self.index.get_indexer(index)

    def holds(self, name: Any, values: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """Which values are ours: at their own label and perhaps rounded, or else anywhere."""
        ours = self.values[[self.columns[name]]] if name in self.columns else self.values
        found = np.zeros(len(values), dtype=bool)
        placed = positions >= 0
        if not placed.all():
            found[~placed] = np.isin(values[~placed], ours)
        ours = ours[:, positions[placed]]
        values = values[placed]
        same = (ours == values).any(axis=0)
        # Not to whole numbers, which a sign or a rank would pass for.
        for decimals in range(1, 7):
            if (same | np.isnan(values)).all():
                break
            same |= (ours.round(decimals) == values).any(axis=0)
        found[placed] = same
        return found


def sources(table: Table, snapshots: Sequence[Snapshot]) -> list[int]:
    """Which snapshots the table's numbers come from; none, if any number comes from elsewhere.

    Rows and columns may be picked, sorted, renamed or rounded. Added columns are the user's own.
    """
    columns = list(_numeric_columns(table))
    known = {name for snapshot in snapshots for name in snapshot.columns}
    columns = [column for column in columns if column[0] in known] or columns
    if not columns:
        return [] if known else [0]
    open_cells = [~np.isnan(values) for _, values in columns]
    used = []
    for number, snapshot in enumerate(snapshots):
        positions = snapshot.positions(table.index)
        before = sum(map(np.sum, open_cells))
        for (name, values), cells in zip(columns, open_cells, strict=True):
            if cells.any() and (name in snapshot.columns or name not in known):
                cells &= ~snapshot.holds(name, values, positions)
        if (left := sum(map(np.sum, open_cells))) < before or not left:
            used.append(number)
        if not left:
            return used
    return []
