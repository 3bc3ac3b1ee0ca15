"""Writes tables as one .xlsx file, in which text stays text."""

import math
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

MOST_ROWS = 1_048_575  # Excel's limit, less the heading.
MOST_CHARACTERS = 32_767
WIDEST_COLUMN = 110


def write(sheets: Mapping[str, pd.DataFrame], path: Path) -> None:
    """A table too long for one sheet runs on in further ones."""
    try:
        _write(sheets, path)
    except FileCreateError as error:  # XlsxWriter's wrapping of a full disk, or of a limit on the size of files.
        raise error.args[0] from None


def _write(sheets: Mapping[str, pd.DataFrame], path: Path) -> None:
    # Rows stream through files beside the output: the system's folder for them may be read-only.
    with Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # The same results give the same bytes.
        text = book.add_format({"num_format": "@"})
        heading = book.add_format({"num_format": "@", "bold": True, "bottom": 1, "bg_color": "#EEF2F6"})
        for name, table in sheets.items():
            for part, start in enumerate(range(0, len(table), MOST_ROWS), start=1):
                sheet = book.add_worksheet(name if part == 1 else f"{name} {part}")
                _fill(sheet, table.iloc[start : start + MOST_ROWS], heading, text)


def _fill(sheet: Worksheet, table: pd.DataFrame, heading: Format, text: Format) -> None:
    for column, (name, values) in enumerate(table.items()):
        longest = max((len(value) for value in values.head(200) if isinstance(value, str)), default=10)
        sheet.set_column(column, column, min(max(longest, len(str(name)) + 2) + 2, WIDEST_COLUMN))
        _write_text(sheet, 0, column, str(name), heading)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
    for row, cells in enumerate(table.itertuples(index=False, name=None), start=1):
        for column, value in enumerate(cells):
            if isinstance(value, str):
                _write_text(sheet, row, column, value, text)
            elif isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif pd.isna(value):
                continue
            elif math.isinf(value):
                _write_text(sheet, row, column, str(value), text)
            else:
                sheet.write_number(row, column, value)


def _write_text(sheet: Worksheet, row: int, column: int, value: str, style: Format) -> None:
    if len(value) > MOST_CHARACTERS:
        value = value[: MOST_CHARACTERS - 1] + "…"
    if value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and write it unescaped.
        sheet.write_rich_string(row, column, value[0], value[1], value[2:], style)
    elif value:
        sheet.write_string(row, column, value, style)
