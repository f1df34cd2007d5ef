"""A tested row as sentences that could go into a paper."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from embedlab.infer.null import risk
from embedlab.infer.table import value_column
from embedlab.infer.verdicts import CLEAR, ORDINARY, excludes_zero, has_width
from embedlab.usage.formulas import Contrast, Design, Part

if TYPE_CHECKING:
    from embedlab.usage.uses import Uses


def subject(uses: Uses) -> str:
    """Name what was measured, as the subject of a sentence."""
    if uses._origin is None:
        return "the mean vector"
    return f"the use of “{uses.word}”" if uses._origin.words else "the wording of the texts"


def size_claim(measured: str, contrast: Contrast, design: Design) -> str:
    """Say what a term's size would show, if it were clear."""
    first, *others = (part.factor for part in contrast.parts)
    if others:
        rest = _listed(factor.column for factor in others)
        return f"the effect of {first.column} on {measured} depends on {rest}"
    verb = "differs by" if first.is_category or first.is_yes_or_no else "changes with"
    return f"{measured} {verb} {first.name}{_others(contrast, design)}"


def effect_claim(measured: str, contrast: Contrast, design: Design, pole: str) -> str:
    """Say what a contrast's effect toward this pole would show, if it were clear."""
    steps = [_step(part) for part in contrast.parts if not part.factor.is_category]
    steps += [_step(part) for part in contrast.parts if part.against]
    among = [_step(part) for part in contrast.parts if part.factor.is_category and not part.against]
    claim = f"{measured} lies further toward {pole} {steps[0]}"
    if len(steps) > 1:
        further = ", and more so ".join(steps[1:])
        claim = f"the shift in {measured} toward {pole} {steps[0]} is greater {further}"
    return ", ".join([claim, *among]) + _others(contrast, design)


def _step(part: Part) -> str:
    """Word the change in a covariate that one part of a contrast stands for."""
    factor = part.factor
    level, first = part.sides()
    if factor.is_category:
        return f"where {factor.column} is {level}" + f" rather than {first}" * part.against
    if factor.is_yes_or_no:
        return f"where {factor.column} is 1 rather than 0"
    if factor.transform == "scale":
        return f"with each rise of one standard deviation in {factor.column}"
    return f"with each rise of 1 in {factor.written}"


def _others(contrast: Contrast, design: Design) -> str:
    """Say over which other covariates a contrast is averaged, and which are held fixed."""
    ours = {part.factor for part in contrast.parts}
    wider = ({part.factor for part in other.parts} for other in design.contrasts)
    crossed = {factor.column for factors in wider if factors > ours for factor in factors - ours}
    held = {factor.column for factor in design.factors} - crossed
    held -= {factor.column for factor in ours}
    averaged = f", on average over {_listed(sorted(crossed))}" if crossed else ""
    fixed = f", with {_listed(sorted(held))} held fixed" if held else ""
    return averaged + fixed


def with_readings(
    table: pd.DataFrame, claims: Sequence[str], measure: str, level: float
) -> pd.DataFrame:
    """Add each row's `reading`. `claims` has what each row would show if it were clear."""
    values = table[value_column(table)]
    rows = table.assign(estimate=values, found=excludes_zero(table), varies=has_width(table))
    pairs = zip(rows.to_dict("records"), claims, strict=True)
    return table.assign(reading=[_reading(row, claim, measure, level) for row, claim in pairs])


def _reading(row: dict, claim: str, measure: str, level: float) -> str:
    """Put a row's verdict on the claim into sentences, with its figures."""
    if np.isnan(row["estimate"]):
        return f"There are too few independent cases to tell whether {claim}."
    if not row["varies"]:
        return f"It is unclear whether {claim}, since there is no variation to judge it by."
    estimate, low, high = (_number(row, name) for name in ("estimate", "low", "high"))
    figures = f"{measure} {estimate}, {100 * level:g}% interval {low} to {high}"
    test = f"adjusted {_p(row['p_adjusted'])}"
    placebos = _placebos(row)
    if row["verdict"] == CLEAR:
        text = f"It is clear that {claim} ({figures}; {test})."
        text += f" This goes beyond {', and '.join(placebos.values())}." * bool(placebos)
    elif row["verdict"] == ORDINARY:
        within_chance = abs(row["estimate"]) <= row.get("chance", 0)
        placebo = placebos["chance" if within_chance else "baseline"]
        failed = not within_chance and row["p_adjusted"] > risk(level)
        text = f"{claim[0].upper()}{claim[1:]} ({figures})."
        text += f" But this is ordinary: it is not clearly beyond {placebo}{f' ({test})' * failed}."
        if within_chance:
            return text
    else:
        text = f"It is unclear whether {claim} ({figures}; {test})."
        if row["found"] and row.get("p_within_time", 0) > risk(level):
            within = _p(row["p_within_time"])
            text += f" It may only follow the times: within stretches of time, {within}."
        return text
    if not np.isnan(row.get("percentile", np.nan)):
        rank = _ordinal(int(np.clip(round(row["percentile"]), 1, 99)))
        text += f" Net of the baseline, it is at the {rank} percentile of words of like frequency."
    return text


def _placebos(row: dict) -> dict[str, str]:
    """Describe each placebo that the row has, by the name of its column."""
    forms = {
        "baseline": "the baseline of {} that a word at random positions gets",
        "chance": "the ±{} that axes of random words reach",
    }
    return {name: form.format(_number(row, name)) for name, form in forms.items() if name in row}


def _number(row: dict, name: str) -> str:
    """Write one of a row's figures, with decimals that show its interval to two or three digits."""
    width = row["high"] - row["low"]
    decimals = max(0, 1 - int(np.floor(np.log10(width / 3)))) if np.isfinite(width) else 2
    return f"{row[name]:z.{decimals}f}".replace("-", "−")


def _p(value: float) -> str:
    decimals = 3 if value < 0.1 else 2
    return "p < 0.001" if value < 0.001 else f"p = {value:.{decimals}f}"


def _listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def _ordinal(number: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < number < 14 else number % 10, "th")
    return f"{number}{ending}"
