"""A model file: a classifier, with the names that its arrays lack, and where it came from."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal

import pandas as pd

from oncometric.schema.classifier import Classifier
from oncometric.schema.identity import content_id
from oncometric.schema.notices import Notice
from oncometric.schema.preprocessing import Preprocessing
from oncometric.schema.recipe import Recipe
from oncometric.schema.sites import Markers, MarkerSettings, Route, Support
from oncometric.stats.arrays import Ints

LabelType = Literal["str", "int", "float", "bool"]


@dataclass(frozen=True, eq=False)
class ModelCard:
    """What every kind of model says of itself.

    options : how it was made
    input_genes : every gene that it was trained on, of which it keeps some
    strand : the column that it takes from files that count by strand
    cohort_id : of the training cohort. Empty for a model of format 1, which did not record it
    lineage : the ids of the models that it was upgraded, refitted or adapted from, oldest first
    """

    kind: ClassVar[str]

    options: Recipe
    input_genes: pd.Index
    strand: str
    cohort_id: str
    lineage: tuple[str, ...]
    notices: tuple[Notice, ...]

    @cached_property
    def model_id(self) -> str:
        """Covers everything that decides an answer."""
        return content_id(self)

    @property
    def method(self) -> str:
        return self.options.method


@dataclass(frozen=True, eq=False)
class ClassifierCard(ModelCard):
    """What a model that gives diagnoses says of itself.

    classes : the labels, in the order of the classifier's columns
    label_type : what the labels were in Python, before they became text
    named_genes : whether genes are matched by name. Else they came as an array's columns
    route : how it calls a sample of its own site
    """

    classes: pd.Index
    label_type: LabelType
    named_genes: bool
    route: Route


@dataclass(frozen=True, eq=False)
class Model(ClassifierCard):
    """What `train` gives.

    sheet : the label and kept columns of each training sample, in the classifier's order
    batches, studies : (n,), a code for each training sample's, or −1
    marker_settings : with the training samples, they decide the calls on a sample from another site
    """

    kind: ClassVar[str] = "model"

    sheet: pd.DataFrame
    batches: Ints
    studies: Ints
    classifier: Classifier
    marker_settings: MarkerSettings


@dataclass(frozen=True, eq=False)
class ExportedModel(ClassifierCard):
    """What `export` gives. Every array is by gene or by class, and none by sample."""

    kind: ClassVar[str] = "exported model"

    preprocessing: Preprocessing
    markers: Markers
    support: Support
