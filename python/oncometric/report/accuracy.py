"""How often a model was right: in cross-validation, or on new samples whose labels are known."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from oncometric.methods import TITLES
from oncometric.report.charts import Strip, Strips
from oncometric.report.results import Results
from oncometric.schema.evaluation import BY_BATCH, Evaluation
from oncometric.schema.notices import Notice, worded
from oncometric.schema.notices.evaluation import Lead
from oncometric.schema.predictions import Predictions, Validation
from oncometric.stats.scores import wilson_interval

BINS = 10
F1_DIGITS = 3

Row = dict[str, Any]


class CallRecord(NamedTuple):
    """The share of the calls of one class or group that was right, with its 95% interval."""

    right: float
    low: float
    high: float

    @classmethod
    def of(cls, right: float, calls: float) -> Self:
        low, high = wilson_interval(np.array(right), np.array(calls))
        return cls(right, float(low), float(high))


@dataclass(frozen=True)
class Performance:
    """One method's results on samples with known labels.

    trials : a row for each prediction, with its `label`, `predicted`, `status`, `probability` and `repeat`
    """

    title: str
    metrics: Row
    classes: list[Row]
    confusion: pd.DataFrame
    trials: pd.DataFrame

    @classmethod
    def of_method(cls, evaluation: Evaluation, method: str) -> Self:
        trials = _of(method, evaluation.trials.held_out)
        return cls(
            title=TITLES[method],
            metrics=_of(method, evaluation.metrics).iloc[0].dropna().to_dict(),
            classes=_of(method, evaluation.classes).to_dict("records"),
            confusion=_square(_of(method, evaluation.confusion)),
            trials=trials[trials["repeat"] != BY_BATCH],
        )

    @classmethod
    def of_query(cls, predictions: Predictions, validation: Validation) -> Self:
        calls = predictions.calls
        return cls(
            title=TITLES[predictions.method],
            metrics=validation.summary.iloc[0].dropna().to_dict(),
            classes=validation.classes.to_dict("records"),
            confusion=_square(validation.confusion),
            trials=calls[calls["label"].isin(predictions.classes)].assign(repeat=1),
        )

    @cached_property
    def call_records(self) -> dict[str, CallRecord]:
        """For each class that was ever called. Repeats test the same patients, so they narrow no interval."""
        return {
            row["label"]: CallRecord.of(row["called_accuracy"], row["calls"]) for row in self.classes if row["calls"]
        }

    def group_record(self, group: str, members: Collection[str]) -> CallRecord | None:
        """The call of a group is right if the label is one of its members."""
        labels = self.trials.loc[self.trials["call"] == group, "label"]
        calls = len(labels) / self.trials["repeat"].nunique()
        return CallRecord.of(labels.isin(members).mean(), calls) if calls else None

    @property
    def calibration(self) -> list[dict[str, float]]:
        """The predictions, binned by their probability."""
        trials = self.trials.dropna(subset="probability")
        return [
            {
                "probability": part["probability"].mean(),
                "accuracy": (part["label"] == part["predicted"]).mean(),
                "samples": len(part) / trials["repeat"].nunique(),
            }
            for _, part in trials.groupby(np.minimum(trials["probability"] * BINS // 1, BINS - 1))
        ]


@dataclass(frozen=True)
class CrossValidation:
    """An evaluation, with one method in full: the one that leads the report. Never the best in hindsight."""

    title: str
    evaluation: Evaluation
    method: str

    @classmethod
    def of(cls, evaluation: Evaluation, results: Results) -> Self:
        tested = list(evaluation.metrics["method"])
        used = [*(predictions.method for predictions in results.predictions), *(m.method for m in results.models)]
        return cls(results.titles[evaluation], evaluation, next(name for name in used + tested if name in tested))

    @cached_property
    def performance(self) -> Performance:
        return Performance.of_method(self.evaluation, self.method)

    @property
    def design(self) -> str:
        evaluation = self.evaluation
        column = f" by the column {evaluation.fold_column}" if evaluation.fold_column else ""
        repeats = f" This was done {evaluation.repeats} times." if evaluation.repeats > 1 else ""
        return (
            f"The training cohort was split into {evaluation.folds} parts{column}, and each part was predicted by "
            f"a model trained on the rest.{repeats} {' '.join(worded(evaluation.notices, 'note'))}"
        )

    @property
    def methods(self) -> list[Row]:
        return self.evaluation.metrics.to_dict("records")

    @property
    def chart(self) -> Strips:
        sizes = self.evaluation.sizes["n"]
        rows = [
            Strip(TITLES[row["method"]], [], row["accuracy"], row["accuracy_low"], row["accuracy_high"])
            for row in self.methods
        ]
        return Strips(rows, guides=[float(sizes.max() / sizes.sum())], label="Accuracy", shares=True)

    @property
    def verdicts(self) -> list[str]:
        return worded(map(self._as_tabled, self.evaluation.notices), "verdict")

    @property
    def doubts(self) -> list[str]:
        """The verdicts that put every figure in doubt."""
        return worded((notice for notice in self.evaluation.notices if notice.undermining), "verdict")

    @property
    def always_wrong(self) -> list[Row]:
        return self._rows(self.evaluation.always_wrong)

    @property
    def batches(self) -> list[Row]:
        return self._rows(self.evaluation.batches)

    @property
    def panels(self) -> list[Row]:
        return self._rows(self.evaluation.panels)

    @property
    def unseen(self) -> list[Row]:
        return self._rows(self.evaluation.trials.unseen)

    @property
    def studies(self) -> list[Row]:
        return self._rows(self.evaluation.trials.studies)

    def _rows(self, table: pd.DataFrame) -> list[Row]:
        return _of(self.method, table).to_dict("records") if len(table) else []

    def _as_tabled(self, notice: Notice) -> Notice:
        """A reader who subtracts the table's rounded figures must get the sentence's."""
        if not isinstance(notice, Lead):
            return notice
        shown = {row["method"]: round(row["macro_f1"], F1_DIGITS) for row in self.methods}
        return replace(notice, lead=shown[notice.method] - shown[notice.baseline])


@dataclass(frozen=True)
class KnownLabels:
    """The leading calls against the labels that the query brought."""

    performance: Performance | None
    disagreements: list[Row]
    unknown_labels: list[Row]

    @classmethod
    def of(cls, predictions: Predictions, validation: Validation) -> Self:
        return cls(
            Performance.of_query(predictions, validation) if len(validation.summary) else None,
            validation.disagreements.to_dict("records"),
            validation.unknown_labels.to_dict("records"),
        )


def _of(method: str, table: pd.DataFrame) -> pd.DataFrame:
    return table[table["method"] == method]


def _square(confusion: pd.DataFrame) -> pd.DataFrame:
    return confusion.pivot(index="label", columns="predicted", values="samples")
