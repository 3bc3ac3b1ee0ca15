"""Which genes each file of a joined cohort listed. A gene that a file lacks is not the same as a blank cell."""

import numpy as np
import pandas as pd

from oncometric.stats.arrays import Floats, Ints, Mask

# A column of the table of genes, with a letter for each different list: y if the gene is on it, else n.
COLUMN = "listed_by"


def lists_in(genes: pd.DataFrame) -> Mask:
    """(lists, genes). A cohort whose files agree has one list, of all its genes."""
    if COLUMN in genes:
        cells = genes[COLUMN].astype(str)
        if cells.str.fullmatch(f"[yn]{{{len(cells.iloc[0])}}}").all():
            return np.array([list(cell) for cell in cells]).T == "y"
    return np.ones((1, len(genes)), dtype=bool)


def with_lists(genes: pd.DataFrame, lists: Mask) -> pd.DataFrame:
    """The table of genes, from which `lists_in` gives back the different ones among `lists`."""
    genes = genes.drop(columns=COLUMN, errors="ignore")
    if lists.all():
        return genes
    letters = np.where(distinct(lists).T, "y", "n")
    return genes.assign(**{COLUMN: list(map("".join, letters))})


def distinct(lists: Mask) -> Mask:
    """Each list once, the shortest first."""
    return np.array(sorted({row.tobytes(): row for row in lists}.values(), key=np.count_nonzero))


def list_of_each(X: Floats, lists: Mask) -> Ints:
    """For each sample of X (n, genes), the first of the lists that leaves out none of its values."""
    left_out = (~np.isnan(X)).astype(np.float32) @ (~lists).T.astype(np.float32)
    return left_out.argmin(axis=1)
