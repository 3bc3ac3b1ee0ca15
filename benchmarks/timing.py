"""What the speed benchmarks share."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from oncometric.stats.arrays import Floats, Ints


class Row(NamedTuple):
    """Seconds for one piece of work, ours and the peer's."""

    work: str
    ours: float
    peer: float
    against: str
    target: str
    note: str = ""


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def best_of(runs: int, function: Callable[..., Any], *arguments: Any) -> float:
    return min(timed(function, *arguments)[0] for _ in range(runs))


def load(folder: Path) -> tuple[Floats, Ints]:
    labels = pd.read_table(folder / "samples.tsv", index_col=0, dtype=str)["label"]
    values = pd.read_table(folder / "expression.tsv.gz", index_col=0)[labels.index]
    return np.ascontiguousarray(values.to_numpy(float).T), pd.factorize(labels)[0]
