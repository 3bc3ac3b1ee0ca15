"""Severity scores, as the report shows them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from oncometric.report.charts import Strip, Strips
from oncometric.schema.severity import SeverityScores
from oncometric.schema.statuses import Status

Row = dict[str, Any]
DIGITS = 2


@dataclass(frozen=True)
class Severity:
    title: str
    scores: SeverityScores

    @property
    def negative(self) -> str:
        return self.scores.negative

    @property
    def positive(self) -> str:
        return self.scores.positive

    @property
    def separates(self) -> bool:
        return self.scores.separates

    @property
    def n_samples(self) -> int:
        return len(self.scores.samples)

    @property
    def groups(self) -> list[Row]:
        """Lowest first, each with the number of its `samples`, on the scale or not."""
        groups = self.scores.groups.sort_values(self._column, kind="stable")
        sizes = self.scores.samples["group"].value_counts()
        return groups.assign(samples=groups["group"].map(sizes)).to_dict("records")

    @property
    def tests(self) -> list[Row]:
        """A reader who subtracts the groups' rounded means must get the difference that is shown."""
        means = {row["group"]: round(row["anchored"], DIGITS) for row in self.groups}
        tests = self.scores.tests.to_dict("records")
        return [row | {"difference": means[row["other"]] - means[row["group"]]} for row in tests]

    @property
    def off_scale(self) -> list[Row]:
        return _rows(self.scores.samples[self._values.isna()])

    @property
    def ungrouped(self) -> list[Row]:
        """The samples that have a score, and no group whose mean would show it."""
        samples = self.scores.samples
        return _rows(samples[(samples["group"] == "") & (samples["status"] == Status.CALLED)])

    @property
    def chart(self) -> Strips:
        means = {row["group"]: row for row in self.groups if row["status"] == Status.CALLED}
        rows = []
        for name in [*(row["group"] for row in self.groups), ""]:
            values = self._values[self.scores.samples["group"] == name]
            interval = [means[name][key] if name in means else np.nan for key in ("anchored", "low", "high")]
            if len(values):
                rows.append(Strip(name or "No group", list(values.dropna().round(3).items()), *interval))
        if self.separates:
            return Strips(rows, guides=[0, 1], label="Score", shares=False)
        return Strips(rows, guides=[], label="Raw score", shares=False)

    @property
    def _column(self) -> str:
        """Controls that do not separate anchor nothing, and only the raw score is left."""
        return "anchored" if self.separates else "score"

    @property
    def _values(self) -> pd.Series:
        """A sample that resembles neither control stays off the scale, lest it read as half way."""
        samples = self.scores.samples
        return samples[self._column].where(samples["status"].isin([Status.CALLED, Status.AMBIGUOUS]))


def _rows(samples: pd.DataFrame) -> list[Row]:
    return samples.rename_axis("sample").reset_index().to_dict("records")
