"""Placing dated documents in time, and cutting them into periods."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from embedlab.core.guards import whole_number


def periods_of(years: pd.Series, lengths: pd.Series, starts: int | Iterable[int]) -> pd.Series:
    """Missing for a document without a year, or from before the first period."""
    if not pd.api.types.is_numeric_dtype(years):
        raise ValueError("The column 'year' holds text. Make it numbers, with pd.to_numeric.")
    known = years.to_numpy(float, na_value=np.nan)
    if isinstance(starts, Iterable):
        firsts = np.unique([whole_number(year, "A period's first year", 0) for year in starts])
    else:
        firsts = _even_starts(
            known, lengths.to_numpy(), whole_number(starts, "The number of periods")
        )
    numbers = np.where(np.isnan(known), 0, np.searchsorted(firsts, known, side="right"))
    labels = np.append(np.nan, firsts)[numbers]
    return pd.Series(labels, years.index, name="period").astype("Int64")


def _even_starts(years: np.ndarray, lengths: np.ndarray, count: int) -> np.ndarray:
    """A year belongs to the share of the text in which its middle lies."""
    words = pd.Series(lengths).groupby(np.floor(years)).sum()
    shares = (words.cumsum() - words / 2) * count // max(words.sum(), 1)
    return shares.clip(upper=count - 1).drop_duplicates().index.to_numpy()


def clocks_of(meta: pd.DataFrame) -> list[np.ndarray]:
    """Give each row's time in years, or NaN: by its date, and then by its year alone."""
    clocks = []
    years = pd.Series(np.nan, meta.index)
    if "year" in meta and meta["year"].dtype.kind in "fiu":
        clocks.append(years := meta["year"].astype(float))
    if "date" in meta and meta["date"].dtype.kind == "M" and meta["date"].notna().any():
        start = meta["date"].min()
        since = (meta["date"] - start) / pd.Timedelta(days=365.2425)
        exact = start.year + start.day_of_year / 366 + since
        clocks.insert(0, exact.where(since.notna(), years.to_numpy() + 0.5))
    return [clock.to_numpy() for clock in clocks]
