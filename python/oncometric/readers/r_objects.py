"""`.rds` and `.RData` files: matrices, data frames, and Bioconductor's containers of them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from oncometric.cohort import find_column
from oncometric.errors import InputError, listing
from oncometric.readers import limits
from oncometric.readers.account import Account
from oncometric.readers.formats import read_plain
from oncometric.readers.hints import Hints
from oncometric.readers.measures import measure_in
from oncometric.readers.orientation import stored_with_genes_in_rows
from oncometric.readers.part import Part, as_text, by_gene_column, text_table
from oncometric.readers.source import Source, from_lines, opening_bytes, unpacked_bytes
from oncometric.readers.workbook import one_line

if TYPE_CHECKING:
    from oncometric.readers.r_values import Value

_SIGNATURE = re.compile(rb"RD[XAB][23]\n|[XB]\n(\0\0\0[\2\3]|[\2\3]\0\0\0)|A\r?\n[23]\r?\n\d{6}\r?\n")


@dataclass
class _Found:
    """A matrix or data frame in a file, with the tables that its container keeps beside it."""

    name: str
    values: "Value"
    kind: str
    samples: "Value | None" = None
    genes: "Value | None" = None
    gene_ids: "Value | None" = None


def is_r_object(path: Path) -> bool:
    return _SIGNATURE.match(opening_bytes(path)) is not None


def read_r_object(path: Path, hints: Hints, account: Account) -> Part:
    with _parsing(path) as top:
        candidates = list(_find(top, ""))
        found = _choose(candidates, top, path, hints.options.layer)
        if found.values.is_matrix:
            limits.check_values(int(np.prod(found.values.shape)), path)
        table = found.values.table()
        samples, genes = (None if one is None else one.table() for one in (found.samples, found.genes))
        if found.gene_ids is not None:
            table.index = pd.Index(found.gene_ids.texts())
    others = [other.name for other in candidates if other is not found and _has_numbers(other)]
    if found.name:
        choice = f" Others, for --layer: {listing(others, 20)}." if others else ""
        account.notes.append(f"Took '{found.name}' from the R file.{choice}")
    if found.kind == "data frame":  # Its columns may be ids, annotation or samples, as a text file's.
        plain_hints = replace(hints, options=replace(hints.options, layer=None)) if found.name else hints
        return replace(read_plain(_as_source(table, path), plain_hints, account), from_program=True)
    part = _as_part(table, samples, genes, f"R {found.kind}", path, hints)
    account.notes.append(f"Read as {part.format}.")
    return by_gene_column(part, hints.options.gene_column)


def r_sheets(path: Path) -> list[Source]:
    """Each table in an R file that could describe samples, as a workbook's worksheets could."""
    with _parsing(path) as top:
        frames = {found.name: found.samples or found.values for found in _find(top, "")}
        tables = {name: frame.table() for name, frame in frames.items() if frame.is_frame}
    if not tables:
        raise InputError(f"{path} holds no data frame, so it is no sample sheet. Give the matrix before --samples.")
    return [replace(_as_source(table, path), worksheet=name or None) for name, table in tables.items()]


@contextmanager
def _parsing(path: Path) -> Iterator["Value"]:
    from oncometric.readers.r_values import parse  # rdata takes half a second to load.

    content = unpacked_bytes(path)
    try:
        yield parse(content)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # The parser raises many kinds.
        raise InputError(
            f"{path} cannot be read as an R object ({str(error)[:200] or type(error).__name__}). If it was cut short, "
            "copy it again. If not, save its matrix alone with saveRDS()."
        ) from error


def _find(value: "Value", name: str, depth: int = 2) -> Iterator[_Found]:
    """The matrices in an object, looking as deep as a list in a workspace."""
    slots = value.slots

    def inner(member: str) -> str:
        return f"{name}${member}" if name else member

    if "assays" in slots and "colData" in slots:
        ranges = slots.get("rowRanges")
        about_genes = (ranges or value).slots.get("elementMetadata")
        holders = [ranges.slots[part] for part in ("ranges", "partitioning") if part in ranges.slots] if ranges else []
        ids = next(iter(holders), value).slots.get("NAMES")
        # Before 2019 the assays were the field of a reference class.
        assays = slots["assays"].slots.get("data") or slots["assays"].members()[".->data"]
        for member, assay in assays.members().items():
            if assay.is_matrix or assay.is_frame:
                yield _Found(inner(member), assay, value.classes[0], slots["colData"], about_genes, ids)
    elif "assayData" in slots and "phenoData" in slots:
        samples, genes = (slots[part].slots["data"] if part in slots else None for part in ("phenoData", "featureData"))
        for member, assay in slots["assayData"].members().items():
            if assay.is_matrix:
                yield _Found(inner(member), assay, value.classes[0], samples, genes)
    elif value.is_matrix or value.is_frame:
        yield _Found(name, value, "matrix" if value.is_matrix else "data frame")
    elif depth and (not value.classes or value.classes[0].endswith("List")):
        members = {member: item for member, item in value.members().items() if not member.startswith(".")}
        frames = {member: item for member, item in members.items() if item.is_frame}
        for member, item in members.items():
            for found in _find(item, inner(member), depth - 1):
                if item.is_matrix:  # edgeR and limma keep these tables beside it.
                    found.samples = frames.get("samples") or frames.get("targets")
                    found.genes = frames.get("genes")
                yield found


def _has_numbers(found: _Found) -> bool:
    """Whether it could be expression. A sample sheet has more columns of text, or few of numbers."""
    if found.kind != "data frame":
        return True
    kinds = [column.vector() for column in found.values.members().values()]
    numeric = sum(cells is not None and cells.dtype.kind == "f" for cells in kinds)
    return numeric > 0.8 * len(kinds) or numeric >= 10


def _choose(candidates: list[_Found], top: "Value", path: Path, wanted: str | None) -> _Found:
    named = {found.name: found for found in candidates}
    if not named:
        objects = [top] if top.classes else top.members().values()
        classes = [one.classes[0] for one in objects if one.classes]
        what = f"an object of class {listing(classes)}" if classes else "no numeric matrix or data frame"
        raise InputError(
            f"{path} holds {what}. Save a matrix, a data frame, a SummarizedExperiment or an ExpressionSet."
        )
    if wanted and any(named):
        short = {name.rpartition("$")[2]: name for name in named}
        known = short if len(short) == len(named) and not find_column(named, wanted) else {name: name for name in named}
        if name := find_column(known, wanted):
            return named[known[name]]
        raise InputError(f"{path} holds no '{wanted}'. Give --layer one of {listing(named, 30)}.")
    likely = [found for found in candidates if _has_numbers(found)] or candidates
    if len(likely) == 1:
        return likely[0]
    # A container's assays describe the same samples, so take the best measure, or else the first.
    if len({(found.name.rpartition("$")[0], id(found.samples)) for found in likely}) == 1 and likely[0].samples:
        return min(likely, key=_rank)
    raise InputError(f"{path} holds {listing((found.name for found in likely), 30)}. Name the matrix with --layer.")


def _rank(assay: _Found) -> float:
    name = assay.name.rpartition("$")[2]
    if name in ("exprs", "E"):  # Biobase's and limma's names for expression.
        return -1
    measure = measure_in(name)
    return measure.rank if measure and measure.is_expression and not measure.sample else np.inf


def _as_part(
    table: pd.DataFrame, samples: pd.DataFrame | None, genes: pd.DataFrame | None, form: str, path: Path, hints: Hints
) -> Part:
    if 0 in table.shape:
        raise InputError(f"{path} holds a matrix of {table.shape[0]} rows and {table.shape[1]} columns. Save it again.")
    if not all(kind.kind == "f" for kind in table.dtypes):
        raise InputError(f"{path} holds an assay with columns of text. Save it with numbers alone.")
    var = _beside(table.index, genes, path)
    obs = _beside(table.columns, samples, path)
    if samples is not None or stored_with_genes_in_rows(path, var.index.tolist(), obs.index.tolist(), hints):
        return Part(path, form, np.array(table.to_numpy().T, order="C"), obs, var, from_program=True)
    return Part(path, form, np.array(table.to_numpy(), order="C"), var, obs, from_program=True)


def _beside(ids: pd.Index, about: pd.DataFrame | None, path: Path) -> pd.DataFrame:
    """One side's ids, with the table that describes them row by row."""
    if about is not None and len(about) == len(ids) and not isinstance(about.index, pd.RangeIndex):
        if isinstance(ids, pd.RangeIndex):
            ids = about.index
        elif about.index.is_unique and ids.isin(about.index).all():
            about = about.loc[ids]
    if isinstance(ids, pd.RangeIndex):
        raise InputError(f"{path} holds a matrix that does not name both its genes and samples. Set its dimnames().")
    if about is None or len(about) != len(ids):
        return as_text(text_table(ids.tolist()))
    return as_text(about.set_axis(ids))


def _as_source(table: pd.DataFrame, path: Path) -> Source:
    """A data frame as `write.table` would have it."""
    columns = [("", table.index)] * (not isinstance(table.index, pd.RangeIndex)) + list(table.items())
    texts = [
        pa.array(cells.to_numpy(), from_pandas=True).cast(pa.large_string())
        if cells.dtype.kind == "f"
        else pa.array(map(one_line, cells), pa.large_string())
        for _, cells in columns
    ]
    tab = pa.scalar("\t", pa.large_string())
    rows = pc.binary_join_element_wise(*texts, tab, null_handling="replace").to_pylist() if texts else []
    return from_lines(path, "R data frame", iter(["\t".join(one_line(name) for name, _ in columns), *rows]))
