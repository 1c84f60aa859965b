"""Tables as people save them: CSV, TSV or xlsx, from Excel, R, SPSS or a text editor."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from semrep import limits
from semrep.errors import SemrepError, existing, suggest
from semrep.formats.text import content_suffix, decode, open_bytes, reading

if TYPE_CHECKING:
    import pandas as pd

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells

_DELIMITERS = ",;\t| "
_HEADER_WITHIN = 200
_ZIP = b"PK\x03\x04"  # how an xlsx file starts
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_COULD_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_NO_NUMBER = {"", "na", "nan", "n/a", "#n/a", "#null!", "."}

csv.field_size_limit(2**31 - 1)


class MissingColumnError(SemrepError):
    """No row of a file is a header with all the required columns."""


def column_key(name: str) -> str:
    """A header without the differences that do not matter: `Word 1` is `word1`."""
    return re.sub(r"[\W_]+", "", name).casefold()


def _stripped(cells: Iterable[Any]) -> list[str]:
    return ["" if cell is None else str(cell).strip() for cell in cells]


def _delimited(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    yield from enumerate(map(_stripped, reader), 1)


def _find_header(readings: Sequence[Sequence[Row]], required: Sequence[str], name: object) -> Any:
    """Which reading of the first rows has a header with the required columns, and which row."""
    wanted = set(map(column_key, required))
    candidates = [
        (len(wanted & set(map(column_key, cells))), way, number, cells)
        for way, rows in enumerate(readings)
        for number, cells in rows
        # A title that mentions the columns is not a header with spaces between its names.
        if any(cells) and (way < len(readings) - 1 or len(readings) == 1 or _fits(rows, number))
    ]
    if not candidates:
        raise SemrepError(f"'{name}' is empty. It needs the columns {', '.join(required)}.")
    # A title may be a column's name too, so a row of several cells is preferred.
    found, way, number, cells = max(candidates, key=lambda c: (c[0], len(c[3]) > 1, -c[2]))
    if found < len(wanted):
        missing = [col for col in required if column_key(col) not in map(column_key, cells)]
        spare = [cell for cell in cells if cell and column_key(cell) not in wanted]
        hint = suggest(missing[0], spare).replace("Did you mean", "Should it be the one headed")
        raise MissingColumnError(
            f"'{name}' has no column {' or '.join(map(repr, missing))}. "
            f"Its header must name {', '.join(required)}. {hint}".strip()
        )
    return way, number


def _fits(rows: Sequence[Row], number: int) -> bool:
    """Whether the rows below this one have its width, or one more for R's row names."""
    widths = [len(cells) for _, cells in rows[number - 1 :] if any(cells)]
    return len(widths) > 1 and set(widths[1:]) in ({widths[0]}, {widths[0] + 1})


def delimited_rows(lines: Iterable[str], required: Sequence[str], name: object) -> Iterator[Row]:
    """The header and the rows below it, whatever the separator and whatever stands above."""
    lines = iter(lines)
    head = list(islice(lines, _HEADER_WITHIN))
    readings = [list(_delimited(head, delimiter)) for delimiter in _DELIMITERS]
    way, number = _find_header(readings, required, name)
    return islice(_delimited(chain(head, lines), _DELIMITERS[way]), number - 1, None)


def _sheet_rows(data: bytes, required: Sequence[str], name: object) -> Iterator[Row]:
    """The header and rows of the first sheet that has the required columns."""
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except (KeyError, ValueError, SyntaxError) as error:
        raise SemrepError(f"'{name}' is not an Excel workbook ({error}).") from None
    errors = []
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs record a wrong size
        rows = enumerate(map(_stripped, sheet.iter_rows(values_only=True)), 1)
        head = list(islice(rows, _HEADER_WITHIN))
        try:
            return chain(head[_find_header([head], required, name)[1] - 1 :], rows)
        except SemrepError as error:
            errors.append(error)
    raise errors[0]


def records(rows: Iterable[Row], known: Sequence[str], name: object) -> Iterator[Row]:
    """The header, with known columns in their own spelling, then each row, cut to its width."""
    rows = iter(rows)
    number, cells = next(rows)
    spelling = {column_key(column): column for column in known}
    header = [spelling.get(column_key(cell), cell) for cell in cells]
    if twice := [column for column in known if header.count(column) > 1]:
        raise SemrepError(f"'{name}', row {number}: the column '{twice[0]}' is there twice.")
    yield number, header

    repeated = cells if len(cells) > 1 else None  # pasting tables together repeats the header
    rows = ((number, row) for number, row in rows if any(row) and row != repeated)
    head = list(islice(rows, _HEADER_WITHIN))
    # R's write.table starts each row with its name, and gives that column no header.
    row_names = all(len(row) == len(header) + 1 and row[0].isdigit() for _, row in head)
    for number, row in chain(head, rows):
        row = row[1:] if row_names else row
        if any(row[len(header) :]):
            raise SemrepError(
                f"'{name}', row {number} has {len(row)} cells, but the header has {len(header)}. "
                "Put quotes around a cell that holds the separator."
            )
        yield number, row[: len(header)] + [""] * (len(header) - len(row))


def _frame(rows: Iterable[Row], known: Sequence[str], name: object, limit: int) -> "pd.DataFrame":
    import pandas as pd

    (_, header), *body = islice(records(rows, known, name), limit + 2)
    if len(body) > limit:
        raise SemrepError(f"'{name}' has more rows than the limit of {limit:,}. Split it.")
    if not body:
        raise SemrepError(f"'{name}' has a header but no rows.")
    table = pd.DataFrame([cells for _, cells in body], [number for number, _ in body], dtype=object)
    names: dict[str, int] = {}
    for position, column in enumerate(header):
        cells = table[position]
        is_row_names = position == 0 and cells.str.isdigit().all()
        if column or not (is_row_names or (cells == "").all()):
            free = column and column not in names
            names[column if free else f"{column or 'column'}_{position + 1}"] = position
    return table[list(names.values())].set_axis(list(names), axis=1)


def _file_bytes(path: str | Path) -> bytes:
    path = existing(path, "file")
    if content_suffix(path) in (".xls", ".ods", ".sav", ".numbers"):
        raise SemrepError(f"semrep does not read '{path}' in that format. Save it as CSV or xlsx.")
    limits.check(path.stat().st_size, limits.TABLE_BYTES, f"bytes in '{path}'")
    with open_bytes(path) as file:
        data = file.read(limits.TABLE_BYTES + 1)
    limits.check(len(data), limits.TABLE_BYTES, f"bytes in '{path}'")
    return data


def read_table(
    path: str | Path, required: Sequence[str], optional: Sequence[str] = (), *, limit: int
) -> "pd.DataFrame":
    """A file as a table of strings, indexed by row number. `NA` and `null` stay words."""
    data, known = _file_bytes(path), [*required, *optional]
    if data.startswith(_ZIP):
        with reading(Path(path)):
            return _frame(_sheet_rows(data, required, path), known, path, limit)
    text = decode(data, path)[0]
    table = _frame(delimited_rows(io.StringIO(text), required, path), known, path, limit)
    # The csv module reads an unclosed quote as a cell that runs to the end of the file.
    if any("\n" in cell for cell in table.iloc[-1]) and text.count('"') % 2:
        raise SemrepError(f"'{path}', row {table.index[-1]} opens a quote that is never closed.")
    return table


def pasted_rows(text: str) -> list[Row]:
    """The filled rows of text without a header, as it is pasted from a spreadsheet or typed."""
    delimiter = next((mark for mark in "\t;" if mark in text), ",")
    return [row for row in _delimited(io.StringIO(text, None), delimiter) if any(row[1])]


def read_lines(path: str | Path, header: str, limit: int) -> list[str]:
    """A list: the column `header` of a table, or else the lines of a file with no header."""
    data = _file_bytes(path)
    text = "" if data.startswith(_ZIP) else decode(data, path)[0]
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    keys = [column_key(line) for line in lines[:_HEADER_WITHIN]]
    above = lines[: keys.index(header)] if header in keys else []
    # In a plain list, the header's name may be one of the words. Only a title is above a header.
    if not any(line.isalpha() for line in above):
        try:
            return [cell for cell in read_table(path, [header], limit=limit)[header] if cell]
        except MissingColumnError:
            if not lines or any(all(mark in line for line in lines) for mark in ",;\t"):
                raise
    limits.check(len(lines), limit, f"lines in '{path}'")
    return [line.strip('"') for line in lines]


def with_extras(table: "pd.DataFrame", extras: "pd.DataFrame") -> "pd.DataFrame":
    """A table with a file's other columns. One whose name is taken gets the suffix `_given`."""
    return table.merge(extras, "left", left_index=True, right_index=True, suffixes=("", "_given"))


def place(name: object, row: object, column: object) -> str:
    """Where a cell is, for a message."""
    return f"'{name}', row {row}, column '{column}'"


def numbers(cells: "pd.Series", name: object) -> "pd.Series":
    """A column as numbers, with a decimal point or comma. Empty cells and NA are missing."""
    text = cells.str.replace("−", "-")
    given = text[~text.str.lower().isin(_NO_NUMBER)]
    for row, cell in given.items():
        if not NUMBER.fullmatch(cell):
            raise SemrepError(f"{place(name, row, cells.name)}: '{cell}' is not a number.")
    commas = given[given.str.contains(",")]
    if len(commas) and commas.str.fullmatch(_COULD_BE_THOUSANDS).all():
        raise SemrepError(
            f"{place(name, commas.index[0], cells.name)}: the comma in '{commas.iloc[0]}' could "
            "mark decimals or thousands. Use a decimal point, and no thousands separator."
        )
    return given.str.replace(",", ".").astype(float).reindex(cells.index)
