"""Which classifier answers for a query."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from oncometric.model.calls import Calls
from oncometric.model.model import Model
from oncometric.model.sites.exported import ExportedModel
from oncometric.model.sites.markers import SPARE_GENES, Reading
from oncometric.model.sites.one_sample import MarkerClassifier
from oncometric.options import ClassifyOptions
from oncometric.schema.sites import Route
from oncometric.stats.arrays import Floats, Ints, Mask
from oncometric.stats.rows import put_rows, take_rows

SHIFTED = ("scale", "shift")


class Answer(NamedTuple):
    """`reading` has a row for each sample whose evidence is `by_markers`, and is None if there is none."""

    calls: Calls
    by_markers: Mask
    reading: Reading | None


@dataclass(frozen=True)
class Router:
    """A model, the places among its kept genes of those that a query has, and what the user said of the query."""

    model: Model | ExportedModel
    columns: Ints
    options: ClassifyOptions

    @property
    def route(self) -> Route:
        if self.options.correction == "centre":
            return Route.CENTRED
        return Route.OTHER_SITE if self.options.site == "other" else self.model.route

    @property
    def by_markers(self) -> bool:
        return self.options.site == "other" or isinstance(self.model, ExportedModel)

    @cached_property
    def marker_classifier(self) -> MarkerClassifier:
        return MarkerClassifier.on(self.model, self.columns)

    def thresholds(self) -> dict[str, float]:
        if isinstance(self.model, Model) and not self.by_markers:
            return self.model.classifier.thresholds(self.options)
        return self.marker_classifier.thresholds(self.options)

    def answer(self, X: Floats, same_patient: Mask) -> Answer:
        """Call each unprocessed sample of X (n, input genes) on its own."""
        if isinstance(self.model, Model) and not self.by_markers:
            return self._with_shifted_by_markers(X, self.model.classifier.call(X, self.options, same_patient))
        calls, reading = self.marker_classifier.call(X, self.options, same_patient)
        return Answer(calls, np.ones(len(X), dtype=bool), reading)

    def _with_shifted_by_markers(self, X: Floats, calls: Calls) -> Answer:
        """The learned metric says little of a shifted sample. It stays withheld, but the markers name its class."""
        shifted = np.isin(calls.verdicts["check"], SHIFTED)
        if not shifted.any() or len(self.columns) < len(self.model.classes) + SPARE_GENES:
            return Answer(calls, np.zeros(len(X), dtype=bool), None)
        reading = self.marker_classifier.read_alone(X[shifted], self.options.query_scale)
        scores = take_rows(calls.scores, shifted)._replace(evidence=reading.evidence)
        calls = calls._replace(
            scores=put_rows(calls.scores, shifted, scores),
            probabilities=put_rows(calls.probabilities, shifted, reading.probabilities),
        )
        return Answer(calls, shifted, reading)
