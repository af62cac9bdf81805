"""From a text file or a workbook to rows of cells, numbered as an editor shows them."""

import csv
import math
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Collection
from pathlib import Path
from xml.etree.ElementTree import ParseError

import pandas as pd

from svmlib.display import listing
from svmlib.errors import InputError
from svmlib.files.limits import check_bytes, check_shape
from svmlib.files.numerals import Cell, is_number

Rows = dict[int, list[Cell]]
SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    "|": "bars",
    ",": "commas",
    " ": "spaces",
}
SAMPLE = 200  # rows that are enough to tell a file's layout

_LINE_END = re.compile(r"\r\n|\r|\n")
_QUOTED = re.compile(r'"[^"]*"')


def name_rows(rows: Collection[int]) -> str:
    """Row numbers for a message: "row 5", or "rows 5, 10"."""
    return f"row{'s' * (len(rows) > 1)} {listing(rows)}"


def read_lines(path: Path, encoding: str, skip_rows: Collection[int]) -> list[str]:
    """The lines of a text file, with those to be skipped left blank."""
    try:
        text = path.read_bytes().decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"There is no encoding called {encoding!r}.") from None
    except UnicodeDecodeError as error:
        row = len(error.object[: error.start + 1].splitlines())
        raise InputError(
            f'Row {row} is not {encoding} text. Pass encoding="cp1252" for a CSV file '
            'from Excel on Windows, or encoding="utf-16" for its "Unicode text".'
        ) from None
    if not text.strip():
        raise InputError("It is empty.")
    lines = _LINE_END.split(text)
    for row, line in enumerate(lines, 1):
        if row in skip_rows:
            lines[row - 1] = ""
        elif "\0" in line:
            raise InputError(
                f"Row {row} holds a NUL character, which is not text. Remove it, or "
                'pass encoding="utf-16" if that is how the file was saved.'
            )
    return lines


def sample(lines: list[str]) -> list[str]:
    """Some lines from the end of the file, where a title cannot mislead."""
    return [line for line in lines if line.strip() and line[0] != "#"][-SAMPLE:]


def find_separator(lines: list[str]) -> str:
    """The separator that lays bare the most numbers; in a tie, the first in use."""
    bare = [_QUOTED.sub(_without_separators, line) for line in sample(lines)]

    def merit(separator: str) -> tuple[int, bool]:
        rows = [line.split(separator, SAMPLE) for line in bare if separator in line]
        numbers = sum(is_number(cell.strip()) for cells in rows for cell in cells)
        return numbers, 2 * len(rows) >= len(bare)

    separator = max(SEPARATORS, key=merit)
    uneven = len({line.count("\t") for line in bare}) > 1
    if separator == "\t" and uneven and len({len(line.split()) for line in bare}) == 1:
        return " "  # runs of tabs that line the columns up
    return separator


def _without_separators(quoted: re.Match[str]) -> str:
    return "0" if is_number(quoted[0].strip('" ')) else "x"


def split(lines: list[str], separator: str) -> Rows:
    """The rows that are not blank. Short ones stay short, which pandas would hide."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    after_quote = re.compile(rf'" +(?={re.escape(separator)}|$)')
    reader = csv.reader(
        (after_quote.sub('"', line) + "\n" for line in lines),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    rows: Rows = {}
    row = 1
    try:
        for cells in reader:
            if any(tidied := [_tidy(cell) for cell in cells]):
                rows[row] = list(tidied)
                check_shape(len(rows), len(cells), f"Too much data by row {row}")
            row = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Row {row} has a quotation mark that does not enclose a whole cell, or a "
            f"cell that is far too long ({error}). Correct it, or pass "
            f"skip_rows=[{row}]."
        ) from None
    return rows


def read_workbook(
    path: Path, sheet: str | int | None, skip_rows: Collection[int]
) -> tuple[Rows, str]:
    """The rows of a sheet (by default the first with a table), and its name."""
    try:
        with zipfile.ZipFile(path) as archive:
            check_bytes(sum(part.file_size for part in archive.infolist()))
        # openpyxl warns about styles and validation rules, which hold no data.
        with (
            warnings.catch_warnings(action="ignore", category=UserWarning),
            pd.ExcelFile(path, engine="openpyxl") as book,
        ):
            names = [str(name) for name in book.sheet_names]
            name, rows = _choose_sheet(book, names, sheet)
    except (zipfile.BadZipFile, KeyError, OSError, ParseError):
        raise InputError(
            "It is not an xlsx workbook, or is damaged. Save it again as xlsx or CSV."
        ) from None
    others = listing(f"sheet={other!r}" for other in names if other != name)
    source = f"sheet {name!r}" + (f" (for another, pass {others})" if others else "")
    return {row: rows[row] for row in rows if row not in skip_rows}, source


def _choose_sheet(
    book: pd.ExcelFile, names: list[str], sheet: str | int | None
) -> tuple[str, Rows]:
    if sheet is None:
        for name in names:
            rows = _sheet_rows(book, name)
            wide = (
                cells for cells in rows.values() if len(cells) - cells.count("") > 1
            )
            if sum(any(map(is_number, cells)) for cells in wide) > 1:
                return name, rows
        sheet = 0
    if isinstance(sheet, int) and 0 <= sheet < len(names):
        sheet = names[sheet]
    if not isinstance(sheet, str) or sheet not in names:
        raise InputError(f"sheet={sheet!r} is none of {listing(map(repr, names))}.")
    return sheet, _sheet_rows(book, sheet)


def _sheet_rows(book: pd.ExcelFile, name: str) -> Rows:
    sheet = book.book[name]
    cause = f"Sheet {name!r} reaches too far (copy the table alone to a new workbook)"
    check_shape(sheet.max_row or 0, sheet.max_column or 0, cause)
    frame = pd.read_excel(book, name, header=None, dtype=object, na_filter=False)
    rows = ([_stored(cell) for cell in cells] for cells in frame.to_numpy())
    return {row: cells for row, cells in enumerate(rows, 1) if set(cells) != {""}}


def _stored(cell: object) -> Cell:
    if isinstance(cell, float):  # pandas gives NaN for an error such as #DIV/0!
        return "" if math.isnan(cell) else cell
    return _tidy(str(cell))


def _tidy(text: str) -> str:
    """The text without padding, and with each accent joined to its letter."""
    return unicodedata.normalize("NFC", text.strip())
