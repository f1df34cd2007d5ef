"""What the lines and grey bands of a chart are, from any table with uncertainty."""

import pandas as pd

from embedlab.core.record import recall

BAND = ["chance low", "chance high"]


def with_band(table: pd.DataFrame, floor: pd.DataFrame | None = None) -> pd.DataFrame:
    """With the range that chance gives in the columns BAND: the floor's, or else the table's own."""
    if floor is not None:
        band = floor.reindex(table.index)
        if band["low"].isna().all():
            raise ValueError(
                "The floor has no value for any row of this result. Is it of the same measure?"
            )
        low, high = band["low"], band["high"]
        table = table.drop(columns="baseline", errors="ignore")
    elif "chance" in table and BAND[1] not in table:
        low, high = -table["chance"], table["chance"]
    else:
        return table
    return table.assign(**dict(zip(BAND, (low, high), strict=True)))


def notes_of(table: pd.DataFrame | pd.Series, floor: pd.DataFrame | None = None) -> list[str]:
    columns = table.columns if isinstance(table, pd.DataFrame) else []
    notes = [_lines(table)] if "low" in columns else []
    if floor is not None:
        notes.append(f"Grey: what {recall(floor)['settings'].get('chance', 'random words')} give.")
    elif "baseline" in columns:
        notes.append("Grey: what words of like frequency give.")
    elif "chance" in columns:
        notes.append("Grey: what random anchors give.")
    text = " ".join(filter(None, notes))
    return [note for note in notes if note] if len(text) > 90 else [text] if text else []


def _lines(table: pd.DataFrame) -> str:
    settings = recall(table)["settings"]
    over, level, kind = (settings.get(name) for name in ("over", "level", "interval"))
    if isinstance(kind, list):
        return "Lines: ranges of several kinds."
    if kind == "kozlowski":
        return "Lines: the class paper's range over parts, narrower than a confidence interval."
    share = f"{level:.0%} " if isinstance(level, float) else ""
    if kind == "percentile":
        return f"Lines: the middle {share}of the runs, which is no confidence interval."
    if not isinstance(over, str):
        over = " or ".join(map(str, table["over"].dropna().unique())) if "over" in table else ""
    return f"Lines: {share}intervals over {over}." if over else ""
