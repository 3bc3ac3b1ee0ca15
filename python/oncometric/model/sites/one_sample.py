"""Calls by the marker metric: on a sample from another site, and on any sample by an exported model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from oncometric.model import checks
from oncometric.model.calls import Calls
from oncometric.model.held_out import FEWEST_PATIENTS
from oncometric.model.mixtures import Parts
from oncometric.model.model import Model
from oncometric.model.preprocessing import Prepared, normalized
from oncometric.model.sites.exported import ExportedModel
from oncometric.model.sites.local import own_scale
from oncometric.model.sites.markers import Markers, Reading
from oncometric.model.space import Scores
from oncometric.options import ClassifyOptions
from oncometric.stats.arrays import Floats, Ints, Mask, row_blocks


@dataclass(frozen=True)
class MarkerClassifier:
    """A model's markers among the genes that a query has. `columns` are their places among its kept genes."""

    model: Model | ExportedModel
    columns: Ints
    markers: Markers

    @classmethod
    def on(cls, model: Model | ExportedModel, columns: Ints) -> Self:
        return cls(model, columns, model.markers_on(columns))

    def thresholds(self, options: ClassifyOptions) -> dict[str, float]:
        """The checks, in the order in which they are made."""
        settings = self.markers.settings
        if options.site == "other":
            fit = {
                "baseline": settings.least_baseline,
                "markers": settings.least_resemblance,
                "contrast": settings.least_contrast_elsewhere,
            }
        else:
            fit = {
                "depth": 0.0,
                "scale": 0.0,
                "shift": settings.most_shift,
                "contrast": settings.least_contrast,
                "likeness": settings.least_likeness * self.markers.likeness,
            }
        return {
            "gene_coverage": options.min_gene_coverage,
            "detected": settings.least_detected,
            **fit,
            "self_match": 0.0,
            "same_patient": 0.0,
            "guessing": self.model.support.guessing_level,
            "confounding": 0.0,
            "class_size": float(FEWEST_PATIENTS),
            "untested_normal": 0.0,
            "probability": options.min_probability,
        }

    def read_alone(self, X: Floats, units: str) -> Reading:
        """Read unprocessed samples X (n, input genes), each on a log scale of its own."""
        preprocessing = self.model.preprocessing
        kept = preprocessing.kept[self.columns]
        logs = [normalized(row, own_scale(row, units), kept, preprocessing.normalize) for row in X[:, None]]
        return self.markers.read(np.vstack(logs))

    def call(self, X: Floats, options: ClassifyOptions, same_patient: Mask) -> tuple[Calls, Reading]:
        """Call each unprocessed sample of X (n, input genes) on its own. Its `distances` are chords, from 0 to 2."""
        model = self.model
        unprocessed = X.take(model.preprocessing.kept[self.columns], axis=1)
        if options.site == "other":
            reading = self.read_alone(X, options.query_scale)
            prepared = self._prepared(reading)
            logs = reading.values
            means = self.markers.summary.means
        else:
            prepared = model.preprocessing.prepare(X, options.query_scale)
            values = model.preprocessing.log_values(prepared.profiles)[:, self.columns]
            reading = self.markers.read(np.where(np.isnan(unprocessed), np.nan, values))
            logs = model.preprocessing.as_measured(reading.values, self.columns)
            means = model.preprocessing.as_measured(self.markers.summary.means, self.columns)

        best = reading.evidence.argmax(axis=1)
        cosines = reading.placed.deviations @ self._training_deviations.T
        squared_chords = np.maximum(2 - 2 * cosines, 0)
        originals = self._originals(cosines, squared_chords)
        unmeasured = np.full(len(X), np.nan)
        measures = reading.measures | {
            "detected": checks.detected(unprocessed),
            "depth": model.preprocessing.scale.lacks_depth(X) * 1.0,
            "scale": prepared.foreign * 1.0,
            "contrast": checks.contrast(logs, np.isnan(unprocessed), means, best),
            "self_match": (originals >= 0) * 1.0,
            "same_patient": same_patient * 1.0,
            "guessing": np.full(len(X), model.support.guessing),
            "confounding": model.support.confounded[best] * 1.0,
            "untested_normal": model.classes.isin(model.options.normal)[best] * 1.0,
            "probability": reading.probabilities.max(axis=1),
            "off_axis": unmeasured,
            "atypicality": unmeasured,
        }
        limits = self.thresholds(options)
        verdicts = checks.judge(measures, limits, passed="probability")
        verdicts, claims = model.hierarchy.settle(verdicts, reading.probabilities, best, options.min_probability)
        points = model.space.metric.embed(prepared.profiles) if isinstance(model, Model) else reading.placed.positions
        calls = Calls(
            scores=Scores(prepared, points, np.sqrt(squared_chords), reading.evidence, reading.evidence),
            probabilities=reading.probabilities,
            candidates=_likeliest(reading.probabilities, model.options.coverage),
            trusted=checks.trusted(measures, limits),
            claims=claims,
            parts=Parts(main=best, other=best, share=np.ones(len(X)), gain=np.zeros(len(X))),
            originals=originals,
            residuals=np.zeros_like(prepared.profiles),
            measures=measures,
            verdicts=verdicts,
        )
        return calls, reading

    def _originals(self, cosines: Floats, squared_chords: Floats) -> Ints:
        """The training sample that each sample is a rerun of, or −1. Both arguments are (n, training samples)."""
        if not isinstance(self.model, Model):
            return np.full(len(cosines), -1)
        # On a few strong markers a whole class points one way, so a rerun must also stand out from its class.
        stands_out = self.model.classifier.replicates.among(squared_chords, self.model.space.reference.y)
        is_rerun = (stands_out & (cosines > self.markers.settings.same_sample)).any(axis=1)
        return np.where(is_rerun, cosines.argmax(axis=1), -1)

    def _prepared(self, reading: Reading) -> Prepared:
        """The samples as the model's own space would take them, had they come from the training site."""
        preprocessing = self.model.preprocessing
        profiles = np.zeros((len(reading.values), len(preprocessing.kept)))
        profiles[:, self.columns] = self.markers.at_training_site(reading) - preprocessing.centre[self.columns]
        unconverted = np.full(len(profiles), "", dtype=object)
        return Prepared(profiles / preprocessing.spread, unconverted, np.zeros(len(profiles), dtype=bool))

    @cached_property
    def _training_deviations(self) -> Floats:
        """Weighted, so that a product with a sample's deviations is their cosine. An exported model has none."""
        model, metric = self.model, self.markers.metric
        deviations = np.empty((len(model.sheet), len(self.columns)), dtype=np.float32)
        if isinstance(model, Model):
            for rows in row_blocks(*deviations.shape):
                deviations[rows] = metric.place(model.log_values(rows, self.columns)).deviations * metric.weights
        return deviations


def _likeliest(probabilities: Floats, coverage: float) -> Mask:
    """The fewest classes whose probabilities add up to the coverage."""
    likelier = probabilities[:, None, :] > probabilities[:, :, None]
    return (likelier * probabilities[:, None, :]).sum(axis=2) < coverage
