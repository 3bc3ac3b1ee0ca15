"""Which model answers each sample of a query. `classify --save-model` keeps it."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from oncometric.genes import AlignedGenes
from oncometric.model.model import Model
from oncometric.model.sites import shared_genes
from oncometric.model.sites.exported import ExportedModel
from oncometric.model.sites.routes import Answer, Router
from oncometric.options import ClassifyOptions
from oncometric.schema.cohort import Cohort
from oncometric.schema.notices.sites import Refitted, RefittedPanel
from oncometric.schema.sites import Route
from oncometric.stats.arrays import Floats, Ints, Mask
from oncometric.stats.threads import side_by_side
from oncometric.steps.adapt import adapted_to
from oncometric.steps.call_table import known_patients
from oncometric.steps.inheritance import handed_down

# A query whose genes carry less of the distance between two classes gets a refit. Above it, filling in does no harm.
ENOUGH_COVERAGE = 0.9
FEWEST_GENES = 2

BLOCK = 256  # Samples at a time, so that memory does not grow with their number.
_BYTES_A_VALUE = 64  # A block is held some eight times over while it is called.

T = TypeVar("T")


class Answering:
    """A query, and a router for each of its files' lists of genes.

    Without --correction centre, a sample's router follows from that list, and from no value of any sample.
    `model` answers for all of them if there is one that does, and else it is the one that their refits came from.
    """

    def __init__(
        self, model: Model | ExportedModel, query: Cohort, options: ClassifyOptions, *, may_refit: bool = True
    ) -> None:
        self.query = query
        self.options = options
        if options.correction == "centre":
            # The query's labels are there to validate the calls, so they may not help to make them.
            unlabelled = replace(query, sheet=query.sheet.assign(label=""))
            model = adapted_to(model, unlabelled, options.query_scale)
            options = replace(options, site="same")  # The model is now the query's own.
            may_refit = False
        self.X = AlignedGenes(query, model.input_genes)
        self._same_patient = known_patients(model, query)

        by_genes: dict[bytes, Router] = {}
        self._blocks: list[tuple[slice, Router]] = []
        for rows, listed in self.X.by_gene_list():
            shared = listed[model.preprocessing.kept].tobytes()
            if shared not in by_genes:
                fitted = _fitted_to(model, _columns(model, listed), options) if may_refit else model
                by_genes[shared] = Router(fitted, _columns(fitted, listed), options)
            self._blocks += [(slice(at, min(at + BLOCK, rows.stop)), by_genes[shared]) for at in rows[::BLOCK]]
        self.routers = list(by_genes.values())
        self.has_one_model = all(router.model is self.routers[0].model for router in self.routers)
        self.model = self.routers[0].model if self.has_one_model else model

    def by_block(self, keep: Callable[[slice, Router, Answer], T]) -> list[T]:
        """Call the samples, and `keep` what is wanted of each block's answer."""

        def answer(block: tuple[slice, Router]) -> T:
            rows, router = block
            return keep(rows, router, router.answer(self.X[rows], self._same_patient[rows]))

        return side_by_side(answer, self._blocks, bytes_each=BLOCK * len(self.X.genes) * _BYTES_A_VALUE)


def _fitted_to(model: Model | ExportedModel, columns: Ints, options: ClassifyOptions) -> Model | ExportedModel:
    """The model for a file that lists these of its kept genes."""
    # An adapted model's limits are those of local samples, which it does not keep.
    if isinstance(model, ExportedModel) or options.site == "other" or model.route == Route.ADAPTED:
        return model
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
    caution = [RefittedPanel()] if model.options.panel else []
    return replace(refitted, notices=(*handed_down(model), cost, *caution))


def _columns(model: Model | ExportedModel, listed: Mask) -> Ints:
    """The places, among the model's kept genes, of its input genes that are `listed`."""
    return np.flatnonzero(listed[model.preprocessing.kept])


def _accuracy(evidence: Floats, y: Ints) -> float:
    tested = ~np.isnan(evidence[:, 0])
    return float(np.mean(evidence[tested].argmax(axis=1) == y[tested]))
