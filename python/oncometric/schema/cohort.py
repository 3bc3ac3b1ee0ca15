"""Samples with their genes and their sheet, as they were read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, TypeAlias

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from xxhash import xxh3_64_hexdigest

from oncometric.schema.identity import content_id
from oncometric.schema.notices import Notice
from oncometric.stats.arrays import Floats

# An array, or a matrix that is sparse or on disk, and gives rows when it is sliced.
Matrix: TypeAlias = Any

_VALUES_AT_ONCE = 2**20


@dataclass(frozen=True)
class Origin:
    """What is known of the files that a cohort came from.

    strand : the column that was taken from files that count by strand
    preprocess : the options that `preprocess` was given, which later steps take as their defaults
    """

    format: str
    strand: str
    preprocess: dict[str, Any]
    pseudonymized: bool


@dataclass(frozen=True, eq=False)
class Cohort:
    """Unprocessed values, and text about their samples and genes.

    values : (samples, genes), NaN where missing. Repeated genes are kept
    sheet : a row for each sample, with the columns `label`, `patient` and `batch` where they are known
    genes : a row for each column of `values`
    """

    kind: ClassVar[str] = "cohort"

    values: Matrix
    sheet: pd.DataFrame
    genes: pd.DataFrame
    origin: Origin
    notices: tuple[Notice, ...]

    def __len__(self) -> int:
        return len(self.sheet)

    @property
    def samples(self) -> pd.Index:
        return self.sheet.index

    @property
    def labels(self) -> np.ndarray:
        """Empty where a sample has none."""
        return self._role("label")

    @property
    def patients(self) -> np.ndarray:
        """A sample that names no patient is its own."""
        named = self._role("patient")
        return np.where(named == "", self.samples.to_numpy(dtype=object), named)

    @property
    def batches(self) -> np.ndarray:
        return self._role("batch")

    @cached_property
    def cohort_id(self) -> str:
        """Follows from the values, ids and labels, in whatever order the samples and genes come."""
        by_name = np.argsort(self.genes.index.to_numpy(dtype=str), kind="stable")
        step = max(1, _VALUES_AT_ONCE // len(by_name))
        digests: list[str] = []
        for start in range(0, len(self), step):
            block = self.rows(slice(start, start + step)).take(by_name, axis=1)
            block[np.isnan(block)] = np.nan  # There are many ways to write one.
            digests += map(xxh3_64_hexdigest, block)
        samples = sorted(zip(self.samples, self.labels, digests, strict=True))
        return content_id([self.genes.index[by_name], np.array(samples, dtype=object)])

    def rows(self, which: slice) -> Floats:
        """Some rows of `values`, in memory and dense."""
        block = self.values[which]
        return np.asarray(block.toarray() if issparse(block) else block, dtype=np.float64)

    def _role(self, name: str) -> np.ndarray:
        if name not in self.sheet:
            return np.full(len(self), "", dtype=object)
        return self.sheet[name].to_numpy(dtype=object)


@dataclass(frozen=True, eq=False)
class PreparedCohort:
    """Preprocessed profiles (samples, kept genes), beside the cohort that later steps start again from."""

    kind: ClassVar[str] = "prepared"

    cohort: Cohort
    profiles: Floats
    kept_genes: pd.Index
    scale: str
    notices: tuple[Notice, ...]
