"""What an imported cohort looks like before anything is learned from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from oncometric.report.charts import Run, Spread
from oncometric.schema.cohort import Cohort
from oncometric.schema.notices import worded

GENES_SAMPLED = 2000
QUANTILES = {"p05": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95}
LARGEST_PLAIN_VALUE = 50  # No log2 of a measurement comes near this.
MOST_BATCHES = 24  # As many columns as a page holds.
MOST_COLUMNS = 600  # Of the chart. A screen has no pixels for more.


@dataclass(frozen=True)
class Quality:
    title: str
    cohort: Cohort

    @property
    def n_genes(self) -> int:
        return len(self.cohort.genes)

    @property
    def notes(self) -> list[str]:
        return worded(self.cohort.notices, "note")

    @cached_property
    def samples(self) -> pd.DataFrame:
        """Each sample's label and batch, its share of missing values, and quantiles of the others."""
        X = self.cohort.rows(slice(None))
        table = pd.DataFrame({"label": self.cohort.labels, "batch": self.cohort.batches}, index=self.cohort.samples)
        # One sort serves every quantile, and leaves the missing values at the end.
        ordered = np.sort(X[:, :: -(-X.shape[1] // GENES_SAMPLED)], axis=1)
        last = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=1) - 1, 0)
        quantiles = {
            name: ordered[np.arange(len(X)), np.rint(share * last).astype(int)] for name, share in QUANTILES.items()
        }
        return table.loc[:, (table != "").any()].assign(missing=np.isnan(X).mean(axis=1), **quantiles)

    @property
    def sizes(self) -> dict[str, int]:
        labels = pd.Series(self.cohort.labels)
        return labels[labels != ""].value_counts().sort_index().to_dict()

    @property
    def batches(self) -> pd.DataFrame | None:
        """Samples by class and batch, where that fits a page."""
        if self.sizes and 1 < len(set(self.cohort.batches)) <= MOST_BATCHES:
            return pd.crosstab(self.cohort.labels, self.cohort.batches)
        return None

    @property
    def spread(self) -> Spread:
        samples = self.samples.assign(label=self.cohort.labels, batch=self.cohort.batches).dropna(subset="median")
        ordered = samples.sort_values(["label", "batch"], kind="stable")
        drawn = ordered.iloc[:: max(-(-len(ordered) // MOST_COLUMNS), 1)]
        quantiles = drawn[list(QUANTILES)]
        label = "Value"
        # Counts and intensities span too many orders of magnitude for a plain axis.
        if samples["p95"].median() > LARGEST_PLAIN_VALUE:
            quantiles = np.log2(1 + quantiles.clip(lower=0))
            label = "log₂(1 + value)"
        sizes = drawn.groupby("label", sort=False).size()
        runs = [Run(str(name), end - int(sizes[name]), end) for name, end in sizes.cumsum().items()]
        return Spread(quantiles.to_numpy().round(3).tolist(), runs, label)
