"""The `classify` step."""

import logging
from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import pandas as pd

from oncometric.errors import InputError
from oncometric.genes import LaidOut
from oncometric.model.classifier import Calls
from oncometric.model.model import Model
from oncometric.model.preprocessing import Prepared
from oncometric.model.scales import NO_LOG_ABOVE
from oncometric.options import ClassifyOptions
from oncometric.schema.cohort import Cohort
from oncometric.schema.notices import announce
from oncometric.schema.predictions import Predictions
from oncometric.schema.statuses import Status
from oncometric.stats.arrays import Floats
from oncometric.steps.call_table import call_table
from oncometric.steps.evidence_tables import coordinates, explanation_table, neighbour_table
from oncometric.steps.query_notices import SharedOffset, query_notices
from oncometric.steps.validate import validate

log = logging.getLogger(__name__)

BLOCK = 1024  # Samples at a time, so that memory does not grow with their number.
FEWEST_TO_CENTRE = 10


def fitted_to(model: Model, query: Cohort, options: ClassifyOptions) -> Model:
    """The model that answers this query. `classify --save-model` keeps it."""
    return model


def classify(model: Model, query: Cohort, options: ClassifyOptions) -> Predictions:
    """Call each sample of the query, by the model that `fitted_to` gave, and score the calls if it has labels."""
    by_name = np.argsort(model.classes)
    X = LaidOut(query, model.input_genes)
    tables, neighbours, explanations, probabilities, evidence, places = [], [], [], [], [], []
    offset = SharedOffset(len(model.kept_genes))
    for rows, calls in call_blocks(model, X, options):
        ids = query.samples[rows].to_numpy()
        usable = calls.verdicts["status"] != Status.FAILED_QC
        similar = neighbour_table(model, ids, calls.scores, options.neighbours)
        tables.append(call_table(model, ids, calls, similar, options))
        neighbours.append(similar[similar["sample"].isin(ids[usable])])
        explanations.append(explanation_table(model, ids, calls.scores, usable))
        probabilities.append(np.where(usable[:, None], calls.probabilities[:, by_name], np.nan))
        evidence.append(np.where(usable[:, None], calls.scores.evidence[:, by_name], np.nan))
        places.append(np.where(usable[:, None], coordinates(model, calls.scores), np.nan))
        offset.add(calls.residuals[usable])

    table = pd.concat(tables).assign(label=query.labels, model=model.model_id)
    if (table["check"] == "scale").all() and model.space.preprocessing.scale.kind == "log":
        _refuse_unlogged(X[:1])
    counts = table["status"].value_counts()
    log.info("Classified %s: %s.", len(table), ", ".join(f"{n} {status}" for status, n in counts.items()))
    validation, scored = validate(table, query.patients, model.classes[by_name])
    lasting = [notice for notice in model.notices if notice.lasting]
    return Predictions(
        calls=table,
        classes=model.classes[by_name],
        probabilities=np.concatenate(probabilities),
        evidence=np.concatenate(evidence),
        coordinates=np.concatenate(places),
        neighbours=pd.concat(neighbours, ignore_index=True),
        explanations=pd.concat(explanations, ignore_index=True),
        validation=validation,
        model_id=model.model_id,
        lineage=model.lineage,
        cohort_id=model.cohort_id,
        query_id=query.cohort_id,
        method=model.method,
        normalize=model.options.normalize,
        coverage=model.classifier.calibration.coverage,
        thresholds=model.classifier.thresholds(options),
        options=asdict(options),
        notices=announce([*lasting, *query_notices(model, table, offset, options), *scored]),
    )


def call_blocks(model: Model, X: LaidOut, options: ClassifyOptions) -> Iterator[tuple[slice, Calls]]:
    classifier = model.classifier
    together = None
    if options.correction == "centre":
        if len(X) < FEWEST_TO_CENTRE:
            raise InputError(
                f"--correction centre needs {FEWEST_TO_CENTRE} samples or more, and there are {len(X)}. "
                "Train with --normalize rank instead, which takes each sample on its own."
            )
        together = model.space.preprocessing.prepare_as_cohort(X[:], options.query_scale)
    for start in range(0, len(X), BLOCK):
        rows = slice(start, start + BLOCK)
        if together:
            scores = model.space.score_prepared(Prepared._make(part[rows] for part in together))
            yield rows, classifier.judge(X[rows], scores, options)
        else:
            yield rows, classifier.call(X[rows], options)


def _refuse_unlogged(X: Floats) -> None:
    if (highest := np.fmax.reduce(X, axis=None)) > NO_LOG_ABOVE:
        raise InputError(
            f"The model was trained on log values, but the new samples reach {highest:g}, and no usual log brings "
            "them to its scale. Transform them as the training cohort was, or train on its unlogged values."
        )
