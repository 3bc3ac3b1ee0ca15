"""What a cohort's design, and the model fitted to it, should warn of."""

import numpy as np
import pandas as pd

from oncometric.model.model import Model
from oncometric.model.training_set import TrainingSet
from oncometric.schema.notices import Notice
from oncometric.schema.notices import training as said
from oncometric.stats.folds import copy_codes
from oncometric.stats.scores import association

CONFOUNDED_FROM = 0.5


def design_notices(training: TrainingSet, sheet: pd.DataFrame) -> list[Notice]:
    """`sheet` has a row for each sample of the training set."""
    labels = sheet["label"].to_numpy()
    found: list[Notice] = []
    if "batch" in sheet and (strength := association(sheet["batch"], labels)) >= CONFOUNDED_FROM:
        found.append(said.Confounded(strength))
    repeated = np.flatnonzero(np.bincount(training.units)[training.units] > 1)
    copies = copy_codes(training.X[repeated])
    for code in np.flatnonzero(np.bincount(copies) > 1):
        rows = repeated[copies == code]
        if len(set(labels[rows]) - {""}) > 1:
            found.append(said.ConflictingCopies(tuple(sheet.index[rows]), tuple(labels[rows])))
    return found


def fit_notices(model: Model) -> list[Notice]:
    space = model.space
    recipe = model.options
    sizes = space.reference.voters_by_class
    found: list[Notice] = [
        said.Fitted(
            method=model.method,
            samples=len(model.sheet),
            classes=len(model.classes),
            converged=space.converged,
            facts=tuple(space.facts.items()),
            weighted_genes=int(np.count_nonzero(space.metric.weights)),
            genes=len(space.metric.weights),
            rule=space.vote.rule,
            k=space.vote.k,
        )
    ]
    if not space.converged:
        found.append(said.Unconverged())
    if (sizes == 1).any():
        found.append(said.LoneClasses(tuple(model.classes[sizes == 1])))
    if 1 < sizes.max() < recipe.inner_folds:
        found.append(said.FewerInnerFolds(recipe.inner_folds, int(sizes.max())))
    if recipe.k > space.vote.k:
        found.append(said.SmallerK(recipe.k, space.vote.k))
    if model.classifier.calibration.coverage < recipe.coverage:
        found.append(said.LessCoverage(recipe.coverage, model.classifier.calibration.coverage))
    return found
