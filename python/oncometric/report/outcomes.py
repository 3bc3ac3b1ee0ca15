"""What may be said of each new sample."""

import json
import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from oncometric.report.results import Results
from oncometric.report.wording import DISPUTED, STATUSES, chance, sentence
from oncometric.schema.predictions import Predictions
from oncometric.schema.statuses import Status


@dataclass(frozen=True)
class Outcome:
    """One method's verdict on one sample. `row` is the sample's row of `predictions.tsv`."""

    sample: str
    source: Predictions
    method: str
    row: dict[str, Any]

    @property
    def status(self) -> Status:
        return Status(self.row["status"])

    @property
    def call(self) -> str:
        """The class, or the group of classes. Empty unless the sample was called as one."""
        return self.row["call"]

    @property
    def probability(self) -> float:
        return self.row["probability"]

    @property
    def call_probability(self) -> float:
        """That of the class or group that was called."""
        return self.row["value"] if self.status == Status.CALLED_GROUP else self.probability

    @property
    def comparable(self) -> bool:
        """Whether the sample is enough like the reference for its nearest patients to mean anything."""
        return self.status not in (Status.OUTSIDE_REFERENCE, Status.FAILED_QC)

    @property
    def typical(self) -> bool:
        """Probabilities hold only among the known classes, and a sample unlike its best may be of none."""
        return self.comparable and not math.isnan(self.probability)

    @property
    def candidates(self) -> list[str]:
        return json.loads(self.row["candidates"]) if self.typical else []

    @property
    def components(self) -> dict[str, float]:
        """The share of each class in a mixture."""
        return json.loads(self.row["components"] or "{}")

    @property
    def in_brief(self) -> str:
        if self.call:
            return f"{self.call} ({chance(self.call_probability)})"
        return f"no call ({STATUSES[self.status].title})"


@dataclass(frozen=True)
class NewSample:
    """The leading method's outcome, unless one of the `others` contradicts it."""

    leading: Outcome
    others: list[Outcome]

    @property
    def name(self) -> str:
        return self.leading.sample

    @cached_property
    def called_as(self) -> list[str]:
        outcomes = [self.leading, *self.others]
        return list(dict.fromkeys(outcome.call for outcome in outcomes if outcome.status == Status.CALLED))

    @property
    def disputed(self) -> bool:
        return len(self.called_as) > 1

    @property
    def status(self) -> Status:
        return Status.AMBIGUOUS if self.disputed else self.leading.status

    @property
    def status_title(self) -> str:
        return "Methods disagree" if self.disputed else STATUSES[self.status].title

    @property
    def is_called(self) -> bool:
        return self.status == Status.CALLED

    @property
    def call(self) -> str:
        return "" if self.disputed else self.leading.call

    @property
    def reason(self) -> str:
        return DISPUTED if self.disputed else sentence(self.leading.row["reason"])

    @property
    def next_step(self) -> str:
        if self.disputed:
            return f"Have another test decide between {' and '.join(self.called_as)}."
        return self.leading.row["next_step"]

    @property
    def was_trained_on(self) -> bool:
        return bool(self.leading.row["self_match"])

    @property
    def label(self) -> str:
        """The known class, where the query brought one."""
        return self.leading.row["label"]


def new_samples(results: Results) -> list[NewSample]:
    found: dict[str, list[Outcome]] = {}
    for predictions in results.predictions:
        for sample, row in predictions.calls.to_dict("index").items():
            found.setdefault(sample, []).append(Outcome(sample, predictions, results.titles[predictions], row))
    return [NewSample(leading, others) for leading, *others in found.values()]


def status_counts(samples: list[NewSample]) -> dict[Status, int]:
    """The statuses that occur."""
    counts = Counter(sample.status for sample in samples)
    return {status: counts[status] for status in STATUSES if counts[status]}


def nearest_patients(predictions: Predictions) -> dict[str, list[str]]:
    """The ids of each sample's similar training patients, nearest first."""
    found: dict[str, list[str]] = {}
    for sample, neighbour in zip(predictions.neighbours["sample"], predictions.neighbours["neighbour"], strict=True):
        found.setdefault(sample, []).append(neighbour)
    return found
