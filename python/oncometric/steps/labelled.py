"""A cohort as the numerics take it, and what its design should warn of."""

import logging
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from anndata import AnnData

from oncometric.cohort import ROLES, role_column
from oncometric.errors import InputError, listing
from oncometric.files import about
from oncometric.genes import gene_matrix
from oncometric.model.scales import on_another_scale, varies
from oncometric.options import PreprocessOptions
from oncometric.stats.arrays import Floats, Ints, Mask
from oncometric.stats.folds import copy_codes
from oncometric.stats.scores import association

log = logging.getLogger(__name__)

CONFOUNDED = "Batch and label are confounded"
CONFOUNDED_FROM = 0.5
A_HANDFUL = 10  # Of genes. Among so few, flat or outsized values can be chance.


@dataclass(frozen=True)
class Labelled:
    """Unprocessed samples X (n, genes), with a row of `sheet` and a label for each."""

    X: Floats
    genes: pd.Index
    sheet: pd.DataFrame
    strand: str = ""
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, cohort: AnnData) -> Self:
        sheet = labelled_sheet(cohort)
        return cls.usable(*gene_matrix(cohort), sheet, about(cohort).get("strand", ""))

    @classmethod
    def usable(cls, X: Floats, genes: pd.Index, sheet: pd.DataFrame, strand: str = "") -> Self:
        """Leave out the samples that nothing can be learned from."""
        unlabelled = sheet["label"].to_numpy() == ""
        flat = ~varies(X) & (len(genes) > A_HANDFUL) & ~unlabelled
        notes = [
            f"Left out {dropped.sum()} of {len(X)} samples for having {why}."
            for dropped, why in ((unlabelled, "no label"), (flat, "one value throughout"))
            if dropped.any()
        ]
        if notes:
            X, sheet = X[~(unlabelled | flat)], sheet[~(unlabelled | flat)]
        return cls(X, genes, sheet, strand, notes)

    @property
    def labels(self) -> np.ndarray:
        return self.sheet["label"].to_numpy()

    @property
    def patients(self) -> np.ndarray | None:
        if "patient" not in self.sheet:
            return None
        named = self.sheet["patient"].to_numpy()
        return np.where(named == "", self.sheet.index, named)

    def require_one_scale(self, options: PreprocessOptions, among: Mask | slice = slice(None)) -> None:
        if options.scale == "auto" and len(self.genes) > A_HANDFUL:
            odd = self.sheet.index[among][on_another_scale(self.X[among])]
            if len(odd):
                raise InputError(
                    f"The cohort mixes log and linear values: the highest values of {listing(odd)} are ten times "
                    "above or below the other samples'. Put all on one scale or leave those out. "
                    "If they are right as they are, declare the scale with --scale."
                )

    def require_two_classes(self) -> None:
        if len(classes := pd.unique(self.labels)) < 2:
            raise InputError(
                f"Learning needs two classes or more, and the samples hold {len(classes)} class "
                f"({listing(classes)}). Check --label and the sample sheet."
            )

    def design_warnings(self, units: Ints, names: pd.Index | None = None) -> list[str]:
        """Confounding first, since it undermines every figure. `names` stand in for the sample ids."""
        names = self.sheet.index if names is None else names
        labels, found = self.labels, []
        if "batch" in self.sheet and (strength := association(self.sheet["batch"], labels)) >= CONFOUNDED_FROM:
            found.append(
                f"{CONFOUNDED} (Cramér's V = {strength:.2f}). What is learned may be the "
                "batch rather than the disease, and cross-validation cannot tell the two apart."
            )
        repeated = np.flatnonzero(np.bincount(units)[units] > 1)
        copies = copy_codes(self.X[repeated])
        for code in np.flatnonzero(np.bincount(copies) > 1):
            rows = repeated[copies == code]
            if len(set(labels[rows]) - {""}) > 1:
                found.append(
                    f"Samples {listing(names[rows])} have identical values but different labels "
                    f"({listing(labels[rows])}). Check the sheet."
                )
        return found


def text_sheet(cohort: AnnData) -> pd.DataFrame:
    """The sheet as text. An AnnData that no reader has seen gets its roles as a sheet would."""
    sheet = cohort.obs.astype("string").fillna("").astype(object).rename_axis(None)
    for role in ROLES:
        if column := role_column(sheet.columns, role):
            sheet[role] = sheet[column]
    return sheet


def labelled_sheet(cohort: AnnData) -> pd.DataFrame:
    if "label" not in (sheet := text_sheet(cohort)):
        raise InputError(
            "The samples have no labels. Give a sheet with --samples, and name its column of classes with "
            f"--label. Columns found: {listing(cohort.obs.columns, most=50) or 'none'}."
        )
    return sheet


def preprocess_options(cohort: AnnData, given: dict[str, Any]) -> PreprocessOptions:
    """The options that a prepared file remembers, overridden by those given now."""
    remembered = {name: np.asarray(value).item() for name, value in about(cohort).get("preprocess", {}).items()}
    return PreprocessOptions.pick(remembered | given)


def warn(warnings: list[str]) -> list[str]:
    """Log the warnings, and pass them on to be stored."""
    for warning in warnings:
        log.warning("Warning: %s", warning)
    return warnings
