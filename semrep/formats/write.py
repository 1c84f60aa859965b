"""Tables for spreadsheets, in which text stays text."""

import re
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

_FORMULA = re.compile(r"[=@\t\r]|[+-](?![\d.,]*$)")


def inert(cell: Any) -> Any:
    """Spreadsheets run a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def csv_text(table: pd.DataFrame) -> str:
    """A table as CSV, in which text stays text."""
    safe = table.copy()
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].map(inert)
    safe.columns = [inert(column) for column in safe.columns]
    return safe.to_csv(index=False, lineterminator="\n", float_format="%.10g")


def write_table(table: pd.DataFrame, path: Path, suffix: str = ".csv") -> None:
    """Write CSV, or xlsx if that is the suffix."""
    if suffix.lower() != ".xlsx":
        text = csv_text(table)
        # Excel takes a file for UTF-8 only after a byte-order mark.
        path.write_text(text, "utf-8" if text.isascii() else "utf-8-sig", newline="")
        return
    book: Any
    with path.open("wb") as file, pd.ExcelWriter(file, engine="openpyxl") as book:
        table.to_excel(book, index=False)
        for cell in chain.from_iterable(book.book.active.iter_rows()):
            if cell.data_type == "f":
                cell.data_type = "s"
