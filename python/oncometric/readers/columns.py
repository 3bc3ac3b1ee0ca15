"""What a table's columns are: genes or samples, ids, or annotation."""

import re
from itertools import compress, pairwise

import numpy as np

from oncometric.cohort import find_column
from oncometric.errors import InputError, listing
from oncometric.gene_matching import human_share
from oncometric.readers.hints import Hints
from oncometric.readers.layout import Layout
from oncometric.readers.source import Source
from oncometric.readers.vocabulary import is_gene_annotation, is_gene_id, is_sample_id, is_sample_property
from oncometric.stats.arrays import Mask

# Genes in one table are all written one way. A style of name that at most this share has is not theirs.
ODD_ONES_OUT = 0.2
_LOWER_CASE = re.compile("[a-z]{2}")
_SEVERAL_WORDS = re.compile("[_ ]")
_DIGIT = re.compile(r"\d")


def annotation(source: Source, layout: Layout, names: list[str], hints: Hints, genes_in_rows: bool) -> Mask:
    """Mark the columns that describe the rows: those of text, and those of numbers that are named so."""
    wordy = layout.wordy
    if not genes_in_rows:
        marked = wordy | _clinical(names, wordy, hints)
        rest = list(compress(names[1:], ~marked[1:]))
        mostly_facts = hints.options.orientation == "auto" and np.sum(marked[1:]) > max(1, len(rest))
        if mostly_facts and not hints.gene_share(rest) and human_share([*map(str.upper, rest)]) <= 0.5:
            raise _is_a_sheet(source, names)
        return marked
    known = np.array([is_gene_annotation(name) for name in names])
    if hints.describes_samples(names[0]) and np.sum((wordy & ~known)[1:]) >= max(2, len(names) / 4):
        raise _is_a_sheet(source, names)
    if samples := [names[at] for at in np.flatnonzero(wordy[1:]) + 1 if is_sample_id(names[at])]:
        raise InputError(
            f"{source} has a column '{samples[0]}', so its rows are no genes. Give a table with "
            "one column for each sample or, if each row is a sample, add --orientation samples-in-rows."
        )
    marked = wordy | known
    # What stands before a column such as `gene_name` describes genes too, if the samples come after it.
    last = max(np.flatnonzero(wordy & known).tolist(), default=0)
    if np.sum(~marked[1:last]) < np.sum(~marked[last:]):
        marked[1:last] = True
    for at in np.flatnonzero(marked[1:]) + 1:
        marked[at] = not hints.is_sample(names[at])
    return marked


def _is_a_sheet(source: Source, names: list[str]) -> InputError:
    return InputError(
        f"{source} looks like a sample sheet, with the columns {listing(names)}. "
        "Give the expression matrix here, and the sheet after --samples."
    )


def _clinical(names: list[str], wordy: Mask, hints: Hints) -> Mask:
    """Among columns of genes, those that are named as clinical facts, or in words where the genes are not."""
    marked = np.array([hints.describes_samples(name) for name in names])
    for style in (_LOWER_CASE, _SEVERAL_WORDS):
        styled = np.array([style.search(name) is not None for name in names]) & ~wordy & ~marked
        if styled.sum() <= ODD_ONES_OUT * np.sum(~wordy & ~marked):
            marked |= styled & np.array([_DIGIT.search(name) is None for name in names])
    for at in np.flatnonzero(marked):
        marked[at] = not hints.is_gene(names[at])
    return marked


def named_column(source: Source, names: list[str], hints: Hints) -> int | None:
    """The column that `--gene-column` names."""
    wanted = hints.options.gene_column
    if wanted is None:
        return None
    found = wanted if wanted in names else find_column(names, wanted)
    if found is None:
        raise InputError(f"{source} has no column '{wanted}' for --gene-column. It has {listing(names, 10)}.")
    return names.index(found)


def id_column(
    source: Source, layout: Layout, names: list[str], numeric: Mask, hints: Hints, genes_in_rows: bool
) -> int:
    """The column of the rows' ids: the first, unless it holds row numbers, positions or values."""
    if genes_in_rows and (chosen := named_column(source, names, hints)) is not None:
        return chosen
    kind, is_id = ("gene", is_gene_id) if genes_in_rows else ("sample", is_sample_id)
    others = (np.flatnonzero(~numeric[1:]) + 1).tolist()
    titled = [at for at in (0, *others) if is_id(names[at])]
    first, is_text = layout.column(0), layout.words[:, 0].any()
    is_property = is_gene_annotation(names[0]) or hints.describes_samples(names[0])
    whole = any(first) and all(cell.isdecimal() for cell in first if cell)
    distinct = whole and len(set(first)) > 0.8 * len(first) and not hints.is_sample(names[0])

    if titled and (titled[0] == 0 or is_property or counts_rows(first) or not (is_text or distinct)):
        return titled[0]
    if is_gene_id(names[0]) or is_sample_id(names[0]):
        return 0
    if is_text:
        identifying = [at for at in (*titled, *others) if _identifies(layout, at)]
        return identifying[0] if identifying and not _identifies(layout, 0) else 0
    if not genes_in_rows and hints.sample_share(first) > 0.5:
        return 0
    texts = [at for at in others if layout.words[:, at].all() and not is_sample_property(names[at])]
    unique = [at for at in texts if _identifies(layout, at)]
    if unique and (counts_rows(first) or not distinct):
        return unique[0]
    if distinct or not names[0]:
        return 0
    raise InputError(
        f"{source} has no column of {kind} ids: its first, '{names[0]}', holds {listing(first[:3])}. "
        f"Put the ids first, under the name '{kind}'."
    )


def _identifies(layout: Layout, at: int) -> bool:
    """Whether most rows have a cell of their own in this column."""
    return len(set(layout.column(at)) - {""}) > len(layout.rows) / 2


def counts_rows(cells: list[str]) -> bool:
    """Whether these are the row numbers that R and pandas write."""
    return cells[0] in ("0", "1") and all(a.isdecimal() and b == str(int(a) + 1) for a, b in pairwise(cells))
