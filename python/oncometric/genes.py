"""Gene ids: their canonical form, repeated genes, and laying a cohort out by a model's genes."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

from oncometric import gene_lists
from oncometric.errors import InputError, listing
from oncometric.gene_matching import canonical, match, symbols
from oncometric.schema.cohort import Cohort
from oncometric.stats.arrays import Floats, Ints, Mask, row_blocks
from oncometric.stats.threads import side_by_side

__all__ = ["REPEAT_RULE", "AlignedGenes", "canonical", "gene_matrix", "match", "symbols"]

# The larger value is the same choice on every scale, and needs no fitting.
REPEAT_RULE = "maximum"
LEAST_SHARED = 0.1
SURELY_ONE_KIND = 50  # Two lists that share so many ids have one kind of id, however long they are.
_VALUES_AT_ONCE = 2**20

_MONTH = "(Jan|Feb|Mar|Mrz|Apr|May|Jun|Jul|Aug|Sep|Sept|Oct|Okt|Nov|Dec|Dez)"
_DAMAGED = re.compile(
    rf"\d\d?(-|\. ?)(?i:{_MONTH})(-\d+)?|{_MONTH}-\d\d"  # MARCH1 as 1-Mar. The worm's sep-1 is a real name.
    r"|(19|20)\d\d-\d\d-\d\d([ T][\d:]+)?|\d\d?/\d\d?/\d{2,4}|\d\d\.\d\d\.\d{4}"
    r"|\d[.,]\d+E\+\d+"  # The clone 2310009E13 as 2.31E+19.
)


def damaged(ids: Iterable[str]) -> Mask:
    """Mark the ids that a spreadsheet turned into dates or numbers. Several genes give the same date."""
    return np.array([not name.isalnum() and _DAMAGED.fullmatch(name) is not None for name in ids], dtype=bool)


def mismatch(ids: pd.Index, wanted: pd.Index) -> str | None:
    """Say why canonical `ids` are not the kind of id that a model wants, if they are not."""
    ours = set(ids.tolist())
    theirs = set(wanted.tolist())
    shared = len(ours & theirs)
    enough = min(max(1, LEAST_SHARED * min(len(ours), len(theirs))), SURELY_ONE_KIND)
    if shared >= max(enough, len(theirs) / 2):
        return None
    by_case = {name.casefold(): name for name in sorted(theirs - ours)}
    twins = sorted(name for name in ours - theirs if name.casefold() in by_case)
    found = f"Only {shared} of the model's {len(theirs)} genes are among the {len(ours)} given"
    if len(twins) > shared and shared + len(twins) >= enough:
        return (
            f"{found}, and {len(twins)} more differ in letter case, such as '{twins[0]}' for the model's "
            f"'{by_case[twins[0].casefold()]}'. Are the samples of another species? "
            "If the genes are the same, rename them with --gene-map."
        )
    if shared >= enough:
        return None
    return (
        f"{found}. The samples have {listing(sorted(ours - theirs)[:3])}, and the model has "
        f"{listing(sorted(theirs - ours)[:3])}. Check the species and the kind of id, "
        "then name another column with --gene-column, or translate the ids with --gene-map."
    )


class AlignedGenes:
    """A cohort with one column for each canonical id. Slicing it copies those rows alone, as float64.

    The columns are `genes`, under whatever ids the cohort has them and NaN where absent,
    or else all of the cohort's in sorted order.
    Repeated genes are merged by `REPEAT_RULE`. A damaged id that is repeated stands for different genes,
    so its columns are left out.
    """

    def __init__(self, cohort: Cohort, genes: Iterable[str] | None = None) -> None:
        given = cohort.genes.index
        wanted = genes if genes is None or isinstance(genes, pd.Index) else pd.Index(list(genes), dtype=object)
        self.genes, targets = _targets(given, wanted)
        self._values = cohort.values
        self._moves = _Moves(targets, len(self.genes))
        self.listed = self._among(targets)
        self._lists = [self._among(targets[on_list]) for on_list in gene_lists.lists_in(cohort.genes)]

    def __len__(self) -> int:
        return int(self._values.shape[0])

    def __getitem__(self, rows: slice) -> Floats:
        first, end, _ = rows.indices(len(self))
        result = np.empty((max(0, end - first), len(self.genes)))
        step = max(1, _VALUES_AT_ONCE // max(1, self._values.shape[1]))

        def fill(start: int) -> None:
            block = self._values[first + start : min(first + start + step, end)]
            self._moves.apply(block.toarray() if issparse(block) else block, result[start : start + step])

        side_by_side(fill, range(0, len(result), step))
        return result

    def by_gene_list(self) -> Iterator[tuple[range, Mask]]:
        """Each run of samples whose files list the same of `genes`, and which those are."""
        lists = gene_lists.distinct(np.array(self._lists))
        places = np.zeros(len(self), dtype=np.intp)
        if len(lists) > 1:
            for rows in row_blocks(len(self), len(self.genes)):
                places[rows] = gene_lists.list_of_each(self[rows], lists)
        ends = np.flatnonzero(np.diff(places, prepend=-1, append=-1))
        return ((range(start, end), lists[places[start]]) for start, end in pairwise(ends))

    def _among(self, targets: Ints) -> Mask:
        return np.bincount(targets + 1, minlength=len(self.genes) + 1)[1:] > 0


def gene_matrix(cohort: Cohort, genes: Iterable[str] | None = None) -> tuple[Floats, pd.Index]:
    """All of `AlignedGenes` as a new array (samples, genes), and its genes."""
    aligned = AlignedGenes(cohort, genes)
    return aligned[:], aligned.genes


def _targets(given: pd.Index, wanted: pd.Index | None) -> tuple[pd.Index, Ints]:
    """The genes to lay out, and each given id's place among them, or −1."""
    if wanted is not None and wanted.equals(given):
        return wanted, np.arange(len(wanted))
    ids = canonical(given.tolist()) if wanted is None else match(given.tolist(), wanted.tolist(), str(given.name))
    usable = ~ids.duplicated(keep=False)
    usable[~usable] = ~damaged(ids[~usable])
    if wanted is None:
        wanted = pd.Index(sorted(dict.fromkeys(ids[usable].tolist())), dtype=object)
    elif problem := mismatch(ids, wanted):
        raise InputError(problem)
    return wanted, np.where(usable, wanted.get_indexer(ids), -1)


class _Moves:
    """Moves each column to its target (-1 for none), keeping the maximum where several share one."""

    def __init__(self, targets: Ints, width: int) -> None:
        order = np.argsort(targets, kind="stable")[np.count_nonzero(targets < 0) :]
        present, starts, counts = np.unique(targets[order], return_index=True, return_counts=True)
        repeated = counts > 1
        self.in_place = np.array_equal(targets, np.arange(width))
        self.sources = np.zeros(width, dtype=np.intp)
        self.sources[present] = order[starts]
        self.absent = np.flatnonzero(np.bincount(present, minlength=width) == 0)
        self.merged = present[repeated]
        self.repeats = order[np.repeat(repeated, counts)]
        self.repeat_starts = np.cumsum(counts[repeated]) - counts[repeated]

    def apply(self, rows: NDArray[Any], result: Floats) -> None:
        if np.isinf(rows).any():
            raise InputError("Some values are infinite, as the log of zero is. Use log(x + 1), or NaN.")
        result[:] = rows if self.in_place else rows.take(self.sources, axis=1)
        result[:, self.absent] = np.nan
        if len(self.repeats):
            result[:, self.merged] = np.fmax.reduceat(rows[:, self.repeats], self.repeat_starts, axis=1)
