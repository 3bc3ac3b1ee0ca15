"""Which of a table's two lists of ids are the genes."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, tee
from pathlib import Path

import numpy as np

from oncometric.cohort import find_column, is_patient_id
from oncometric.errors import InputError, listing
from oncometric.gene_matching import human_share
from oncometric.readers.hints import Hints, spread
from oncometric.readers.layout import Layout
from oncometric.readers.source import Source
from oncometric.readers.vocabulary import is_about_patients, is_gene_id, is_usual_sample_name, says_gene

# With this many columns for each row, ids that say nothing are more likely genes across than samples across.
SUSPICIOUSLY_WIDE = 10
MANY_COLUMNS = 100
# Samples are named in a few series, as T1 to T9 and N1 to N9. Some such names are also genes: C2, C3, F2.
FEW_SERIES = 3
FEWEST_ENTREZ_IDS = 20  # Fewer sample numbers can all be Entrez ids by chance.


def has_genes_in_rows(source: Source, layout: Layout, names: list[str], hints: Hints) -> bool:
    """Decide by where the sheet's ids and known genes are found. Shape alone decides nothing."""
    wordy = layout.wordy
    heads = [name for name, is_text in zip(names[1:], wordy[1:], strict=True) if not is_text]
    beside = {0, *np.flatnonzero(wordy).tolist()[:20], *(at for at, name in enumerate(names[:20]) if is_gene_id(name))}
    sides = [layout.column(at) for at in sorted(beside)]
    all_rows = cache(lambda: _all_row_ids(source, layout))
    if (verdict := _by_known_ids(sides, heads, all_rows, hints)) is not None:
        return verdict
    if says_gene(names[0]):
        return True
    outer = [*names[1:20], *names[-20:]]
    if is_patient_id(names[0]) or find_column(outer, hints.options.label) or any(map(is_about_patients, outer)):
        return False
    return _by_names(str(source), sides[0], heads, all_rows)


def stored_with_genes_in_rows(path: Path, rows: list[str], columns: list[str], hints: Hints) -> bool:
    """The same for a matrix that holds nothing but its two lists of ids and its numbers."""
    verdict = _by_known_ids([rows], columns, lambda: rows, hints)
    return _by_names(str(path), rows, columns, lambda: rows) if verdict is None else verdict


def _by_known_ids(
    sides: list[list[str]], heads: list[str], all_rows: Callable[[], list[str]], hints: Hints
) -> bool | None:
    if hints.options.orientation != "auto":
        return hints.options.orientation == "genes-in-rows"
    genes_down = hints.sample_share(heads) + max(map(hints.gene_share, sides))
    samples_down = hints.gene_share(heads) + max(map(hints.sample_share, sides))
    if hints.samples and max(genes_down, samples_down) < 0.05:  # The sheet may list only a few of the samples.
        genes_down += sum(map(hints.is_sample, heads)) / len(hints.samples)
        samples_down += sum(hints.is_sample(name) for name in all_rows() if not name.isdecimal()) / len(hints.samples)
    if all(map(str.isdecimal, sides[0])) and samples_down < 0.5:
        samples_down = 0  # Numbered samples and Entrez ids have some numbers in common by chance.
    return None if genes_down == samples_down else genes_down > samples_down


def _by_names(file: str, side: list[str], heads: list[str], all_rows: Callable[[], list[str]]) -> bool:
    wide = len(heads) >= MANY_COLUMNS and len(heads) > SUSPICIOUSLY_WIDE * len(side)
    if not (wide or _named_as_samples(side) or _named_as_genes(heads)):
        return True  # Nothing speaks against the usual layout, and the table of human genes may stay unread.
    if (verdict := first_are_genes(side, heads)) is not None:
        return verdict
    if wide and len(heads) > SUSPICIOUSLY_WIDE * len(all_rows()):
        raise InputError(
            f"{file} has far more columns than rows, and neither {listing(heads[:3])} nor {listing(side[:3])} "
            "are known as genes or samples. Give --orientation samples-in-rows, or --orientation genes-in-rows."
        )
    return True


def first_are_genes(first: Sequence[str], second: Sequence[str]) -> bool | None:
    """Whether the first ids are the genes and the second the samples, or the reverse, if their names alone tell."""
    if _named_as_samples(first) != _named_as_samples(second):
        return _named_as_samples(second)
    if _named_as_genes(first) != _named_as_genes(second):
        return _named_as_genes(first)
    return None


def _named_as_samples(ids: Sequence[str]) -> bool:
    some = spread(ids)
    return sum(map(is_usual_sample_name, some)) > 0.9 * len(some)


def _named_as_genes(ids: Sequence[str]) -> bool:
    """In upper case, most of a mouse's symbols are human ones too."""
    some = spread(ids)
    series = {re.split(r"\d", name)[0] for name in some}
    numbers = series <= {"", "X"} and len(some) >= FEWEST_ENTREZ_IDS
    return (len(series) > FEW_SERIES or numbers) and human_share([*map(str.upper, some)]) > 0.5


def _all_row_ids(source: Source, layout: Layout) -> list[str]:
    """Read the rest of the table ahead, and leave it to be read again."""
    source.rest, ahead = tee(source.rest)
    return [line.partition("\t")[0].strip() for line in chain(source.head[layout.start :], ahead)]
