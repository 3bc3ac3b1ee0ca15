"""What a cohort's design, and the model fitted to it, should warn of."""

from dataclasses import replace

import numpy as np
import pandas as pd

from oncometric.errors import InputError, listing
from oncometric.model import support
from oncometric.model.hierarchy import ancestors
from oncometric.model.model import Model
from oncometric.model.replicates import patients_with_replicates
from oncometric.model.training_set import TrainingSet
from oncometric.schema.notices import Notice
from oncometric.schema.notices import training as said
from oncometric.schema.recipe import Recipe
from oncometric.stats.folds import copy_codes
from oncometric.stats.scores import association

CONFOUNDED_FROM = 0.5


def require_known_classes(recipe: Recipe, classes: pd.Index) -> None:
    """Refuse a `normal` or a `hierarchy` that does not suit these classes."""
    known = f"The classes are {listing(sorted(classes), most=30)}."
    if unknown := [name for name in recipe.normal if name not in classes]:
        raise InputError(f"--normal names {listing(unknown)}, which no sample is labelled. {known}")
    if classes.isin(recipe.normal).all():
        raise InputError("--normal names every class, which leaves no tumour to look for. Name only healthy tissue.")
    if recipe.hierarchy and not classes.isin(list(recipe.hierarchy)).any():
        raise InputError(f"The first column of --hierarchy names no class of the cohort. {known}")
    if both := sorted(set(recipe.hierarchy.values()) & set(classes)):
        raise InputError(
            f"--hierarchy has {listing(both)} as a parent, but samples are labelled so too. Give the group a name "
            "that is not a class's, and make that class one of its children."
        )
    for name in recipe.hierarchy:
        ancestors(name, recipe.hierarchy)


def group_replicates(training: TrainingSet, recipe: Recipe, names: pd.Index) -> tuple[TrainingSet, list[Notice]]:
    """Count unmarked technical replicates as one patient. `names` are the training samples' ids."""
    patients = patients_with_replicates(training, recipe)
    former_patients = pd.Series(training.patients).groupby(patients).transform("nunique").to_numpy()
    rows = np.flatnonzero(former_patients > 1)
    if not len(rows):
        return training, []
    rows = rows[np.argsort(patients[rows], kind="stable")]
    sizes = np.unique(patients[rows], return_counts=True)[1]
    return replace(training, patients=patients), [said.GroupedReplicates(tuple(names[rows]), tuple(sizes.tolist()))]


def design_notices(training: TrainingSet, sheet: pd.DataFrame) -> list[Notice]:
    """`sheet` has a row for each sample of the training set."""
    labels = sheet["label"].to_numpy()
    found: list[Notice] = []
    if "batch" in sheet and (strength := association(sheet["batch"], labels)) >= CONFOUNDED_FROM:
        found.append(said.Confounded(strength))
    repeated = np.flatnonzero(np.bincount(training.patients)[training.patients] > 1)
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
    found = [*_held_out_notices(model), *_hierarchy_notices(model), *found]
    if (confounded := support.confounded_classes(space.reference.y, model.batches)).any():
        found.append(said.ConfoundedClasses(tuple(model.classes[confounded]), recipe.accept_confounding))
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


def _held_out_notices(model: Model) -> list[Notice]:
    classifier = model.classifier
    tested = np.flatnonzero(~np.isnan(classifier.held_out[:, 0]))
    y = model.space.reference.y[tested]
    predicted = classifier.held_out[tested].argmax(axis=1)
    found: list[Notice] = [said.HeldOutAccuracy(int((predicted == y).sum()), len(y))] if len(y) else []
    if classifier.guessing > classifier.limits.guessing:
        return [*found, said.NoBetterThanGuessing()]
    suspects = support.suspect_labels(classifier.calibration.probabilities(classifier.held_out[tested]), y)
    if len(suspects):
        names = model.sheet.index[tested], model.classes[y], model.classes[predicted]
        found.append(said.SuspectLabels(*(tuple(column[suspects]) for column in names)))
    return found


def _hierarchy_notices(model: Model) -> list[Notice]:
    parents = model.options.hierarchy
    unused = sorted(parents.keys() - set(parents.values()) - set(model.classes))
    left_out = sorted(set(model.classes) - parents.keys())
    return [said.OutsideHierarchy(tuple(left_out), tuple(unused))] if unused else []
