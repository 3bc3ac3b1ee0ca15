"""What `evaluate` and `merge` give."""

from dataclasses import dataclass
from typing import ClassVar

import pandas as pd

from oncometric.schema.notices import Notice
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Floats

BY_BATCH = 0  # The "repeat" in which each batch is held out in turn.
FORMAT_1_COHORT = "1:"  # Starts a cohort id of format 1, which can be compared only with its like.


@dataclass(frozen=True, eq=False)
class Trials:
    """What was measured, before it is summed up. The parts of an evaluation are joined by these.

    held_out : a row for each held-out prediction of each method
    scores : (held out, classes), higher for a likelier class
    right_by_k : (held out, neighbour counts), 1 where that many neighbours would have been right
    fits : a row for each method's fit in each fold
    panel_calls : as `held_out`, for each size of panel, which is in `genes`
    unseen : what became of each class when it was left out of training
    studies : the accuracy on each study when it was left out of training
    """

    held_out: pd.DataFrame
    scores: Floats
    right_by_k: Floats
    fits: pd.DataFrame
    panel_calls: pd.DataFrame
    unseen: pd.DataFrame
    studies: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Methods on the same folds of one cohort. Each table is the file of its name, and is empty if it does not apply.

    options : the recipe that every method followed, whatever its `method`
    labels : the columns of `trials.scores`
    sizes : the samples and patients of each class
    """

    kind: ClassVar[str] = "evaluation"

    name: str
    cohort_id: str
    options: Recipe
    folds: int
    repeats: int
    fold_column: str
    labels: pd.Index
    sizes: pd.DataFrame
    trials: Trials
    metrics: pd.DataFrame
    classes: pd.DataFrame
    confusion: pd.DataFrame
    neighbour_counts: pd.DataFrame
    always_wrong: pd.DataFrame
    batches: pd.DataFrame
    panels: pd.DataFrame
    notices: tuple[Notice, ...]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {
            "metrics": self.metrics,
            "classes": self.classes,
            "confusion": self.confusion,
            "neighbour_counts": self.neighbour_counts,
            "always_wrong": self.always_wrong,
            "batches": self.batches,
            "panels": self.panels,
            "unseen": self.trials.unseen,
            "studies": self.trials.studies,
        }
