"""The two small files that `train` takes beside a cohort: a list of genes, and a hierarchy of classes."""

from pathlib import Path

from oncometric.errors import InputError, listing
from oncometric.readers.source import cells, open_sources
from oncometric.readers.vocabulary import NO_TEXT, bare, is_comment, is_gene_id

_PARENT_HEADINGS = {"parent", "group", "lineage", "superclass"}


def read_gene_list(path: Path) -> tuple[str, ...]:
    """The column whose heading says that it holds genes; else the only line, or the first column."""
    rows = _rows(path)
    headed = [place for place, name in enumerate(rows[0]) if is_gene_id(name)]
    if headed:
        genes = [row[headed[0]] for row in rows[1:] if len(row) > headed[0]]
    else:
        genes = rows[0] if len(rows) == 1 else [row[0] for row in rows]
    listed = tuple(dict.fromkeys(filter(None, genes)))
    if len(listed) < 2:
        raise InputError(f"{path} lists {len(listed)} gene, and learning needs two or more. Give one to a line.")
    return listed


def read_hierarchy(path: Path) -> dict[str, str]:
    """The parent of each class or group. One whose parent is empty, or R's NA, is at the top."""
    rows = _rows(path)
    if len(rows[0]) > 1 and bare(rows[0][1]) in _PARENT_HEADINGS:
        rows = rows[1:]
    if wide := [row for row in rows if any(row[2:])]:
        raise InputError(f"{path} needs two columns, a class and its parent, but has the row {listing(wide[0])}.")
    parents: dict[str, str] = {}
    for child, parent in (row[:2] for row in rows if len(row) > 1 and row[1] not in NO_TEXT):
        if parents.setdefault(child, parent) != parent:
            raise InputError(f"{path} gives '{child}' two parents, '{parents[child]}' and '{parent}'. Keep one.")
    if not parents:
        raise InputError(f"{path} gives no class a parent. It needs two columns: a class, and its parent.")
    return parents


def _rows(path: Path) -> list[list[str]]:
    with open_sources(path) as sources:
        rows = [cells(line) for line in sources[0].lines() if not is_comment(line)]
    return [row for row in rows if any(row)] or [[""]]
