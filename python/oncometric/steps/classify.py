"""The `classify` step."""

import logging
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import reduce
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from oncometric.errors import InputError
from oncometric.genes import LaidOut
from oncometric.model.model import Model
from oncometric.model.scales import NO_LOG_ABOVE
from oncometric.model.sites.exported import ExportedModel
from oncometric.model.sites.routes import SHIFTED, Answer, Router
from oncometric.options import ClassifyOptions
from oncometric.schema.cohort import Cohort
from oncometric.schema.notices import Notice, announce
from oncometric.schema.notices import sites as said
from oncometric.schema.predictions import Predictions
from oncometric.schema.sites import Route
from oncometric.schema.statuses import Status
from oncometric.stats.arrays import Floats
from oncometric.stats.threads import side_by_side
from oncometric.steps.call_table import call_table, known_patients
from oncometric.steps.evidence_tables import coordinates, explanation_table, neighbour_table
from oncometric.steps.fit_to_query import shared_columns
from oncometric.steps.marker_tables import marker_explanations, marker_neighbours
from oncometric.steps.query_notices import SharedOffset, query_notices
from oncometric.steps.validate import validate

log = logging.getLogger(__name__)

BLOCK = 256  # Samples at a time, so that memory does not grow with their number.
_BYTES_A_VALUE = 64  # A block is held some eight times over while it is called.

T = TypeVar("T")


class _Block(NamedTuple):
    """The results of some samples. The arrays' classes are in the model's order."""

    table: pd.DataFrame
    neighbours: pd.DataFrame
    explanations: pd.DataFrame
    probabilities: Floats
    evidence: Floats
    coordinates: Floats
    offset: SharedOffset


class Answering:
    """A query, laid out for the model that `fitted_to` gave."""

    def __init__(self, model: Model | ExportedModel, query: Cohort, options: ClassifyOptions) -> None:
        if options.correction == "centre":
            options = replace(options, site="same")  # The model is already the query's own.
        self.X = LaidOut(query, model.input_genes)
        self.router = Router(model, shared_columns(model, self.X), options)
        self.same_patient = known_patients(model, query)

    def by_block(self, keep: Callable[[slice, Answer], T]) -> list[T]:
        """Call the samples, and `keep` what is wanted of each block's answer."""
        blocks = [slice(start, start + BLOCK) for start in range(0, len(self.X), BLOCK)]
        return side_by_side(
            lambda rows: keep(rows, self.router.answer(self.X[rows], self.same_patient[rows])),
            blocks,
            bytes_each=BLOCK * len(self.X.genes) * _BYTES_A_VALUE,
        )


def classify(model: Model | ExportedModel, query: Cohort, options: ClassifyOptions) -> Predictions:
    """Call each sample of the query, by the model that `fitted_to` gave, and score the calls if it has labels."""
    answering = Answering(model, query, options)
    router = answering.router
    blocks = answering.by_block(lambda rows, answer: _block(router, query.samples[rows].to_numpy(), answer))
    table = pd.concat(block.table for block in blocks)
    table = table.assign(label=query.labels, model=model.model_id, route=router.route.value)
    # A query with the model's very genes comes from its platform, so its units are a slip.
    if (table["check"] == "scale").all() and answering.X.listed.all() and model.preprocessing.scale.kind == "log":
        _refuse_unlogged(answering.X[:1])
    counts = table["status"].value_counts()
    log.info("Classified %s: %s.", len(table), ", ".join(f"{n} {status}" for status, n in counts.items()))

    by_name = np.argsort(model.classes)
    validation, scored = validate(table, query.patients, model.classes[by_name])
    lasting = [notice for notice in model.notices if notice.lasting]
    offset = reduce(SharedOffset.join, (block.offset for block in blocks))
    usual_shift = model.classifier.limits.usual_shift if isinstance(model, Model) else np.inf
    of_query = [*_route_notices(router, table), *query_notices(usual_shift, table, offset, options)]
    return Predictions(
        calls=table,
        classes=model.classes[by_name],
        probabilities=np.concatenate([block.probabilities for block in blocks])[:, by_name],
        evidence=np.concatenate([block.evidence for block in blocks])[:, by_name],
        coordinates=np.concatenate([block.coordinates for block in blocks]),
        neighbours=pd.concat((block.neighbours for block in blocks), ignore_index=True),
        explanations=pd.concat((block.explanations for block in blocks), ignore_index=True),
        validation=validation,
        model_id=model.model_id,
        lineage=model.lineage,
        cohort_id=model.cohort_id,
        query_id=query.cohort_id,
        route=router.route,
        method=model.method,
        normalize=model.options.normalize,
        coverage=model.classifier.calibration.coverage if isinstance(model, Model) else model.options.coverage,
        thresholds=router.thresholds(),
        options=asdict(options),
        notices=announce([*lasting, *of_query, *scored]),
    )


def answer_coordinates(model: Model | ExportedModel, answer: Answer) -> Floats:
    """In the model's learned space, or for an exported model along the contrasts of its classes."""
    return coordinates(model, answer.calls.scores) if isinstance(model, Model) else answer.calls.scores.points


def _block(router: Router, ids: np.ndarray, answer: Answer) -> _Block:
    model, options = router.model, router.options
    calls, by_markers, reading = answer
    usable = calls.verdicts["status"] != Status.FAILED_QC
    explanations = []
    if isinstance(model, Model) and not router.by_markers:
        similar = neighbour_table(model, ids, calls.scores, options.neighbours)
        explanations.append(explanation_table(model, ids, calls.scores, usable & ~by_markers))
    else:
        similar = marker_neighbours(router.marker_classifier, ids, calls, options.neighbours)
    if reading:
        explanations.append(marker_explanations(router.marker_classifier, ids[by_markers], reading, usable[by_markers]))
    offset = SharedOffset(len(model.kept_genes))
    offset.add(calls.residuals[usable])
    return _Block(
        table=call_table(model, ids, calls, options),
        neighbours=similar[similar["sample"].isin(ids[usable])],
        explanations=_in_order(explanations, ids),
        probabilities=np.where(calls.trusted[:, None], calls.probabilities, np.nan),
        evidence=np.where(usable[:, None], calls.scores.evidence, np.nan),
        coordinates=np.where(usable[:, None], answer_coordinates(model, answer), np.nan),
        offset=offset,
    )


def _in_order(tables: list[pd.DataFrame], ids: np.ndarray) -> pd.DataFrame:
    if len(tables) == 1:
        return tables[0]
    places = {name: place for place, name in enumerate(ids)}
    return pd.concat(tables).sort_values("sample", key=lambda names: names.map(places), kind="stable")


def _route_notices(router: Router, table: pd.DataFrame) -> list[Notice]:
    genes = len(router.columns), len(router.model.kept_genes)
    found: list[Notice] = []
    if router.by_markers:
        found.append(said.ByMarkers(*genes))
    elif (table["check"] == "gene_coverage").all() and genes[0] < genes[1]:
        found.append((said.AdaptedLacksGenes if router.route == Route.ADAPTED else said.TooFewSharedGenes)(*genes))
    if router.route == Route.ADAPTED and table["check"].isin(SHIFTED).mean() >= 0.5:
        found.append(said.NotTheAdaptedSite())
    if without := int((table["check"] == "baseline").sum()):
        found.append(said.NoBaseline(without, len(table)))
    return found


def _refuse_unlogged(X: Floats) -> None:
    if (highest := np.fmax.reduce(X, axis=None)) > NO_LOG_ABOVE:
        raise InputError(
            f"The model was trained on log values, but the new samples reach {highest:g}, and no usual log brings "
            "them to its scale. Transform them as the training cohort was, or train on its unlogged values. "
            "If they come from another lab or platform, give --site other, or run `oncometric adapt`."
        )
