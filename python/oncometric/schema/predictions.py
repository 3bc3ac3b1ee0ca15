"""What `classify` gives."""

from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd

from oncometric.schema.notices import Notice
from oncometric.schema.sites import Route
from oncometric.stats.arrays import Floats


@dataclass(frozen=True, eq=False)
class Validation:
    """Calls against the labels that the query brought. Each table is the file of its name.

    summary : one row, `validation.tsv`
    disagreements : the samples whose label was not predicted, most confident first
    unknown_labels : what became of the samples of each label that the model does not know
    """

    summary: pd.DataFrame
    classes: pd.DataFrame
    confusion: pd.DataFrame
    calibration: pd.DataFrame
    disagreements: pd.DataFrame
    unknown_labels: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Predictions:
    """The calls on a query, and the evidence for them.

    calls : `predictions.tsv`, a row for each sample
    probabilities, evidence : (samples, classes), NaN where a sample has none
    coordinates : (samples, dimensions), where each lies in the learned space
    model_id, lineage, cohort_id : as on the card of the model that made the calls, or that its refits came from
    thresholds : the limits of the checks, but for any that differ between refits
    query_id : the `cohort_id` of the query. Empty for a file of format 1
    options : those of `classify`
    """

    kind: ClassVar[str] = "predictions"

    calls: pd.DataFrame
    classes: pd.Index
    probabilities: Floats
    evidence: Floats
    coordinates: Floats
    neighbours: pd.DataFrame
    explanations: pd.DataFrame
    validation: Validation | None
    model_id: str
    lineage: tuple[str, ...]
    cohort_id: str
    query_id: str
    route: Route
    method: str
    normalize: str
    coverage: float
    thresholds: dict[str, float]
    options: dict[str, Any]
    notices: tuple[Notice, ...]
