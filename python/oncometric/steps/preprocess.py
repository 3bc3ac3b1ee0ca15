"""The `preprocess` step."""

from dataclasses import replace

import numpy as np
import pandas as pd

from oncometric.genes import gene_matrix
from oncometric.model.gene_filter import present_genes
from oncometric.model.preprocessing import Preprocessing
from oncometric.schema.cohort import Cohort, PreparedCohort
from oncometric.schema.notices import Notice, announce
from oncometric.schema.notices.preprocessing import MostlyMissing, Preprocessed, ReferenceGenes
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Floats
from oncometric.stats.folds import canonical_order

GENES_NAMED = 20


def preprocess(cohort: Cohort, recipe: Recipe) -> PreparedCohort:
    X, genes = gene_matrix(cohort)
    order = canonical_order(X)
    preprocessing, profiles = Preprocessing.fit(X[order], recipe)
    values = profiles[np.argsort(order)]
    if recipe.normalize != "zscore":
        values += preprocessing.centre
    remembered = {"scale": recipe.scale, "normalize": recipe.normalize, "top_genes": recipe.top_genes}
    return PreparedCohort(
        cohort=replace(cohort, origin=replace(cohort.origin, preprocess=remembered)),
        profiles=values,
        kept_genes=genes[preprocessing.kept],
        scale=preprocessing.scale.kind,
        notices=announce([*preprocessing_notices(preprocessing, genes), *missing_gene_notices(X, genes)]),
    )


def preprocessing_notices(preprocessing: Preprocessing, genes: pd.Index) -> list[Notice]:
    scale = preprocessing.scale
    notices: list[Notice] = [Preprocessed(scale.kind, preprocessing.normalize, len(preprocessing.kept), len(genes))]
    if len(scale.library_genes):
        notices.append(ReferenceGenes(tuple(genes[scale.library_genes])))
    return notices


def missing_gene_notices(X: Floats, genes: pd.Index) -> list[Notice]:
    dropped = genes.delete(present_genes(X))
    return [MostlyMissing(len(dropped), tuple(dropped[:GENES_NAMED]))] if len(dropped) else []
