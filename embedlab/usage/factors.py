"""One column of `meta` as a formula writes it, such as scale(year) or C(era)."""

import re
from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.guards import quoted


class Factor:
    """A column and its transform.

    It remembers the uses' mean, spread and levels, so that other texts are coded alike.
    """

    def __init__(self, written: str, meta: pd.DataFrame) -> None:
        pattern = r"(C|log|scale|square)\((?:`(.+)`|(\w+))\)"
        call = None if written in meta else re.fullmatch(pattern, written)
        self.written = written
        self.transform = call[1] if call else None
        self.column = (call[2] or call[3]) if call else written
        # A square rises at both ends, so a sentence cannot call it by its column.
        self.name = written if self.transform == "square" else self.column
        if self.column not in meta:
            raise ValueError(
                f"There is no column {self.column!r}. A formula takes the columns {quoted(meta, 30)}, "
                "and C(), log(), scale() or square() of one."
            )
        values = meta[self.column]
        if values.dtype.kind == "M":
            raise ValueError(
                f"{self.column!r} holds dates. Use 'year', or make a column of periods."
            )
        is_numeric = values.dtype.kind in "fiu"
        self.is_category = self.transform == "C" or (self.transform is None and not is_numeric)
        self.is_yes_or_no = is_numeric and not call and values.dropna().isin([0, 1]).all()
        if self.is_category:
            return
        if not is_numeric:
            raise ValueError(f"{written} needs numbers, and {self.column!r} holds other values.")
        values = values.astype(float)
        if np.isinf(values).any() or (self.transform == "log" and (values <= 0).any()):
            raise ValueError(f"{written} is not a finite number in every use.")
        self._mean = values.mean()
        self._spread = values.std()

    def plain(self, meta: pd.DataFrame) -> pd.Series:
        """Give the column before any transform."""
        return meta[self.column].astype("category" if self.is_category else float)

    def values(self, meta: pd.DataFrame) -> pd.Series:
        """Give the column after its transform, with NaN where that is not defined."""
        values = self.plain(meta)
        if self.is_category:
            return values
        values = values.where(np.isfinite(values))
        if self.transform == "log":
            return np.log(values.where(values > 0))
        if self.transform == "scale":
            return values / (self._spread or 1)
        return (values - self._mean) ** 2 if self.transform == "square" else values

    def centre_on(self, meta: pd.DataFrame, units: np.ndarray) -> None:
        """Learn the levels and the centre from these rows.

        The centre is a number's mean, or each level's share of the units. Beside an interaction, it
        makes the other term's effect its average one.
        """
        values = self.values(meta)
        if values.nunique() < 2:
            raise ValueError(
                f"{self.written} is {meta[self.column].tolist()[0]!r} in every use, so it has no "
                "effect to estimate."
            )
        if self.is_category:
            self.levels: list[Any] = values.cat.remove_unused_categories().cat.categories.tolist()
            weights = 1 / np.bincount(units)[units]
            self._centre = np.bincount(self.codes(meta), weights) / weights.sum()
        else:
            self._centre = values.mean()

    def codes(self, meta: pd.DataFrame) -> np.ndarray:
        """Give each row's position in `levels`, or -1."""
        return self.plain(meta).cat.set_categories(self.levels).cat.codes.to_numpy()

    def coded(self, meta: pd.DataFrame, contrasts: bool, even: bool) -> np.ndarray:
        """Code these rows as one column for a number, or as one for each level.

        As `contrasts`, each level's coefficient is its difference from the first. If they are
        `even`, their squares add up instead to the mean squared distance between two levels,
        whichever is first.
        """
        if not self.is_category:
            return (self.values(meta).to_numpy() - self._centre)[:, None]
        codes = self.codes(meta)
        count = len(self.levels)
        columns = np.eye(count) - self._centre * contrasts
        if contrasts and even:
            rest = columns[:, 1:].sum(axis=1, keepdims=True)
            columns = np.sqrt((count - 1) / 2) * (columns + rest / (np.sqrt(count) + 1))
        return np.vstack([columns, np.full(count, np.nan)])[codes]
