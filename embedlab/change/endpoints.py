"""A timeline's last period against its first."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from embedlab.change.comparison import COMPARISON, Comparison
from embedlab.change.contrast import contrast
from embedlab.change.period_axes import built_in, count_anchors
from embedlab.change.stability import commonest
from embedlab.core.guards import MissingWordsError, warn_dropped, whole_number
from embedlab.core.linalg import both_ends
from embedlab.core.record import Step, resting_on
from embedlab.core.results import attach, recall, remember
from embedlab.core.space import Space
from embedlab.dimensions.axes import Axes, Axis, axis, definitions
from embedlab.dimensions.intervals import anchor_intervals
from embedlab.infer.repeats import estimates
from embedlab.learn.ensemble import Model, whole

MOVER_WORDS = 10_000
CHANGE = Step(
    sentence="We took the change in our measure from the period {periods[0]} to the period {periods[1]}."
)


def change(
    ends: Mapping[Any, Model],
    analysis: Callable[[Space, dict[str, Axis]], Any],
    axes: Axes,
    level: float,
) -> pd.DataFrame:
    """Give the last period's result less the first's, with an interval over anchors."""
    first, last = map(whole, first_and_last(ends))
    defined = definitions(axes)
    _, notes = count_anchors(ends, defined)
    in_first = {built.name for built in built_in(first, defined)}
    in_both = [built for built in built_in(last, defined) if built.name in in_first]
    if not in_both:
        raise MissingWordsError(" ".join(notes))
    if notes:
        warn_dropped("\n".join(notes))

    def last_less_first(late: dict[str, Axis]) -> pd.Series:
        early = {
            name: axis(first, built.poles, built.method).named(name) for name, built in late.items()
        }
        return estimates(analysis(last, late)) - estimates(analysis(first, early))

    table = anchor_intervals(last, in_both, last_less_first, level)
    record = recall(table)._replace(models=resting_on([first, last]).models)
    periods = list(ends)
    return attach(table, record.after(CHANGE, periods=[periods[0], periods[-1]]))


def first_and_last(periods: Mapping[Any, Model]) -> tuple[Model, Model]:
    labels = list(periods)
    return periods[labels[0]], periods[labels[-1]]


def movers(ends: Mapping[Any, Model], axis: Axes | None, n: int) -> pd.DataFrame:
    """List the common words that moved most, on an axis or else by their drift."""
    periods = list(ends)
    first, last = first_and_last(ends)
    pair = Comparison(whole(first), whole(last))
    common = commonest(pair.log_frequency, len(pair), MOVER_WORDS)
    words = pd.Index(pair.words(0, common), name="word")
    settings: dict[str, Any] = {"movers": whole_number(n, "n"), "periods": periods}
    if axis is None:
        table = pd.DataFrame({"drift": pair.drift[common]}, words).nlargest(n, "drift")
        return remember(table, COMPARISON, pair.spaces, shared_words=len(pair), **settings)
    ((anchors, _),) = definitions(axis).values()
    table = contrast(first, last, words.drop(anchors.positive + anchors.negative, "ignore"), axis)
    moved = table.droplevel("axis").iloc[both_ends(table["difference"].to_numpy(), n)]
    moved = moved.rename(columns={"a": periods[0], "b": periods[-1]})
    return attach(moved, recall(table).after(**settings))
