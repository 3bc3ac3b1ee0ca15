"""Similar patients and deciding genes, for samples that the marker metric answered for."""

import numpy as np
import pandas as pd

from oncometric.model.calls import Calls
from oncometric.model.model import Model
from oncometric.model.neighbours import nearest, nearest_of_each
from oncometric.model.sites.markers import Reading
from oncometric.model.sites.one_sample import MarkerClassifier
from oncometric.stats.arrays import Mask
from oncometric.steps.evidence_tables import Margins, explanation_rows, neighbour_rows


def marker_neighbours(classifier: MarkerClassifier, ids: np.ndarray, calls: Calls, count: int) -> pd.DataFrame:
    """A patient is close who is as like the sample as a training sample must be like its class."""
    model, markers = classifier.model, classifier.markers
    order = np.empty((len(ids), 0), dtype=int)
    if isinstance(model, Model):
        patients = model.space.reference.patients
        order = nearest(nearest_of_each(calls.scores.distances, patients), min(count, len(np.unique(patients))))
    chords = np.take_along_axis(calls.scores.distances, order, axis=1)
    chords[order == calls.originals[:, None]] = 0
    close = 1 - chords**2 / 2 >= markers.settings.least_likeness * markers.likeness
    return neighbour_rows(model.sheet, ids, order, chords, close)


def marker_explanations(classifier: MarkerClassifier, ids: np.ndarray, reading: Reading, usable: Mask) -> pd.DataFrame:
    """The values shown are the samples' as the training site would have measured them."""
    markers = classifier.markers
    best, second = np.argsort(-reading.evidence, axis=1, kind="stable")[:, :2].T
    parts = markers.contributions(reading, best, second)
    margins = Margins(best, second, parts, markers.at_training_site(reading), markers.summary.means)
    model = classifier.model
    return explanation_rows(model.classes, model.kept_genes[classifier.columns], ids, margins, usable)
