"""The table that closes each study."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.guards import one_of
from embedlab.infer.table import value_column

HOLDS, FAILS, UNCLEAR, UNTESTED = "holds", "does not hold", "unclear", "cannot be tested here"
FORM = '(finding, paper, result, ">", 0)'


def findings(*rows: tuple) -> pd.DataFrame:
    """Set a paper's findings beside your own, with a verdict on each.

    A finding holds when its whole interval agrees, does not hold when none of it does, and is
    otherwise unclear.

    Parameters
    ----------
    *rows : tuple
        Each is (finding, paper's value, result, relation, bound). The result is one or more rows of
        a table with `low` and `high`, or None if it cannot be tested. The relation is ">" or "<",
        and the bound a number or other such rows. Or it is "within", and the bound two numbers. A
        plain fact, such as a count, is (finding, paper's value, your value, True or False).

    Returns
    -------
    DataFrame
        A row for each finding, with `paper`, `this run` and `verdict`.

    Examples
    --------
    >>> golf = el.project_intervals(el.load("starter"), ["golf"], ["affluence"])
    >>> el.findings(("Golf is rich", "+", golf, ">", 0))["verdict"].tolist()
    ['holds']
    """
    table = []
    for row in rows:
        if not isinstance(row, tuple | list) or len(row) not in (4, 5):
            raise ValueError(f"Each finding is a row such as {FORM}.")
        judge = _judged if len(row) == 5 else _stated
        table.append((row[0], _written(row[1]), *judge(*row[2:])))
    columns = ["finding", "paper", "this run", "verdict"]
    return pd.DataFrame(table, columns=columns).set_index("finding")


def _written(value: object) -> str:
    return f"{value:.2f}" if isinstance(value, float) else str(value)


def _stated(value: Any, holds: bool | None) -> tuple[str, str]:
    if isinstance(value, pd.Series | pd.DataFrame):
        raise ValueError(f"A verdict on a table comes from its interval. Write {FORM}.")
    if isinstance(value, float) and np.isnan(value):
        return "", UNTESTED
    return _written(value), UNCLEAR if holds is None else HOLDS if holds else FAILS


def _judged(result: Any, relation: str, bound: Any) -> tuple[str, str]:
    one_of(relation, "A finding's relation", (">", "<", "within"))
    ranked = isinstance(bound, pd.Series | pd.DataFrame)
    if result is None or (ours := _intervals(result)).empty or (ranked and _intervals(bound).empty):
        return "", UNTESTED
    if relation == "within":
        least, most = bound
        agrees = (ours["low"] > least) & (ours["high"] < most)
        denies = (ours["high"] < least) | (ours["low"] > most)
        shown = _shown(ours)
    else:
        theirs = _intervals(bound) if ranked else pd.DataFrame({"low": [bound], "high": [bound]})
        shown = f"{_shown(ours)} against {_shown(theirs)}" if ranked else _shown(ours)
        upper, lower = (ours, theirs) if relation == ">" else (theirs, ours)
        agrees = upper["low"].to_numpy()[:, None] > lower["high"].to_numpy()
        denies = upper["high"].to_numpy()[:, None] < lower["low"].to_numpy()
    return shown, HOLDS if np.all(agrees) else FAILS if np.any(denies) else UNCLEAR


def _intervals(result: Any) -> pd.DataFrame:
    """The rows that have a value, as `value`, `low` and `high`."""
    rows = result.to_frame().T if isinstance(result, pd.Series) else result
    name = value_column(rows)
    if name is None or not {"low", "high"} <= set(rows):
        raise ValueError(
            "A verdict needs an interval: give rows of a table with `low` and `high`, such as "
            "el.project_intervals, el.anchor_intervals or runs.estimate returns."
        )
    table = rows[[name, "low", "high"]].astype(float).set_axis(["value", "low", "high"], axis=1)
    return table.dropna(subset="value")


def _shown(rows: pd.DataFrame) -> str:
    # Three decimals where two would hide which side of zero an end is on.
    ends = rows[["low", "high"]].abs().min(axis=None)
    digits = 3 if 0 < ends < 0.005 else 2

    def span(low: float, high: float) -> str:
        return " to ".join(dict.fromkeys(f"{value:.{digits}f}" for value in (low, high)))

    values = span(rows["value"].min(), rows["value"].max())
    if rows[["low", "high"]].isna().any(axis=None):
        return f"{values} (no interval)"
    return f"{values} ({span(rows['low'].min(), rows['high'].max())})"
