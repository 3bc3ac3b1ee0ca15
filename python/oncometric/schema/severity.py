"""A severity scale, and the scores on it."""

from dataclasses import dataclass
from typing import ClassVar

import pandas as pd

from oncometric.schema.model import ModelCard
from oncometric.schema.notices import Notice
from oncometric.schema.recipe import Recipe
from oncometric.schema.space import Space


@dataclass(frozen=True)
class Anchor:
    """The mean position of one group's held-out controls, its variance, and that variance's degrees of freedom."""

    mean: float
    variance: float
    freedom: float


@dataclass(frozen=True)
class SeverityLimits:
    """The thresholds of a sample's checks, and the p-value under which the controls separate."""

    gene_coverage: float
    detected: float
    off_axis: float
    separation_p: float


@dataclass(frozen=True)
class SeverityScale:
    """One space for each fold of the controls, in which class 0 is the negative one.

    separation_p : two-sided, for the gap between the held-out controls' positions
    """

    spaces: list[Space]
    group_distance: str
    negative: Anchor
    positive: Anchor
    separation_p: float
    limits: SeverityLimits


@dataclass(frozen=True, eq=False)
class SeverityModel(ModelCard):
    """A scale with the labels of its controls. It holds their profiles, but not their ids."""

    kind: ClassVar[str] = "severity model"

    negative: str
    positive: str
    scale: SeverityScale


@dataclass(frozen=True, eq=False)
class SeverityScores:
    """What `severity` gives. Each table is the file of its name.

    model_id, cohort_id : as on the scale's card. Both are empty for a file of format 1
    query_id : the `cohort_id` of the samples that were scored
    has_controls : whether those include the controls, or came later
    """

    kind: ClassVar[str] = "severity"

    samples: pd.DataFrame
    groups: pd.DataFrame
    tests: pd.DataFrame
    negative: str
    positive: str
    has_controls: bool
    separates: bool
    separation_p: float
    group_distance: str
    control_folds: int
    options: Recipe
    model_id: str
    cohort_id: str
    query_id: str
    notices: tuple[Notice, ...]

    @property
    def method(self) -> str:
        return self.options.method
