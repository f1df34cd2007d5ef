"""A column of numbers, with whichever decimal mark its writer uses."""

import re
import unicodedata
from collections.abc import Iterable

MISSING = {"", "na", "n/a", "nan", "null", "none", "nat", "#n/a", "-", "–", "—", ".", "?"}
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d{1,2})?")
_GROUPED = r"[-+]?[1-9]\d{{0,2}}(\{0}\d{{3}})+(\{1}\d+)?"


class CellError(ValueError):
    """Its arguments are the cause and the cell's position."""


def _plain(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    return re.sub(r"(?<=\d) (?=\d{3}\b)", "", cell)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(_plain(cell)))


def mostly_numbers(cells: Iterable[str]) -> bool:
    present = [cell for cell in cells if cell.lower() not in MISSING]
    return 2 * sum(map(is_number, present)) >= max(len(present), 1)


def numbers(written: Iterable[str], semicolons: bool = False) -> list[float]:
    """NaN where a cell is empty or marked as missing. A file of `semicolons` has decimal commas."""
    cells = ["" if cell.lower() in MISSING else _plain(cell) for cell in written]

    def misfit(decimal: str, thousands: str) -> int | None:
        grouped = re.compile(_GROUPED.format(thousands, decimal))
        fits = (grouped.fullmatch(c) if thousands in c else c.count(decimal) <= 1 for c in cells)
        return next((position for position, fit in enumerate(fits) if not fit), None)

    for position, cell in enumerate(cells):
        if cell and not _NUMBER.fullmatch(cell):
            raise CellError(
                f"{cell!r} is not a number. Correct it or leave the cell empty.", position
            )
    marks = [pair for pair in ((".", ","), (",", ".")) if misfit(*pair) is None]
    comma = next((position for position, cell in enumerate(cells) if "," in cell), None)
    if not marks:
        position = misfit(".", ",") or 0
        raise CellError(
            f"{cells[position]!r} does not use the decimal mark of the other rows.", position
        )
    if len(marks) == 2 and comma is not None and not semicolons:
        raise CellError(
            f"The comma in {cells[comma]!r} could mark decimals or thousands. Use a decimal point.",
            comma,
        )
    decimal, thousands = marks[0 if comma is None else -1]
    return [float(cell.replace(thousands, "").replace(decimal, ".") or "nan") for cell in cells]
