"""Numbers as people write them: 1,234.5 in English is 1.234,5 in Italian."""

import math
import re
from collections.abc import Iterable

Cell = str | float  # a float only where a workbook stores one
OTHER_MARK = {".": ",", ",": "."}
_GAPS = "'’\u00a0\u2009\u202f"  # apostrophes and no-break spaces between thousands


def _pattern(mark: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{OTHER_MARK[mark]}{_GAPS}]\d{{3}})+"
    digits = rf"(?:{whole})(?:[{mark}]\d+)?|[{mark}]\d+|\d+\."
    return re.compile(rf"[-+−]?(?:{digits})(?:[eE][-+−]?\d+)?")


_PATTERN = {mark: _pattern(mark) for mark in OTHER_MARK}
_TO_PYTHON = {
    mark: str.maketrans(mark + "−", ".-", other + _GAPS)
    for mark, other in OTHER_MARK.items()
}


def value(cell: Cell, mark: str) -> float | None:
    """The finite number in a cell, given the decimal mark; None if it holds none."""
    if not isinstance(cell, str):
        return cell
    if not _PATTERN[mark].fullmatch(cell):
        return None
    number = float(cell.translate(_TO_PYTHON[mark]))
    return number if math.isfinite(number) else None


def is_number(cell: Cell) -> bool:
    """Whether the cell is a number under either decimal mark."""
    return value(cell, ".") is not None or value(cell, ",") is not None


def shown_marks(cells: Iterable[Cell]) -> set[str]:
    """The decimal marks that these cells prove: 0,5 proves one, 1,500 and 7 do not."""
    shown = set()
    for cell in set(cells):
        if isinstance(cell, str):
            point, comma = (_PATTERN[mark].fullmatch(cell) for mark in ".,")
            if bool(point) != bool(comma):
                shown.add("." if point else ",")
    return shown
