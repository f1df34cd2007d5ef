"""Dates as people write them. Day and month are never guessed."""

import contextlib
import re
import unicodedata
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import Any

import pandas as pd
from dateutil import parser

from embedlab.data.tables import MISSING

_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?![\d/.])")
_TIME = re.compile(
    r"(?:\bat |T|\b)\d{1,2}: ?\d{1,2}\b[: ]*\d*(?:\.\d+)? ?(?:[ap]\.?m\b\.?)?", re.IGNORECASE
)
_ZONE = re.compile(
    r"(?<=\s)[-+]\d{2}:?\d{0,2}\b|\(.*?\)|\b[A-Z]{1,4}T\b(?:[-+]\d+)?|\bUTC?\b|\b[a-z]{1,2}[sd]t\b"
)
_YEARLESS = datetime(4, 1, 1)


def read_dates(values: Sequence[Any], dayfirst: bool | None) -> tuple[pd.Series, list[Any]]:
    """The dates, and the values that could not be read. Clock times stay as written, without zone."""
    written = [_written(value) for value in values]
    distinct = list(dict.fromkeys(value for value in written if value))
    if dayfirst is None:
        dayfirst = _day_comes_first(distinct)
    parsed = {value: _parse(value, dayfirst) for value in distinct}
    dates = pd.Series([parsed.get(value) for value in written], dtype="datetime64[us]")
    return dates, [value for value in distinct if parsed[value] is None]


def _written(value: Any) -> str:
    if value is None or value is pd.NaT or value is pd.NA:
        return ""
    text = value.isoformat() if isinstance(value, date) else str(value)
    text = unicodedata.normalize("NFKC", text).strip()[:200]
    return "" if text.lower() in MISSING else text


def _day_comes_first(values: list[str]) -> bool:
    matches = [match for value in values if (match := _DAY_AND_MONTH.search(value))]
    day_first = next((m[0] for m in matches if int(m[1]) > 12 >= int(m[3])), None)
    month_first = next((m[0] for m in matches if int(m[3]) > 12 >= int(m[1])), None)
    unsure = next(
        (m[0] for m in matches if int(m[1]) != int(m[3]) and max(int(m[1]), int(m[3])) <= 12), None
    )
    if unsure and bool(day_first) == bool(month_first):
        mixed = f" The dates mix both orders: {day_first} and {month_first}." if day_first else ""
        raise ValueError(
            f"In the date {unsure}, either number could be the day.{mixed} Pass dayfirst=True or "
            "dayfirst=False, or write dates as 2024-01-31."
        )
    return bool(day_first)


def _parse(text: str, dayfirst: bool) -> datetime | None:
    try:
        if re.fullmatch(r"-?\d+(\.\d+)?([eE]\+?\d+)?", text):
            return _from_number(float(text))
        with contextlib.suppress(ValueError):
            return datetime.fromisoformat(text).replace(tzinfo=None)
        return _from_words(re.sub("[年月日]", " ", text), dayfirst)
    except (ValueError, OverflowError):
        return None


def _from_number(number: float) -> datetime | None:
    if 1000 <= number < 2200 and number.is_integer():
        return datetime(int(number), 1, 1)
    if 10_000 <= number < 80_000:
        return datetime(1899, 12, 30) + timedelta(days=number)  # Excel's count of days
    if 100_001 <= number < 220_000:
        return datetime(*divmod(int(number), 100), 1)
    if 10_000_101 <= number < 22_000_000:
        return datetime.strptime(str(int(number)), "%Y%m%d")
    # Unix time, in seconds, milliseconds, microseconds or nanoseconds.
    for scale in (1, 1e3, 1e6, 1e9):
        if 22_000_000 <= abs(number) / scale < 1e10:
            return datetime(1970, 1, 1) + timedelta(seconds=number / scale)
    return None


def _from_words(text: str, dayfirst: bool) -> datetime | None:
    # dayfirst would also swap the 01 and 02 of 2024/01/02.
    options = {"dayfirst": dayfirst and bool(_DAY_AND_MONTH.search(text)), "ignoretz": True}
    try:
        found = parser.parse(text, default=_YEARLESS, **options)
    except ValueError:
        # Old posts have impossible times and zones beside a sound date.
        found = parser.parse(_ZONE.sub(" ", _TIME.sub(" ", text)), default=_YEARLESS, **options)
    if found.year == _YEARLESS.year:
        return None
    # A two-digit year is the latest such year that has come.
    future = found.year > date.today().year and str(found.year) not in text
    return found.replace(year=found.year - 100) if future else found
