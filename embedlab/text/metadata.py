"""What is known of each document, as a table with real types."""

from typing import Any

import pandas as pd

from embedlab.core.guards import quoted, warn_dropped
from embedlab.data.numbers import MISSING, CellError, numbers
from embedlab.text.dates import read_dates
from embedlab.text.documents import Reading

# The column of dates whose day and month could be swapped, as they were written.
UNCLEAR = "unclear date"


def metadata(
    columns: dict[str, dict[int, Any]],
    size: int,
    reading: Reading,
    dayfirst: bool | None,
    clock: str | None,
) -> pd.DataFrame:
    """`columns` has each one's values by the document's number."""
    written = columns.pop("date", None)
    typed = {name: _typed(name, values, size, reading) for name, values in columns.items()}
    meta = pd.DataFrame(
        {name: own for name, own in typed.items() if own is not None}, pd.RangeIndex(size)
    )
    if nested := [name for name, own in typed.items() if own is None]:
        reading.note(f"nested fields not kept: {quoted(nested, 5)}")
    if written is None:
        return meta
    dates = read_dates([written.get(number) for number in range(size)], dayfirst, clock)
    meta = meta.assign(date=dates["date"], year=meta.get("year", dates["year"]))
    if (unclear := dates["written"].where(dates["year"].notna())).notna().any():
        meta[UNCLEAR] = unclear
        reading.note(f"{unclear.count():,} dates have only their year until you pass dayfirst=")
    if (unread := dates["written"].where(dates["year"].isna())).notna().any():
        meta["unread date"] = unread
        warn_dropped(
            f"These dates could not be read, and count as missing: {quoted(unread.dropna().unique(), 5)}."
        )
    return meta


def _typed(name: str, cells: dict[int, Any], size: int, reading: Reading) -> pd.Series | None:
    """Booleans or numbers, where a column holds nothing else. Codes such as 007 stay text."""
    values = pd.Series(cells, dtype=object)
    nested = values[~values.map(pd.api.types.is_scalar).astype(bool)]
    if any(
        isinstance(cell, dict) or not all(isinstance(part, str) for part in cell) for cell in nested
    ):
        return None
    values[nested.index] = nested.map("; ".join)
    if pd.api.types.infer_dtype(values) != "string":
        # Not by way of floats, which would round a long id.
        gaps = values.count() < size
        return (
            pd.Series(pd.array(values.tolist()), values.index) if gaps else values.infer_objects()
        )
    # JSON can hold half of an emoji, which pandas cannot.
    text = values.dropna().map(lambda cell: cell.encode(errors="replace").decode()).astype("str")
    filled = text[~text.str.lower().isin(MISSING) & ~text.str.fullmatch(r"#[A-Z/0]+[!?]")]
    if len(filled) and filled.str.lower().isin(["true", "false"]).all():
        return (filled.str.lower() == "true").astype("boolean")
    if len(filled) and not filled.str.contains(r"^0\d|^\d{16,}$|^\+").any():
        try:
            return pd.Series(numbers(filled), filled.index).convert_dtypes()
        except CellError as error:
            if "thousands" in error.args[0]:
                reading.note(f"{name!r} stays text, as its commas could mark decimals or thousands")
    return text.where(text != "")
