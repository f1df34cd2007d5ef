"""A column of numbers, with whichever decimal mark its writer uses."""

import re
import unicodedata

from embedlab.data.tables import MISSING, Row, Table

_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d{1,2})?")
_GROUPED = r"[-+]?[1-9]\d{{0,2}}(\{0}\d{{3}})+(\{1}\d+)?"


def _plain(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    return re.sub(r"(?<=\d) (?=\d{3}\b)", "", cell)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(_plain(cell)))


def numbers(table: Table, rows: list[Row], column: int) -> list[float]:
    """NaN where a cell is empty or marked as missing; an error where it is anything else."""
    cells = [_plain(row.get(column)) for row in rows]

    def fits(cell: str, decimal: str, thousands: str) -> bool:
        if thousands in cell:
            return bool(re.fullmatch(_GROUPED.format(thousands, decimal), cell))
        return cell.count(decimal) <= 1

    present = [(r, c) for r, c in zip(rows, cells, strict=True) if c.lower() not in MISSING]
    for row, cell in present:
        if not is_number(cell):
            raise table.error(f"{cell!r} is not a number. Correct it or leave the cell empty.", row)
    marks = [
        pair for pair in ((".", ","), (",", ".")) if all(fits(cell, *pair) for _, cell in present)
    ]
    commas = [(row, cell) for row, cell in present if "," in cell]
    if not marks:
        row, cell = next((r, c) for r, c in present if not fits(c, ".", ","))
        raise table.error(f"{cell!r} does not use the decimal mark of the other rows.", row)
    if len(marks) == 2 and commas and table.separator != ";":
        row, cell = commas[0]
        raise table.error(
            f"The comma in {cell!r} could mark decimals or thousands. Use a decimal point.", row
        )
    decimal, thousands = marks[-1] if commas else marks[0]
    return [
        float("nan" if c.lower() in MISSING else c.replace(thousands, "").replace(decimal, "."))
        for c in cells
    ]
