"""The evidence on a card: the most similar training patients, and the genes that decided."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pandas as pd

from oncometric.cohort import is_patient_id
from oncometric.genes import symbols
from oncometric.schema.model import Model
from oncometric.schema.predictions import Predictions

# What fits a page. The workbook has the rest.
PATIENTS = 5
KEPT_COLUMNS = 4
GENES = 8

NEIGHBOUR_COLUMNS = ("sample", "rank", "neighbour", "label", "distance", "close", "self_match")
# Ages, sizes and days of follow-up differ between all patients too, but record numbers are longer.
_MEASUREMENT = re.compile(r"(-?(0|[1-9]\d{0,3})([.,]\d+)?)?")
# So many of a column's values must be distinct for it to be taken for ids, allowing for a few slips.
DISTINCT_IN_IDS = 0.9


@dataclass(frozen=True)
class Patient:
    name: str
    label: str
    facts: list[str]
    likeness: str


class SimilarPatients:
    """Unless they are to be `named`, their ids are left out, and so is any kept column that could identify them."""

    def __init__(self, predictions: Predictions, model: Model | None, *, named: bool) -> None:
        table = predictions.neighbours
        kept = [name for name in table if name not in NEIGHBOUR_COLUMNS]
        self.named = named
        self.columns = [name for name in kept if named or not _identifies(name, table, model)][:KEPT_COLUMNS]
        self._rows = _rows_by_sample(table)

    def of(self, sample: str) -> list[Patient]:
        return [
            Patient(
                name=row["neighbour"] if self.named else "",
                label=row["label"],
                facts=[row[name] for name in self.columns],
                likeness="identical" if row["self_match"] else "alike" if row["close"] else "distant",
            )
            for row in self._rows[sample][:PATIENTS]
        ]


def _identifies(column: str, neighbours: pd.DataFrame, model: Model | None) -> bool:
    """Whether a kept column tells each patient from the others, as a record number or a name does."""
    if is_patient_id(column):
        return True
    if neighbours[column].map(lambda value: bool(_MEASUREMENT.fullmatch(str(value)))).all():
        return False
    if model and column in model.sheet:
        patients = model.sheet[column].groupby(model.classifier.space.reference.patients).first()
        given = patients[patients != ""]
        return given.nunique() >= DISTINCT_IN_IDS * len(given)
    listed = neighbours[neighbours[column] != ""]
    return listed.duplicated(["sample", column]).mean() <= 1 - DISTINCT_IN_IDS


@dataclass(frozen=True)
class DecidingGene:
    """A gene's value in the sample, and its means in the nearest class and in the runner-up.

    weight : its part in the decision against the largest part, positive where it speaks for the nearest class
    """

    name: str
    value: float
    first_mean: float
    second_mean: float
    weight: float

    @property
    def level(self) -> str:
        if math.isnan(self.value):
            return ""
        return "high" if self.value > (self.first_mean + self.second_mean) / 2 else "low"

    @property
    def against_its_means(self) -> bool:
        nearer_the_first = abs(self.value - self.second_mean) - abs(self.value - self.first_mean)
        return nearer_the_first * self.weight < 0


class DecidingGenes:
    def __init__(self, predictions: Predictions, model: Model | None) -> None:
        table = predictions.explanations
        ids = list(table["gene"].unique())
        self._symbols = dict(zip(ids, symbols(ids, among=model.input_genes if model else ids), strict=True))
        self._rows = _rows_by_sample(table)

    def of(self, sample: str) -> list[DecidingGene]:
        rows = self._rows[sample][:-1][:GENES]  # The last row is the sum of all other genes.
        largest = max((abs(row["contribution"]) for row in rows), default=0) or 1
        return [
            DecidingGene(
                name=self._symbols[row["gene"]],
                value=row["value"],
                first_mean=row["predicted_mean"],
                second_mean=row["runner_up_mean"],
                weight=row["contribution"] / largest,
            )
            for row in rows
        ]


def _rows_by_sample(table: pd.DataFrame) -> dict[str, list[dict[str, Any]]]:
    rows = defaultdict(list)
    for row in table.to_dict("records"):
        rows[row["sample"]].append(row)
    return rows
