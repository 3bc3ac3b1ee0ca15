"""What one expression file holds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from oncometric.cohort import find_column, storable
from oncometric.errors import InputError, listing
from oncometric.readers.vocabulary import tidy
from oncometric.schema.cohort import Matrix, Origin
from oncometric.schema.notices import Notice

Columns = Sequence[tuple[str, Sequence[str]]]


@dataclass
class Part:
    """Values (samples, genes), with tables of text about the samples and the genes.

    A file that leaves its one sample unnamed has no row in `obs`. One that counts by strand has three
    rows of `values` for that sample: unstranded, forward and reverse.
    """

    path: Path
    format: str
    values: Matrix
    obs: pd.DataFrame
    var: pd.DataFrame
    by_strand: bool = False
    id_name: str = ""  # What the gene ids stood under.
    measure: str = ""  # The column of values that was taken, where a tool names it.
    about_sample: Columns = ()  # What a file says of the one sample that it leaves unnamed.
    from_program: bool = False  # Nobody typed its labels, so two that are nearly alike may be meant.
    origin: Origin | None = None  # What an earlier step of ours recorded,
    notices: tuple[Notice, ...] = ()  # and what it said.


def text_table(ids: Sequence[str], columns: Iterable[tuple[str, Sequence[str]]] = ()) -> pd.DataFrame:
    """A table of text that an `.h5ad` file can hold. A repeated column name is numbered."""
    named: dict[str, Sequence[str]] = {}
    seen: Counter[str] = Counter()
    for given, cells in columns:
        name = first = storable(given)
        while name in named:
            seen[first] += 1
            name = f"{first}_{seen[first] + 1}"
        named[name] = list(cells)
    return pd.DataFrame(named, index=pd.Index(ids, dtype=object), dtype=object)


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """A table that a program stored, with every cell as the text that a sheet would hold."""
    return text_table(_texts(table.index), [(str(name), _texts(cells)) for name, cells in table.items()])


def _texts(cells: pd.Series | pd.Index) -> list[str]:
    def text(cell: object) -> str:
        if isinstance(cell, bytes):
            return cell.decode(errors="replace")
        # One missing cell turns a column of 0 and 1 into 0.0 and 1.0.
        return str(cell).removesuffix(".0") if isinstance(cell, float | np.floating) else str(cell)

    return tidy("" if absent else text(cell) for cell, absent in zip(cells.tolist(), pd.isna(cells), strict=True))


def by_gene_column(part: Part, wanted: str | None) -> Part:
    """Go by the column of a stored table of genes that `--gene-column` names."""
    if wanted is None or find_column([part.id_name], wanted):
        return part
    found = find_column(part.var.columns, wanted)
    if found is None:
        known = listing(part.var.columns, 20) or "none"
        raise InputError(f"{part.path} has no column '{wanted}' of genes, for --gene-column. It has {known}.")
    var = text_table(part.var[found].tolist(), [("original_id", part.var.index), *part.var.items()])
    return replace(part, var=var, id_name=found)
