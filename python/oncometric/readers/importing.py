"""From files to a cohort."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import h5py
import pandas as pd

from oncometric.errors import InputError
from oncometric.genes import canonical
from oncometric.options import ReadOptions
from oncometric.readers import gene_ids, limits
from oncometric.readers.account import Account
from oncometric.readers.combining import (
    drop_controls,
    drop_summaries,
    move_clinical_rows,
    name_samples,
    stack,
    stack_alike,
)
from oncometric.readers.formats import read_table
from oncometric.readers.h5ad import read_anndata
from oncometric.readers.hints import Hints
from oncometric.readers.joining import describe_samples
from oncometric.readers.overview import summarise
from oncometric.readers.part import Part
from oncometric.readers.r_objects import is_r_object, read_r_object
from oncometric.readers.sample_ids import loose
from oncometric.readers.sheets import Sheet, read_sheets
from oncometric.readers.source import require_file
from oncometric.readers.strands import choose_strand
from oncometric.readers.vocabulary import is_sample_id
from oncometric.schema.cohort import Cohort, Origin
from oncometric.schema.model import ModelCard
from oncometric.schema.notices import announce
from oncometric.schema.notices.sheets import ColumnFollowsLabel


def read(
    paths: Sequence[Path], options: ReadOptions, model: ModelCard | None = None, *, on_disk: bool = False
) -> Cohort:
    """Read expression files, and the sheets that `options` names, as one cohort.

    Its values are as given, in float64, with NaN for missing ones and with repeated genes kept.
    A `model` helps to choose the orientation and the strand, and gives the genes its own ids.
    With `on_disk`, the values may stay in a lone `.h5ad` file, for a caller that takes a block of rows at a time.
    Raises one `InputError` with all the problems that were found.
    """
    if not paths:
        raise InputError("No expression file was given. Name at least one.")
    account = Account()
    gene_map = None
    wanted = pd.Index([] if model is None else model.input_genes, dtype=object)
    sheets = []
    for path in options.samples:
        with account.carrying_on():
            sheets.append(read_sheets(path, options))
    with account.carrying_on():
        gene_map = gene_ids.read_gene_map(Path(options.gene_map)) if options.gene_map else None
    hints = Hints(
        options,
        frozenset().union(*map(_listed_ids, sheets)),
        frozenset([*wanted.tolist(), *(gene_map.targets if gene_map else ())]),
    )
    parts = _read_parts([Path(path) for path in paths], hints, account, on_disk)
    if len(parts) < len(paths):
        account.settle()

    strand = choose_strand(parts, options.strand, "" if model is None else model.strand, account)
    name_samples(parts, account)
    file_sizes = [len(one.obs) for one in parts]
    parts = stack_alike(parts, account)
    try:
        parts = _settle_genes(parts, gene_map, model, options, account)
        part = gene_ids.review(stack(parts, account), account)
    except InputError as error:
        account.problems += error.problems
        if len(parts) > 1:
            account.settle()
        part = parts[0]  # The sheets' faults can still be found in this run.
    parts.clear()
    if len(sheets) == len(options.samples):
        part.obs = describe_samples(part, file_sizes, sheets, options, account)
    account.settle()
    if sheets and part.origin:
        part.origin = replace(part.origin, pseudonymized=False)  # A new sheet may bring real ids back.

    summarise(part, account)
    return _as_cohort(part, strand, account)


def _settle_genes(
    parts: list[Part],
    gene_map: gene_ids.GeneMap | None,
    model: ModelCard | None,
    options: ReadOptions,
    account: Account,
) -> list[Part]:
    """Bring all parts to one kind of id: the model's, or else that of the files before them."""
    if gene_map:
        parts = gene_ids.translate(parts, gene_map, account)
    settled: list[Part] = []
    for part in parts:
        may_switch = options.gene_column is None
        if model is not None:
            part = gene_ids.follow(part, model.input_genes, "the model's", may_switch, account)
            gene_ids.require_models_genes(part, model, account)
        elif settled:
            earlier = canonical(dict.fromkeys(name for one in settled for name in one.var.index)).unique()
            part = gene_ids.follow(part, earlier, "the first file's", may_switch, account)
        settled.append(gene_ids.sum_transcripts(part, account))
    return settled


def _listed_ids(sheets: list[Sheet]) -> frozenset[str]:
    # Other worksheets of the same workbook may list genes.
    likely = [sheet for sheet in sheets if is_sample_id(sheet.id_column)] or sheets
    columns = [sheet.table[sheet.id_column].tolist() for sheet in likely if not sheet.by_position]
    return frozenset(loose(name) for name in min(columns or [[]], key=len) if name)


def _read_parts(paths: list[Path], hints: Hints, account: Account, on_disk: bool) -> list[Part]:
    parts: list[Part] = []
    on_disk = on_disk and len(paths) == 1  # Several are joined in memory, and each would hold its file open.
    for path in paths:
        with account.carrying_on():
            require_file(path)
            if h5py.is_hdf5(path):
                part = read_anndata(path, hints.options, account, on_disk=on_disk)
            elif is_r_object(path):
                part = read_r_object(path, hints, account)
            else:
                part = read_table(path, hints, account)
            part = move_clinical_rows(drop_controls(drop_summaries(part, account), account), hints, account)
            if parts and part.var.equals(parts[-1].var):
                part.var = parts[-1].var  # A thousand files' ids would take more memory than their values.
            parts.append(part)
        if len(parts) > 1:
            limits.check_values(sum(part.values.size for part in parts), path)
    return parts


def _as_cohort(part: Part, strand: str, account: Account) -> Cohort:
    earlier = part.origin or Origin(part.format, strand, {}, pseudonymized=False)
    # The labels may have changed, and each column that is still there has been judged again.
    standing = [
        notice for notice in part.notices if not (isinstance(notice, ColumnFollowsLabel) and notice.column in part.obs)
    ]
    notices = dict.fromkeys([*standing, *announce(account.notices())])
    return Cohort(part.values, part.obs, part.var, replace(earlier, format=part.format), tuple(notices))
