"""Sample sheets: tables in any text form or workbook, CLS files, and the head of a GEO series matrix."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from oncometric.errors import InputError, listing
from oncometric.options import ReadOptions
from oncometric.readers.account import Account
from oncometric.readers.formats import geo_samples, is_cls
from oncometric.readers.limits import MOST_SHEET_CELLS
from oncometric.readers.part import Columns, text_table
from oncometric.readers.r_objects import is_r_object, r_sheets
from oncometric.readers.source import Source, cells, open_sources, require_file
from oncometric.readers.vocabulary import bare, is_comment, is_sample_id


@dataclass
class Sheet:
    """Rows of text about samples. A CLS file has no ids, and follows the order of the matrix."""

    name: str
    table: pd.DataFrame
    by_position: bool = False

    @property
    def id_column(self) -> str:
        """The column `sample`, else one such as `SAMPLE_ID`, else the first that is not R's row numbers."""
        columns = list(self.table.columns)
        named = sorted(filter(is_sample_id, columns), key=lambda name: bare(name) != "sample")
        if not named and columns[0] == "unnamed":
            named = [name for name in columns if bare(name) in ("id", "name")]
        return (named or columns)[0]


def read_sheets(path: Path, options: ReadOptions) -> list[Sheet]:
    """Read the file's one sheet, or each worksheet or R data frame that could be it."""
    sheets, account = [], Account()
    require_file(path)
    with nullcontext(r_sheets(path)) if is_r_object(path) else open_sources(path) as sources:
        for source in sources:
            with account.carrying_on():
                sheets.append(_read_sheet(source, options))
    if not sheets:
        account.settle()
    return sheets


def _read_sheet(source: Source, options: ReadOptions) -> Sheet:
    if is_cls(source):
        return Sheet(str(source), _table([("label", _cls_labels(source))]), by_position=True)
    if columns := geo_samples(source):
        return Sheet(str(source), _table(columns))

    rows, size = {}, 0
    for number, line in enumerate(source.lines(), 1):
        if row := cells(line):
            rows[number] = row
            if (size := size + len(row)) > MOST_SHEET_CELLS:
                raise InputError(
                    f"{source} is past the limit of {MOST_SHEET_CELLS:,} cells for a sample sheet. "
                    "If it is the matrix, give it before --samples."
                )
    header = _find_header(rows, options)
    below = {number: row for number, row in rows.items() if number > header and not _is_remark(row)}
    if not below:
        raise InputError(f"{source} has a header but no samples. Add a row for each sample.")
    names = _column_names(source, header, list(below.values()))
    roles = {"sample", options.label, options.patient or "patient", options.batch or "batch"}
    folded = [name.casefold() for name in names]
    if twice := sorted(role for role in roles if folded.count(role.casefold()) > 1):
        raise InputError(f"{source} has two columns named {listing(twice)}. Rename or delete one.")
    if faulty := [number for number, row in below.items() if len(row) > len(names)]:
        raise InputError(
            f"{source} has more cells than its header's {len(names)} on line {listing(faulty)}. "
            "Name every column, and put quotes around any cell that holds the separator."
        )
    padded = [row + [""] * (len(names) - len(row)) for row in below.values()]
    return Sheet(str(source), _table(list(zip(names, zip(*padded, strict=True), strict=True))))


def _column_names(source: Source, header: int, rows: list[list[str]]) -> list[str]:
    line = source.head[header - 1]
    names, room, longest = cells(line), line.count("\t") + 1, max(map(len, rows))
    names[0] = names[0].lstrip("# ") or names[0]
    widths = {other.count("\t") + 1 for other in source.head[header:] if other.strip()}
    one_short = longest == len(names) + 1 and (widths == {room + 1} or all(len(row) == longest for row in rows))
    # R leaves out the name of the ids' column. Under `sample,label`, a third cell is a stray comma.
    if one_short and not (is_sample_id(names[0]) and (room > len(names) or source.form.startswith("comma"))):
        return ["", *names]
    return names + [""] * (min(room, longest) - len(names))


def _table(columns: Columns) -> pd.DataFrame:
    return text_table([str(row) for row in range(len(columns[0][1]))], columns)


def _is_remark(row: list[str]) -> bool:
    return is_comment(row[0]) and (len(row) == 1 or row[0].startswith("# "))


def _find_header(rows: dict[int, list[str]], options: ReadOptions) -> int:
    """The first row that names the ids or the labels, else the first that fills the table's width."""
    head = dict(list(rows.items())[:50])
    plain = [row for row in head.values() if not is_comment(row[0])] or list(head.values())
    width = sorted(sum(map(bool, row)) for row in plain)[len(plain) // 2]

    def merit(number: int) -> tuple[int, bool, bool, int]:
        row = head[number]
        filled = len({cell for cell in row if cell})
        named = any(map(is_sample_id, row)) + (bare(options.label) in map(bare, row))
        full = filled >= width - 1 and (filled > 1 or width == 1)
        return named if filled >= width / 2 else 0, not is_comment(row[0]), full, -number

    return max(head, key=merit)


def _cls_labels(source: Source) -> list[str]:
    sizes, names, *rest = [line.split() for line in source.lines() if line.strip()] + [[]]
    if sizes[0] == "#numeric":
        raise InputError(f"{source} is a CLS file of numbers, not classes. Give one that names classes.")
    names = " ".join(names).lstrip("#").split()
    labels = [label for line in rest for label in line]
    used = list(dict.fromkeys(labels))
    if sizes[:2] != [str(len(labels)), str(len(names))]:
        raise InputError(
            f"{source} declares {sizes[0]} samples in {sizes[1]} classes, but has {len(labels)} labels and "
            f"{len(names)} class names. Correct the one that is wrong."
        )
    if set(used) <= set(names) and not all(label.isdecimal() for label in used):
        return labels
    for first in (None, 0, 1):
        codes = names if first is None else [str(first + at) for at in range(len(names))]
        if set(used) <= set(codes):
            meaning = dict(zip(codes, names, strict=True))
            break
    else:
        if len(used) != len(names):
            raise InputError(f"{source} names the classes {listing(names)}, but uses {listing(used)}. Mend either.")
        return [names[used.index(label)] for label in labels]
    # GenePattern reads codes as positions among the names, and GSEA in order of first appearance.
    if first is not None and [meaning[code] for code in used] != names[: len(used)]:
        raise InputError(
            f"{source}: the codes first appear as {listing(used)}, so GenePattern and GSEA would give them "
            f"different names among {listing(names)}. Write the names themselves on line 3."
        )
    return [meaning[label] for label in labels]
