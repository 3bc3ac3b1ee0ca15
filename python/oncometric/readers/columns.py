"""What a table's columns are: genes or samples, ids, or annotation."""

from itertools import pairwise

import numpy as np

from oncometric.cohort import find_column
from oncometric.errors import InputError, listing
from oncometric.readers.hints import Hints
from oncometric.readers.layout import Layout
from oncometric.readers.source import Source, open_sources
from oncometric.readers.vocabulary import bare, is_gene_annotation, is_gene_id, is_sample_id
from oncometric.stats.arrays import Mask


def has_genes_in_rows(source: Source, layout: Layout, names: list[str], hints: Hints) -> bool:
    """Decide by where the sheet's ids and the model's genes are found, and never by shape."""
    if hints.options.orientation != "auto":
        return hints.options.orientation == "genes-in-rows"
    wordy = layout.wordy
    heads = [name for name, is_text in zip(names[1:], wordy[1:], strict=True) if not is_text]
    beside = {0, *np.flatnonzero(wordy).tolist()[:20], *(at for at, name in enumerate(names[:20]) if is_gene_id(name))}
    sides = [layout.column(at) for at in beside]
    genes_down = hints.sample_share(heads) + max(map(hints.gene_share, sides))
    samples_down = hints.gene_share(heads) + max(map(hints.sample_share, sides))
    if hints.samples and max(genes_down, samples_down) < 0.05:  # The sheet may list only a few of the samples.
        genes_down += sum(map(hints.is_sample, heads)) / len(hints.samples)
        samples_down += sum(map(hints.is_sample, _all_row_ids(source, layout))) / len(hints.samples)
    if all(map(str.isdecimal, layout.column(0))) and samples_down < 0.5:
        samples_down = 0  # Numbered samples and Entrez ids have some numbers in common by chance.
    if genes_down != samples_down:
        return genes_down > samples_down
    holds_labels = find_column([*names[1:20], *names[-20:]], hints.options.label) is not None
    return not holds_labels or (is_gene_id(names[0]) and bare(names[0]) not in ("id", "name"))


def _all_row_ids(source: Source, layout: Layout) -> list[str]:
    with open_sources(source.path) as sources:
        again = next(other for other in sources if other.worksheet == source.worksheet)
        ids = (line.partition("\t")[0].strip() for line in again.lines(layout.start))
        return [name for name in ids if not name.isdecimal()]


def annotation(source: Source, layout: Layout, names: list[str], hints: Hints, genes_in_rows: bool) -> Mask:
    """Mark the columns that describe the rows: those of text, and those of numbers that are named so."""
    wordy = layout.wordy
    if not genes_in_rows:
        return wordy | np.array([hints.describes_samples(name) for name in names])
    known = np.array([is_gene_annotation(name) for name in names])
    if hints.describes_samples(names[0]) and np.sum((wordy & ~known)[1:]) >= max(2, len(names) / 4):
        raise InputError(
            f"{source} looks like a sample sheet, with the columns {listing(names)}. "
            "Give the expression matrix here, and the sheet after --samples."
        )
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
    if is_text or is_gene_id(names[0]) or is_sample_id(names[0]):
        return 0
    if not genes_in_rows and hints.sample_share(first) > 0.5:
        return 0
    texts = [at for at in others if layout.words[:, at].all() and not hints.describes_samples(names[at])]
    unique = [at for at in texts if len(set(layout.column(at))) > len(first) / 2]
    if unique and (counts_rows(first) or not distinct):
        return unique[0]
    if distinct or not names[0]:
        return 0
    raise InputError(
        f"{source} has no column of {kind} ids: its first, '{names[0]}', holds {listing(first[:3])}. "
        f"Put the ids first, under the name '{kind}'."
    )


def counts_rows(cells: list[str]) -> bool:
    """Whether these are the row numbers that R and pandas write."""
    return cells[0] in ("0", "1") and all(a.isdecimal() and b == str(int(a) + 1) for a, b in pairwise(cells))
