"""The table that closes each study."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.guards import one_of
from embedlab.infer.claims import FAILS, HOLDS, claim, evidence, gaps
from embedlab.infer.table import value_column
from embedlab.infer.verdicts import UNCLEAR, has_width

UNTESTED = "cannot be tested here"
FORM = '(finding, paper, result, ">", 0)'


def findings(*rows: tuple) -> pd.DataFrame:
    """Set a paper's findings beside your own, with a verdict on each.

    A finding holds when its whole interval agrees, does not hold when none of it does, and is
    otherwise unclear. The rows' own verdicts count: an unclear row may be zero, and an ordinary
    one "holds, within chance". Two results are ranked by the interval of the gap between them.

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
    """Give the text and the verdict of a plain fact, which the user has judged."""
    if isinstance(value, pd.Series | pd.DataFrame):
        raise ValueError(f"A verdict on a table comes from its interval. Write {FORM}.")
    if isinstance(value, float) and np.isnan(value):
        return "", UNTESTED
    if holds is None:
        return _written(value), UNCLEAR
    return _written(value), HOLDS if holds else FAILS


def _judged(result: Any, relation: str, bound: Any) -> tuple[str, str]:
    """Give the text of a result, and the verdict on its relation to the bound."""
    one_of(relation, "A finding's relation", (">", "<", "within"))
    ranked = isinstance(bound, pd.Series | pd.DataFrame)
    if result is None or bound is None:
        return "", UNTESTED
    tables = [_rows(result), _rows(bound)] if ranked else [_rows(result)]
    sides = list(map(evidence, tables))
    if any(side["estimate"].isna().all() for side in sides):
        return "", UNTESTED
    rows = sides[0]
    shown = _shown(rows)
    if ranked:
        rows = gaps(rows, sides[1], tested="p_adjusted" in tables[0])
        bound = 0
        spans = " against ".join(_span(side["estimate"]) for side in sides)
        shown = f"{spans}, a gap of {_shown(rows)}"
    between = {">": (bound, np.inf), "<": (-np.inf, bound)}.get(relation, bound)
    if np.ndim(between) != 1 or len(between) != 2 or between[0] >= between[1]:
        raise ValueError(f'The bound of "within" is two numbers, the lower first, not {bound!r}.')
    return shown, claim(rows, *between)


def _rows(result: Any) -> pd.DataFrame:
    """Give a result as a table, and refuse one that has no intervals."""
    rows = result.to_frame().T if isinstance(result, pd.Series) else result
    if value_column(rows) is None or not {"low", "high"} <= set(rows):
        raise ValueError(
            "A verdict needs an interval: give rows of a table with `low` and `high`, such as "
            "el.project_intervals, el.anchor_intervals or runs.estimate returns."
        )
    return rows


def _span(values: Any, digits: int = 2) -> str:
    """Write the range of the values, or one number if both ends read alike."""
    ends = (np.nanmin(values), np.nanmax(values))
    return " to ".join(dict.fromkeys(f"{end:.{digits}f}" for end in ends))


def _shown(rows: pd.DataFrame) -> str:
    """Write the range of the rows' estimates and that of their intervals."""
    blank = int(rows["estimate"].isna().sum())
    rows = rows.dropna(subset="estimate")
    ends = rows[["low", "high"]]
    # Three decimals where two would hide which side of zero an end is on.
    digits = 3 if 0 < ends.abs().min(axis=None) < 0.005 else 2
    interval = _span(ends, digits) if has_width(rows).all() else "no interval"
    return f"{_span(rows['estimate'], digits)} ({interval})" + f", and {blank} blank" * (blank > 0)
