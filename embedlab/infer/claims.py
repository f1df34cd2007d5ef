"""Whether the rows of a table with uncertainty bear out a claim about their values."""

import numpy as np
import pandas as pd

from embedlab.infer.null import risk
from embedlab.infer.table import judged, value_column
from embedlab.infer.verdicts import BAND, CLEAR, ORDINARY, UNCLEAR, chance_band, has_width

HOLDS = "holds"
WITHIN_CHANCE = "holds, within chance"
FAILS = "does not hold"


def evidence(table: pd.DataFrame) -> pd.DataFrame:
    """Give each row's `estimate`, `low` and `high`, with any BAND and any `verdict`.

    A table that has a test or a placebo, but has lost its verdicts, gets them again.
    """
    rows = table[[value_column(table), "low", "high"]].astype(float)
    rows.columns = ["estimate", "low", "high"]
    if band := chance_band(table):
        rows[BAND] = np.transpose(band)
    if "verdict" in table:
        rows["verdict"] = table["verdict"].fillna(UNCLEAR).to_numpy()
    elif "p_adjusted" in table:
        rows = judged(rows, table["p_adjusted"].to_numpy(float) <= risk(0.95))
    elif band:
        rows = judged(rows)
    return rows


def gaps(first: pd.DataFrame, second: pd.DataFrame, tested: bool) -> pd.DataFrame:
    """Give the `evidence` on each of the first rows less each of the second, taken as independent.

    The two intervals' reaches add as squares (Zou & Donner 2008), and so do the ranges of chance.
    Where the rows were `tested` or had a placebo, and neither is clear, chance could make the gap.
    """
    a = first.iloc[np.repeat(np.arange(len(first)), len(second))].reset_index(drop=True)
    b = second.iloc[np.tile(np.arange(len(second)), len(first))].reset_index(drop=True)
    gap = a["estimate"] - b["estimate"]
    rows = pd.DataFrame({"estimate": gap})
    rows["low"] = gap - np.hypot(a["estimate"] - a["low"], b["high"] - b["estimate"])
    rows["high"] = gap + np.hypot(a["high"] - a["estimate"], b["estimate"] - b["low"])
    if BAND[1] in a and BAND[1] in b:
        centre = a[BAND].mean(axis=1) - b[BAND].mean(axis=1)
        reach = np.hypot(*(side[BAND[1]] - side[BAND[0]] for side in (a, b))) / 2
        rows[BAND] = np.transpose([centre - reach, centre + reach])
    if (tested or BAND[1] in rows) and "verdict" in a and "verdict" in b:
        rows["verdict"] = np.where(a["verdict"].eq(CLEAR) | b["verdict"].eq(CLEAR), CLEAR, ORDINARY)
    return rows


def claim(rows: pd.DataFrame, least: float, most: float) -> str:
    """Judge the claim that every row of this `evidence` lies between `least` and `most`."""
    value, low, high = rows[["estimate", "low", "high"]].to_numpy().T
    verdicts = rows["verdict"].to_numpy() if "verdict" in rows else np.full(len(rows), CLEAR)
    # Whatever its interval, an unclear row may be zero.
    low = np.where(verdicts == UNCLEAR, np.minimum(low, 0), low)
    high = np.where(verdicts == UNCLEAR, np.maximum(high, 0), high)
    usable = has_width(rows) & ~np.isnan(value)
    if (usable & ((high < least) | (low > most))).any():
        return FAILS
    if not (usable & (low > least) & (high < most)).all():
        return UNCLEAR
    beyond = verdicts == CLEAR
    if band := chance_band(rows):
        # Only on the claim's own side does lying beyond chance speak for it.
        beyond &= ((value > band[1]) & (least > -np.inf)) | ((value < band[0]) & (most < np.inf))
    return HOLDS if beyond.all() else WITHIN_CHANCE
