"""Gene ids: their canonical form, repeated genes, and laying a cohort out by a model's genes."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy.sparse import issparse

from oncometric.errors import InputError, listing
from oncometric.gene_matching import canonical, match, symbols
from oncometric.stats.arrays import Floats, Ints, Mask

__all__ = ["REPEAT_RULE", "LaidOut", "canonical", "gene_matrix", "match", "symbols"]

# The larger value is the same choice on every scale, and needs no fitting.
REPEAT_RULE = "maximum"
LEAST_SHARED = 0.1

_MONTH = "(Jan|Feb|Mar|Mrz|Apr|May|Jun|Jul|Aug|Sep|Sept|Oct|Okt|Nov|Dec|Dez)"
_DAMAGED = re.compile(
    rf"\d\d?(-|\. ?)(?i:{_MONTH})(-\d+)?|{_MONTH}-\d\d"  # MARCH1 as 1-Mar. The worm's sep-1 is a real name.
    r"|(19|20)\d\d-\d\d-\d\d([ T][\d:]+)?|\d\d?/\d\d?/\d{2,4}|\d\d\.\d\d\.\d{4}"
    r"|\d[.,]\d+E\+\d+"  # The clone 2310009E13 as 2.31E+19.
)


def damaged(ids: Iterable[str]) -> Mask:
    """Mark the ids that a spreadsheet turned into dates or numbers. Several genes give the same date."""
    return np.array([_DAMAGED.fullmatch(name) is not None for name in ids], dtype=bool)


def mismatch(ids: pd.Index, wanted: pd.Index) -> str | None:
    """Say why canonical `ids` are not the kind of id that a model wants, if they are not."""
    ours, theirs = set(ids), set(wanted)
    shared = len(ours & theirs)
    enough = max(1, LEAST_SHARED * min(len(ours), len(theirs)))
    if shared >= max(enough, len(theirs) / 2):
        return None
    by_case = {name.casefold(): name for name in sorted(theirs - ours)}
    twins = [name for name in sorted(ours - theirs) if name.casefold() in by_case]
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


class LaidOut:
    """A cohort with one column for each canonical id. Slicing it copies those rows alone, as float64.

    The columns are `genes`, under whatever ids the cohort has them and NaN where absent,
    or else all of the cohort's in sorted order.
    Repeated genes are merged by `REPEAT_RULE`. A damaged id that is repeated stands for different genes,
    so its columns are left out.
    """

    def __init__(self, cohort: AnnData, genes: Iterable[str] | None = None) -> None:
        given = cohort.var_names
        genes = None if genes is None else list(genes)
        ids = canonical(given.tolist()) if genes is None else match(given.tolist(), genes, str(given.name))
        usable = ~ids.duplicated(keep=False)
        usable[~usable] = ~damaged(ids[~usable])
        self.genes = pd.Index(sorted(set(ids[usable].tolist())) if genes is None else genes, dtype=object)
        if genes is not None and (problem := mismatch(ids, self.genes)):
            raise InputError(problem)
        self._values, self._targets = cohort.X, np.where(usable, self.genes.get_indexer(ids), -1)

    def __len__(self) -> int:
        return int(self._values.shape[0])

    def __getitem__(self, rows: slice) -> Floats:
        values = self._values[rows]
        return _gather(values.toarray() if issparse(values) else values, self._targets, len(self.genes))


def gene_matrix(cohort: AnnData, genes: Iterable[str] | None = None) -> tuple[Floats, pd.Index]:
    """All of `LaidOut` as a new array (samples, genes), and its genes."""
    laid_out = LaidOut(cohort, genes)
    return laid_out[:], laid_out.genes


def _gather(values: Floats, targets: Ints, width: int) -> Floats:
    """Move each column to its target (-1 for none), keeping the maximum where several share one."""
    order = np.argsort(targets, kind="stable")[np.count_nonzero(targets < 0) :]
    present, starts, counts = np.unique(targets[order], return_index=True, return_counts=True)
    sources = np.zeros(width, dtype=np.intp)
    sources[present] = order[starts]
    absent = np.setdiff1d(np.arange(width), present)
    repeated = counts > 1
    repeats = order[np.repeat(repeated, counts)]
    repeat_starts = np.cumsum(counts[repeated]) - counts[repeated]

    result = np.empty((len(values), width))
    step = max(1, 2**18 // max(1, values.shape[1]))  # Blocks of rows keep the temporaries in the cache.
    for start in range(0, len(values), step):
        rows, block = values[start : start + step], result[start : start + step]
        block[:] = rows.take(sources, axis=1)
        if np.isinf(rows).any():
            raise InputError("Some values are infinite, as the log of zero is. Use log(x + 1), or NaN.")
        block[:, absent] = np.nan
        if len(repeats):
            block[:, present[repeated]] = np.fmax.reduceat(rows[:, repeats], repeat_starts, axis=1)
    return result
