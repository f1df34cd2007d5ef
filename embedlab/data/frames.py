"""Parquet, Stata and SPSS files, which pandas reads, and DataFrames."""

from pathlib import Path

import pandas as pd

READERS = {
    ".parquet": pd.read_parquet,
    ".dta": pd.read_stata,
    ".sav": pd.read_spss,
    ".zsav": pd.read_spss,
}


def read_frame(path: Path) -> pd.DataFrame:
    try:
        return READERS[path.suffix.lower()](path)
    except Exception as error:  # Each library has errors of its own.
        raise ValueError(f"{path.name} cannot be read as a {path.suffix} file: {error}") from None


def with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    """A named index, such as the date, is a column too."""
    named = [name for name in frame.index.names if name is not None and name not in frame]
    return frame.reset_index(named) if named else frame
