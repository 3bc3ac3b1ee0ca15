"""The `classify` step."""

import logging
from dataclasses import asdict
from functools import reduce
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from oncometric.errors import InputError
from oncometric.model.model import Model
from oncometric.model.scales import NO_LOG_ABOVE
from oncometric.model.sites.exported import ExportedModel
from oncometric.model.sites.routes import SHIFTED, Answer, Router
from oncometric.schema.notices import Notice, announce
from oncometric.schema.notices import sites as said
from oncometric.schema.notices.validation import MayScoreItsOwn
from oncometric.schema.predictions import Predictions
from oncometric.schema.sites import Route
from oncometric.schema.statuses import Status
from oncometric.stats.arrays import Floats
from oncometric.steps.answering import Answering
from oncometric.steps.call_table import call_table
from oncometric.steps.evidence_tables import coordinates, explanation_table, neighbour_table
from oncometric.steps.marker_tables import marker_explanations, marker_neighbours
from oncometric.steps.query_notices import SharedOffset, query_notices
from oncometric.steps.validate import validate

log = logging.getLogger(__name__)


class _Block(NamedTuple):
    """The results of some samples. The arrays' classes are in the model's order."""

    router: Router
    table: pd.DataFrame
    neighbours: pd.DataFrame
    explanations: pd.DataFrame
    probabilities: Floats
    evidence: Floats
    coordinates: Floats
    offset: SharedOffset


def classify(answering: Answering) -> Predictions:
    """Call each sample of the query, and score the calls if it has labels."""
    model = answering.model
    query = answering.query
    blocks = answering.by_block(lambda rows, router, answer: _block(answering, rows, router, answer))
    table = pd.concat(block.table for block in blocks)
    # A query with the model's very genes comes from its platform, so its units are a slip.
    trained_on_logs = model.preprocessing.scale.kind == "log" and model.preprocessing.site is None
    if trained_on_logs and (table["check"] == "scale").all() and answering.X.listed.all():
        _refuse_unlogged(answering.X[:1])
    counts = table["status"].value_counts()
    log.info("Classified %s: %s.", len(table), ", ".join(f"{n} {status}" for status, n in counts.items()))

    by_name = np.argsort(model.classes)
    validation, scored = validate(table, query.patients, model.classes[by_name])
    if validation and isinstance(model, ExportedModel):
        scored.append(MayScoreItsOwn())
    lasting = [notice for router in answering.routers for notice in router.model.notices if notice.lasting]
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
        route=answering.routers[0].route if answering.has_one_model else model.route,
        method=model.method,
        normalize=model.options.normalize,
        coverage=model.classifier.calibration.coverage if isinstance(model, Model) else model.options.coverage,
        thresholds=_shared_thresholds(answering.routers),
        options=asdict(answering.options),
        notices=announce([*dict.fromkeys(lasting), *_notices(answering, blocks, table), *scored]),
    )


def answer_coordinates(model: Model | ExportedModel, answer: Answer) -> Floats:
    """In the model's learned space, or for an exported model along the contrasts of its classes."""
    return coordinates(model, answer.calls.scores) if isinstance(model, Model) else answer.calls.scores.points


def _block(answering: Answering, rows: slice, router: Router, answer: Answer) -> _Block:
    model = router.model
    options = router.options
    ids = answering.query.samples[rows].to_numpy()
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
    table = call_table(model, ids, calls, options)
    if model is answering.model:
        points = np.where(usable[:, None], answer_coordinates(model, answer), np.nan)
    else:  # A refit's space is not the one that the other samples lie in.
        points = np.full((len(ids), len(cast(Model, answering.model).space.reference.main_axes)), np.nan)
    return _Block(
        router=router,
        table=table.assign(label=answering.query.labels[rows], model=model.model_id, route=router.route.value),
        neighbours=similar[similar["sample"].isin(ids[usable])],
        explanations=_in_order(explanations, ids),
        probabilities=np.where(calls.trusted[:, None], calls.probabilities, np.nan),
        evidence=np.where(usable[:, None], calls.scores.evidence, np.nan),
        coordinates=points,
        offset=offset,
    )


def _in_order(tables: list[pd.DataFrame], ids: np.ndarray) -> pd.DataFrame:
    if len(tables) == 1:
        return tables[0]
    places = {name: place for place, name in enumerate(ids)}
    return pd.concat(tables).sort_values("sample", key=lambda names: names.map(places), kind="stable")


def _shared_thresholds(routers: list[Router]) -> dict[str, float]:
    first, *others = (router.thresholds() for router in routers)
    return {check: limit for check, limit in first.items() if all(other[check] == limit for other in others)}


def _notices(answering: Answering, blocks: list[_Block], table: pd.DataFrame) -> list[Notice]:
    of_routes = []
    shares_a_shift = False
    for router in answering.routers:
        own = [block for block in blocks if block.router is router]
        of_routes += _route_notices(router, pd.concat(block.table for block in own))
        if isinstance(router.model, Model):
            offset = reduce(SharedOffset.join, (block.offset for block in own))
            shares_a_shift |= offset.is_shift(router.model.classifier.limits.usual_shift)
    return [*of_routes, *query_notices(table, answering.options, shares_a_shift=shares_a_shift)]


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
