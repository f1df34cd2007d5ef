"""The table that closes each study."""

import math

import pandas as pd


def findings(*rows: tuple[str, object, object, bool]) -> pd.DataFrame:
    """A paper's findings beside this run's, from rows of (finding, paper, this run, holds).

    >>> el.findings(("Golf is rich", "yes", 0.123, True)).iloc[0].tolist()
    ['yes', '0.12', 'holds']
    """

    def written(value: object) -> str:
        return f"{value:.2f}" if isinstance(value, float) else str(value)

    table = [
        (finding, written(paper), "", "cannot be tested here")
        if isinstance(ours, float) and math.isnan(ours)
        else (finding, written(paper), written(ours), "holds" if holds else "does not hold")
        for finding, paper, ours, holds in rows
    ]
    columns = ["finding", "paper", "this run", "verdict"]
    return pd.DataFrame(table, columns=columns).set_index("finding")
