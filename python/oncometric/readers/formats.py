"""The formats of tables, told apart by content. They differ in where the table starts, and little else."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from oncometric.cohort import find_column
from oncometric.errors import InputError, listing
from oncometric.readers import limits
from oncometric.readers.account import Account
from oncometric.readers.body import read_body
from oncometric.readers.columns import id_column, named_column
from oncometric.readers.hints import Hints
from oncometric.readers.layout import Layout, find_layout
from oncometric.readers.long_form import pivot
from oncometric.readers.matrix import assemble, read_matrix
from oncometric.readers.measures import is_measure, sole_column
from oncometric.readers.part import Columns, Part, text_table
from oncometric.readers.source import Source, cells, open_sources
from oncometric.readers.vocabulary import is_gene_annotation, is_gene_id, is_sample_property, names_samples, says_gene

_GDC_STRANDS = ["unstranded", "stranded_first", "stranded_second"]
_TOOLS = {"NumReads": "salmon counts", "est_counts": "kallisto counts", "expected_count": "RSEM counts"}
MOST_MEASURES = 40  # A wider table is a matrix.
_RCC_OPENING = "<Header>"
_RCC_SECTION = re.compile(r"<(/?\w+)>")


def read_table(path: Path, hints: Hints, account: Account) -> Part:
    with open_sources(path) as sources:
        source = _choose_worksheet(sources, hints)
        if len(sources) > 1:
            account.notes.append(f"Took the worksheet '{source.worksheet}'.")
        if cells(source.head[0]) in (["#1.2"], ["#1.3"]):
            return _read_gct(source, hints, account)
        if any(line.startswith(("!Series_", "!series_matrix_table_begin")) for line in source.head):
            return _read_geo(source, account)
        if is_cls(source):
            raise InputError(f"{source} is a CLS file of labels. Give the matrix here, and this after --samples.")
        if source.head[0].strip() == _RCC_OPENING:
            return _read_rcc(source, hints, account)
        return read_plain(source, hints, account)


def read_plain(source: Source, hints: Hints, account: Account) -> Part:
    layout = find_layout(source, hints)
    if layout.names is None:
        return _read_headless(source, layout, account)
    names = layout.names
    if set(_GDC_STRANDS) <= set(names):
        ids = named_column(source, names, hints) or 0
        return _read_sample(source, layout, names, ids, _GDC_STRANDS, "GDC STAR counts", account)
    if len(names) > MOST_MEASURES or len(names) > layout.width:
        return read_matrix(source, layout, names, hints, account)
    described = [is_gene_annotation(name) or names_samples(name) or hints.is_role(name) for name in names]
    numeric = ~layout.wordy & ~np.array(described) & np.array([bool(name) for name in names])
    numeric[0] &= is_measure(names[0])
    # Xena writes `sample` above its genes, so in the first column that name needs a sure one of genes beside it.
    names_genes = says_gene if names_samples(names[0]) else is_gene_id
    is_long = any(map(names_samples, names)) and any(map(names_genes, names))
    column = sole_column(source, names, numeric, is_long, hints)
    if column is None:
        return pivot(read_matrix(source, layout, names, hints, account), hints, account)
    ids = id_column(source, layout, names, numeric, hints, genes_in_rows=True)
    form = f"{_TOOLS.get(names[column], source.form)}, from the column '{names[column]}'"
    part = _read_sample(source, layout, names, ids, [names[column]], form, account)
    return pivot(replace(part, measure=names[column]), hints, account)


def _read_rcc(source: Source, hints: Hints, account: Account) -> Part:
    """NanoString's file of one sample: sections in angle brackets, one of which is the table of counts."""
    section = ""
    table: list[str] = []
    about: list[tuple[str, list[str]]] = []
    for line in source.lines():
        row = cells(line)
        if tag := _RCC_SECTION.fullmatch(line.strip()):
            section = tag[1]
            if section == "/Code_Summary":
                break
        elif section == "Sample_Attributes" and len(row) == 2:
            about.append((f"Sample {row[0]}", row[1:]))
        table.append(line if section == "Code_Summary" and not tag else "")  # Blanks keep the line numbers true.
    else:
        raise InputError(f"{source} is an RCC file that ends before '</Code_Summary>'. Copy it again.")
    if any(re.match(r"Endogenous\ds\t", line) for line in table):
        raise InputError(f"{source} holds several samples of a PlexSet. Give nSolver's table of their counts.")
    if not any(table):
        raise InputError(f"{source} is an RCC file with no counts. Export it again.")
    part = read_plain(Source(source.path, "NanoString RCC", table, iter(())), hints, account)
    return replace(part, about_sample=about)


def is_cls(source: Source) -> bool:
    opening = " ".join(" ".join(source.head[:2]).split())
    return re.match(r"\d+ \d+ 1 #|#numeric", opening) is not None


def _choose_worksheet(sources: list[Source], hints: Hints) -> Source:
    path, wanted = sources[0].path, hints.options.layer
    named = {source.worksheet: source for source in sources if source.worksheet}
    if wanted and named:
        if found := wanted if wanted in named else find_column(named, wanted):
            return named[found]
        raise InputError(f"{path} has no worksheet '{wanted}'. Give --layer one of {listing(named, 30)}.")
    if len(sources) == 1:
        return sources[0]
    tables = []
    for source in sources:
        with Account().carrying_on():
            layout = find_layout(source, hints)
            if layout.names and layout.numbers.sum() > layout.words[:, 1:].sum():
                tables.append(source)
    if len(tables) != 1:
        raise InputError(f"{path} has the worksheets {listing(named, 30)}. Name the matrix's with --layer.")
    return tables[0]


def _read_headless(source: Source, layout: Layout, account: Account) -> Part:
    """STAR's and HTSeq's files: one sample each, and no header."""
    counts = np.flatnonzero(layout.numbers[:, 1:].sum(axis=0) > layout.words[:, 1:].sum(axis=0)) + 1
    first = layout.rows[0][0].strip()
    star = first == "N_unmapped" and len(counts) == 3
    if not star and len(counts) != 1:
        raise InputError(
            f"{source} seems to have no header: its first row starts {listing(layout.rows[0][:3])}. "
            "Add a line that names the samples. If that row names them, change its first cell to 'gene'."
        )
    names = ["gene", *(f"column {at + 1}" for at in range(1, layout.width))]
    form = "STAR counts" if star else "one sample's values, as from HTSeq"
    return _read_sample(source, layout, names, 0, [names[at] for at in counts], form, account)


def _read_sample(
    source: Source, layout: Layout, names: list[str], ids: int, counts: list[str], form: str, account: Account
) -> Part:
    """Read the columns `counts` of a file that has one value a row, or one for each strand."""
    numeric = np.array([name in counts and name not in names[:at] for at, name in enumerate(names)])
    if numeric[ids]:
        raise InputError(f"{source}: '{names[ids]}' holds counts. Put the gene ids in the first column.")
    wordy = layout.wordy.tolist()
    kept = {ids} | {
        at
        for at, name in enumerate(names[: len(wordy)])
        if wordy[at] or is_gene_id(name) or names_samples(name) or is_sample_property(name)
    }
    body = read_body(
        source, source.lines(layout.start), layout.start + 1, names, numeric, set(range(len(names))) - kept
    )
    beside = [(names[at], text) for at, text in body.text.items() if at != ids]
    values = body.stack(transpose=True)[np.argsort(np.argsort([names.index(name) for name in counts]))]
    account.notes.append(f"Read as {form}.")
    var = text_table(body.text[ids], beside)
    return Part(source.path, form, values, text_table([]), var, by_strand=len(counts) == 3, id_name=names[ids])


def _read_gct(source: Source, hints: Hints, account: Account) -> Part:
    lines = source.lines()
    version, sizes, names = (cells(next(lines, "")) for _ in range(3))
    sizes = " ".join(sizes).split()
    if len(sizes) not in (2, 4) or not all(size.isdecimal() and len(size) < 19 for size in sizes):
        raise InputError(f"{source}, line 2: a GCT file gives its numbers of genes and samples here. Add them.")
    genes, samples, beside, above = [*map(int, sizes), 1, 0][:4]
    limits.check_values(genes * samples, source.path)
    if len(names) != 1 + beside + samples or not samples:
        raise InputError(
            f"{source} declares {samples} samples on line 2, but names {max(len(names) - 1 - beside, 0)} on "
            "line 3. Correct the one that is wrong."
        )
    rows = [cells(line) + [""] * len(names) for line in islice(lines, above)]
    described: Columns = [(row[0], ["" if cell == "-666" else cell for cell in row]) for row in rows]
    numeric = np.arange(len(names)) > beside
    ids = named_column(source, names[: beside + 1], hints) or 0
    body = read_body(source, lines, 4 + above, names, numeric)
    if len(body.text[0]) != genes:
        raise InputError(
            f"{source} declares {genes} genes on line 2, but holds {len(body.text[0])}. "
            "If it was cut short, copy it again. If you removed rows, correct line 2."
        )
    return assemble(source, f"GCT {version[0][1:]}", names, numeric, ids, body, described, True, account)


def _read_geo(source: Source, account: Account) -> Part:
    marks = [line.strip() for line in source.head]
    start = marks.index("!series_matrix_table_begin") + 1 if "!series_matrix_table_begin" in marks else len(marks)
    if len(marks) < start + 2:
        raise InputError(f"{source} is a GEO file that ends before its table. Download the series matrix again.")
    if marks[start + 1] == "!series_matrix_table_end":
        raise InputError(
            f"{source} is a GEO series matrix whose table is empty: it has no expression values, as is usual "
            "for RNA-seq. Download the counts from the series' supplementary files. "
            "This file can then serve as their sample sheet, with --samples."
        )
    names = cells(source.head[start])
    if len(names) < 2:
        raise InputError(f"{source}, line {start + 1}: the table's header names no samples. Download it again.")
    numeric = np.arange(len(names)) > 0
    body = read_body(source, source.lines(start + 1), start + 2, names, numeric)
    if "!series_matrix_table_end" not in body.comments:
        raise InputError(f"{source} is cut short: '!series_matrix_table_end' is missing. Download it again.")
    part = assemble(source, "GEO series matrix", names, numeric, 0, body, [], True, account)
    if columns := geo_samples(source):
        about = text_table(columns[0][1], columns)
        part.obs = about[~about.index.duplicated()].reindex(part.obs.index, fill_value="")
    return part


def geo_samples(source: Source) -> Columns:
    """A series matrix's own sheet: accession, title, source, and a column for each characteristic."""
    rows = [cells(line) for line in source.head if line.startswith("!Sample_")]
    accessions = next((row[1:] for row in rows if row[0] == "!Sample_geo_accession"), [])
    found: dict[str, list[str]] = defaultdict(lambda: [""] * len(accessions))
    for name, *values in rows:
        field = name.removeprefix("!Sample_").removesuffix("_ch1")
        if not field.startswith(("title", "source_name", "description", "characteristics")):
            continue
        for at, value in enumerate(values[: len(accessions)]):
            # Where a sample lacks a characteristic its later ones move up, so a row can mix several.
            key, colon, rest = value.partition(":")
            if colon and field.startswith("characteristics"):
                key, value = key.strip() + field.removeprefix("characteristics"), rest.strip()
            else:
                key = field
            if value:
                column = found[find_column(found, key) or key]
                column[at] = f"{column[at]}; {value}" if column[at] else value
    return [("geo_accession", accessions), *found.items()] if accessions else []
