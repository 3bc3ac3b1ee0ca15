"""What one expression file holds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from oncometric.cohort import storable
from oncometric.stats.arrays import Floats

Columns = Sequence[tuple[str, Sequence[str]]]


@dataclass
class Part:
    """Values (samples, genes), with tables of text about the samples and the genes.

    A file that leaves its one sample unnamed has no row in `obs`. One that counts by strand has three
    rows of `values` for that sample: unstranded, forward and reverse.
    """

    path: Path
    format: str
    values: Floats
    obs: pd.DataFrame
    var: pd.DataFrame
    by_strand: bool = False
    id_name: str = ""  # What the gene ids stood under.
    about_sample: Columns = ()  # What a file says of the one sample that it leaves unnamed.
    from_program: bool = False  # Nobody typed its labels, so two that are nearly alike may be meant.
    inherited: dict[str, Any] = field(default_factory=dict)  # What an earlier step of ours recorded.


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
