"""How a notebook shows a table's numbers: in one format for each column, and with no exponent."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

DECIMALS = 3
MOST_DECIMALS = 8
# These are on one scale, and share their format.
INTERVAL = ["estimate", "se", "low", "high", "baseline", "chance"]
three_decimals = "{:z.3f}".format


def enable(shell: Any) -> None:
    pd.set_option("display.max_colwidth", None, "display.width", 200)
    pd.set_option("display.float_format", three_decimals)
    # Otherwise a year in a list reads np.int64(2021).
    np.set_printoptions(legacy="1.25", suppress=True)
    if shell:
        formatters = shell.display_formatter.formatters
        formatters["text/html"].for_type(pd.DataFrame, _html)
        formatters["text/plain"].for_type(pd.DataFrame, _text)


def column_formats(table: pd.DataFrame) -> list[Callable[[Any], str] | None]:
    interval = table.loc[:, table.columns.isin(INTERVAL)].select_dtypes("floating")
    together = pd.Series(interval.to_numpy(float, na_value=np.nan).ravel())
    return [
        _format_of(str(name), together if name in interval else column)
        for name, column in table.items()
    ]


def _format_of(name: str, column: pd.Series) -> Callable[[Any], str] | None:
    """Give enough decimals to show two digits of the column's largest number."""
    if column.dtype.kind != "f":
        return None
    if name.startswith("p_"):
        return lambda p: "<0.001" if p < 0.001 else three_decimals(p)
    sizes = column.abs()[lambda size: size < np.inf]
    if (sizes % 1 == 0).all() and (sizes > 1).any():
        # A column of counts or years that has a gap.
        return "{:.0f}".format
    largest = sizes.max() if (sizes > 10**-MOST_DECIMALS).any() else 1
    decimals = np.clip(1 - np.floor(np.log10(largest)), DECIMALS, MOST_DECIMALS)
    return f"{{:z.{decimals:.0f}f}}".format


def _options(table: pd.DataFrame) -> dict[str, Any]:
    """Give what pandas' own display passes, with our formats unless the user has set another."""
    most = pd.get_option("display.max_rows")
    is_ours = pd.get_option("display.float_format") is three_decimals
    return {
        "formatters": column_formats(table) if is_ours else None,
        "max_rows": pd.get_option("display.min_rows") if most and len(table) > most else most,
        "max_cols": pd.get_option("display.max_columns"),
        "show_dimensions": "truncate",
    }


def _html(table: pd.DataFrame) -> str:
    table = table.infer_objects()
    return table.to_html(notebook=True, **_options(table))


def _text(table: pd.DataFrame, printer: Any, _: bool) -> None:
    table = table.infer_objects()
    printer.text(table.to_string(line_width=200, **_options(table)))
