"""The model that answers a query. `classify --save-model` keeps it."""

from dataclasses import replace

import numpy as np

from oncometric.genes import LaidOut
from oncometric.model.model import Model
from oncometric.model.sites import shared_genes
from oncometric.model.sites.exported import ExportedModel
from oncometric.options import ClassifyOptions
from oncometric.schema.cohort import Cohort
from oncometric.schema.notices.sites import Refitted
from oncometric.schema.sites import Route
from oncometric.stats.arrays import Floats, Ints
from oncometric.steps.adapt import adapted_to
from oncometric.steps.inheritance import handed_down

# A query whose genes carry less of the distance between two classes gets a refit. Above it, filling in does no harm.
ENOUGH_COVERAGE = 0.9
FEWEST_GENES = 2


def fitted_to(model: Model | ExportedModel, query: Cohort, options: ClassifyOptions) -> Model | ExportedModel:
    """Without --correction centre, this depends on the query's list of genes, and on none of its values."""
    if options.correction == "centre":
        # The query's labels are there to validate the calls, so they may not help to make them.
        unlabelled = replace(query, sheet=query.sheet.assign(label=""))
        return adapted_to(model, unlabelled, options.query_scale)
    # An adapted model's limits are those of local samples, which it does not keep.
    if isinstance(model, ExportedModel) or options.site == "other" or model.route == Route.ADAPTED:
        return model
    columns = shared_columns(model, LaidOut(query, model.input_genes))
    if not FEWEST_GENES <= len(columns) < len(model.kept_genes):
        return model
    if shared_genes.coverage(model, columns) >= max(ENOUGH_COVERAGE, options.min_gene_coverage):
        return model

    refitted, rows = shared_genes.on_shared_genes(model, columns)
    if refitted.support.guessing > refitted.support.guessing_level:
        return model
    y = refitted.space.reference.y
    accuracies = (
        _accuracy(evidence, y) for evidence in (model.classifier.held_out[rows], refitted.classifier.held_out)
    )
    cost = Refitted(len(columns), len(model.kept_genes), len(rows), len(model.sheet), *accuracies)
    return replace(refitted, notices=(*handed_down(model), cost))


def shared_columns(model: Model | ExportedModel, X: LaidOut) -> Ints:
    """The places, among the model's kept genes, of those that the query lists."""
    return np.flatnonzero(X.listed[model.preprocessing.kept])


def _accuracy(evidence: Floats, y: Ints) -> float:
    tested = ~np.isnan(evidence[:, 0])
    return float(np.mean(evidence[tested].argmax(axis=1) == y[tested]))
