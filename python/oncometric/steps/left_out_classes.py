"""What a model makes of a disease that it never saw, measured by leaving each class out of training."""

import numpy as np
import pandas as pd

from oncometric.model.classifier import Classifier
from oncometric.model.tuning import COPIES_IN_A_FIT
from oncometric.options import ClassifyOptions
from oncometric.schema.recipe import Recipe
from oncometric.schema.statuses import Status
from oncometric.stats.arrays import Ints
from oncometric.stats.threads import side_by_side
from oncometric.steps.labelled import Labelled

COLUMNS = ("method", "label", "samples", "called", "called_as")
# Each class costs a fit, so a large cohort is thinned to about this many samples.
ENOUGH_SAMPLES = 1000


def unseen_table(samples: Labelled, recipe: Recipe) -> pd.DataFrame:
    """For each class, the share of its samples that are called as another, and the class that most of those get.

    With two classes, leaving one out leaves nothing to learn, and the table is empty.
    """
    cohort = samples.training.take(_thinned(samples.training.y, recipe.seed))

    def left_out(label: str) -> tuple[str, str, int, float, str]:
        unseen = cohort.labels == label
        training = cohort.alone(np.flatnonzero(~unseen))
        calls = Classifier.fit(training, recipe).call(cohort.X[unseen], ClassifyOptions())
        called = calls.claims[calls.verdicts["status"] == Status.CALLED]
        called_as = training.classes[np.bincount(called).argmax()] if len(called) else ""
        return recipe.method, label, unseen.sum(), len(called) / unseen.sum(), called_as

    labels = sorted(cohort.classes) if len(cohort.classes) > 2 else []
    return pd.DataFrame(side_by_side(left_out, labels, (1 + COPIES_IN_A_FIT) * cohort.X.nbytes), columns=COLUMNS)


def _thinned(y: Ints, seed: int) -> Ints:
    """The rows to keep. Small classes are kept whole."""
    if len(y) <= ENOUGH_SAMPLES:
        return np.arange(len(y))
    shuffled = np.random.default_rng(seed).permutation(len(y))
    place_in_class = pd.Series(y[shuffled]).groupby(y[shuffled]).cumcount().to_numpy()
    return np.sort(shuffled[np.argsort(place_in_class, kind="stable")[:ENOUGH_SAMPLES]])
