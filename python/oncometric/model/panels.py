"""Preprocessing cut to a panel of genes. It sees the labels, so every fold chooses its own."""

from dataclasses import replace

import numpy as np

from oncometric.errors import InputError
from oncometric.learners.selection import select_genes
from oncometric.model.preprocessing import Preprocessing
from oncometric.model.training_set import TrainingSet
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Floats, Ints, squared_norms

# A panel of counts gives about this share of its places to steady genes, by which it measures a library's depth.
REFERENCE_SHARE = 0.1
FEWEST_REFERENCES = 2
MOST_REFERENCES = 10


def fit_preprocessing(training: TrainingSet, recipe: Recipe) -> tuple[Preprocessing, Floats]:
    """`Preprocessing.fit`, and then the cut to any panel. A panel reads none of a sample's other genes."""
    X = training.X
    if not recipe.panel:
        return Preprocessing.fit(X, recipe)
    whole, profiles = Preprocessing.fit(X, replace(recipe, normalize="none"))
    scale = replace(whole.scale, total=0.0, fixed_total=False)
    if scale.kind == "counts" and recipe.normalize != "rank":
        scale = replace(scale, library_genes=_reference_genes(X, recipe))
    markers = np.flatnonzero(~np.isin(whole.kept, scale.library_genes))
    chosen = markers[select_genes(profiles[:, markers], training.y, recipe.panel - len(scale.library_genes))]
    return Preprocessing.fit_on(X, scale, np.union1d(whole.kept[chosen], scale.library_genes), recipe.normalize)


def _reference_genes(X: Floats, recipe: Recipe) -> Ints:
    """The steadiest of the genes that are well expressed. The variance filter drops just those, so it is not run."""
    count = int(np.clip(round(REFERENCE_SHARE * recipe.panel), FEWEST_REFERENCES, MOST_REFERENCES))
    if recipe.panel <= count:
        raise InputError(
            f"A panel of counts needs {count} genes to measure depth by, so --panel must be above {count}."
        )
    every, profiles = Preprocessing.fit(X, replace(recipe, normalize="none", top_genes=0))
    expressed = every.centre >= np.median(every.centre)
    complete = ~np.isnan(X.sum(axis=0))[every.kept]
    steadiest_first = np.lexsort([squared_norms(profiles.T), ~expressed, ~complete])
    return np.sort(every.kept[steadiest_first[: min(count, len(every.kept) - 1)]])
