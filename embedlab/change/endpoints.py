"""A timeline's last period against its first."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from embedlab.change.comparison import Comparison
from embedlab.change.contrast import contrast
from embedlab.change.period_axes import PeriodAxes
from embedlab.change.stability import commonest
from embedlab.change.tracing import Period
from embedlab.core.guards import MissingWordsError, warn_dropped, whole_number
from embedlab.core.linalg import both_ends
from embedlab.core.record import attach, recall, remember
from embedlab.core.space import Space
from embedlab.dimensions.axes import Axes, Axis, axis, definitions
from embedlab.dimensions.intervals import anchor_intervals
from embedlab.infer.repeats import estimates
from embedlab.learn.ensemble import whole

MOVER_WORDS = 10_000


def change(
    ends: Mapping[Any, Period],
    analysis: Callable[[Space, dict[str, Axis]], Any],
    axes: Axes,
    level: float,
) -> pd.DataFrame:
    plan = PeriodAxes(ends, axes, "shared")
    first, last = (whole(ends[p]) for p in (min(ends), max(ends)))
    if not plan.everywhere:
        raise MissingWordsError(" ".join(plan.notes))
    if plan.notes:
        warn_dropped("\n".join(plan.notes))

    def last_less_first(built: dict[str, Axis]) -> pd.Series:
        early = {name: axis(first, own.poles, own.method) for name, own in built.items()}
        return estimates(analysis(last, built)) - estimates(analysis(first, early))

    shared = [own for own in plan.built(last) if own.name in plan.everywhere]
    table = anchor_intervals(last, shared, last_less_first, level)
    record = recall(table)
    record["models"].insert(0, first._describe())
    record["settings"]["change between the periods"] = list(ends)
    return attach(table, record)


def movers(ends: Mapping[Any, Period], axis: Axes | None, n: int) -> pd.DataFrame:
    first = ends[min(ends)]
    last = ends[max(ends)]
    pair = Comparison(whole(first), whole(last))
    common = commonest(pair.log_frequency, len(pair), MOVER_WORDS)
    words = pd.Index(pair.words(0, common), name="word")
    settings: dict[str, Any] = {"movers": whole_number(n, "n"), "periods": list(ends)}
    if axis is None:
        table = pd.DataFrame({"drift": pair.drift[common]}, words)
        return remember(table.nlargest(n, "drift"), "compare", pair.spaces, **settings)
    ((anchors, _),) = definitions(axis).values()
    table = contrast(first, last, words.drop(anchors.positive + anchors.negative, "ignore"), axis)
    moved = table.droplevel("axis").iloc[both_ends(table["difference"].to_numpy(), n)]
    record = recall(table)
    record["settings"] |= settings
    return attach(moved.rename(columns={"a": min(ends), "b": max(ends)}), record)
