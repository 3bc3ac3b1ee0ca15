"""From a cohort to what can be learned from it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from oncometric.cohort import column
from oncometric.errors import InputError, listing
from oncometric.genes import canonical, gene_matrix
from oncometric.model.scales import on_another_scale, varies
from oncometric.model.training_set import UNKNOWN, TrainingSet, role_codes
from oncometric.schema.cohort import Cohort
from oncometric.schema.notices import Notice
from oncometric.schema.notices.training import AbsentGenes, Flat, Unlabelled
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Floats
from oncometric.steps.preprocess import missing_gene_notices
from oncometric.steps.training_notices import group_replicates, require_known_classes

A_HANDFUL = 10  # Of genes. Among so few, flat or outsized values can be chance.


class Labelled(NamedTuple):
    """A training set, with the names of its columns and the rows of the sheet that go with it."""

    training: TrainingSet
    genes: pd.Index
    sheet: pd.DataFrame
    notices: list[Notice]


def labelled(cohort: Cohort, recipe: Recipe) -> Labelled:
    """Leave out the samples that nothing can be learned from, and refuse a cohort that has too little left."""
    require_labels(cohort)
    X, genes, notices = _listed_genes(cohort, recipe.genes) if recipe.genes else (*gene_matrix(cohort), [])
    require_genes_for_panel(recipe.panel, genes)
    unlabelled = cohort.labels == ""
    flat = ~varies(X) & (len(genes) > A_HANDFUL) & ~unlabelled
    notices += [
        left_out(int(which.sum()), len(X))
        for left_out, which in ((Unlabelled, unlabelled), (Flat, flat))
        if which.any()
    ]
    rows = np.flatnonzero(~(unlabelled | flat))
    if len(rows) < len(X):
        X = X[rows]
    _require_two_classes(cohort.labels[rows])
    require_one_scale(X, cohort.samples[rows], recipe)
    notices += missing_gene_notices(X, genes)
    batches = role_codes(cohort.batches[rows])
    studies = role_codes(column(cohort.sheet, recipe.study)[rows]) if recipe.study else np.full(len(rows), UNKNOWN)
    training = TrainingSet.ordered(X, cohort.labels[rows], cohort.patients[rows], batches, studies)
    require_known_classes(recipe, training.classes)
    sheet = cohort.sheet.iloc[rows[training.rows]]
    training, grouped = group_replicates(training, recipe, sheet.index)
    return Labelled(training, genes, sheet, notices + grouped)


def require_labels(cohort: Cohort) -> None:
    if "label" not in cohort.sheet:
        raise InputError(
            "The samples have no labels. Give a sheet with --samples, and name its column of classes with "
            f"--label. Columns found: {listing(cohort.sheet.columns, most=50) or 'none'}."
        )


def require_genes_for_panel(size: int, genes: pd.Index) -> None:
    if size > len(genes):
        raise InputError(f"--panel asks for {size} genes, and the cohort has {len(genes)}. Ask for fewer.")


def samples_off_scale(X: Floats, samples: pd.Index, scale: str) -> pd.Index:
    """Those that are logs among linear values, or the reverse, unless the scale was declared."""
    can_tell = scale == "auto" and X.shape[1] > A_HANDFUL
    return samples[on_another_scale(X)] if can_tell else samples[:0]


def require_one_scale(X: Floats, samples: pd.Index, recipe: Recipe) -> None:
    if not recipe.study and len(odd := samples_off_scale(X, samples, recipe.scale)):
        raise InputError(
            f"The cohort mixes log and linear values: the highest values of {listing(odd)} are ten times "
            "above or below the other samples'. Put all on one scale or leave those out. "
            "If they are right as they are, declare the scale with --scale, or name their studies with --study."
        )


def _require_two_classes(labels: np.ndarray) -> None:
    if len(classes := pd.unique(labels)) < 2:
        raise InputError(
            f"Learning needs two classes or more, and the samples hold {len(classes)} class "
            f"({listing(classes)}). Check --label and the sample sheet."
        )


def _listed_genes(cohort: Cohort, listed: tuple[str, ...]) -> tuple[Floats, pd.Index, list[Notice]]:
    try:
        X, genes = gene_matrix(cohort, sorted(set(canonical(listed))))
    except InputError as error:
        raise InputError(
            f"The cohort has hardly any of the genes in --genes. The list has {listing(listed, 3)}, and the cohort "
            f"{listing(cohort.genes.index, 3)}. Check the file, the species and the kind of id."
        ) from error
    absent = np.isnan(X).all(axis=0)
    notices: list[Notice] = [AbsentGenes(tuple(genes[absent]), len(genes))] if absent.any() else []
    return X.compress(~absent, axis=1), genes[~absent], notices
