"""The `classify` step."""

import json
import logging
from collections.abc import Iterator

import numpy as np
import pandas as pd
from anndata import AnnData

from oncometric.errors import InputError
from oncometric.files import stamp
from oncometric.genes import LaidOut
from oncometric.model import explanation
from oncometric.model.classifier import Calls, blocks
from oncometric.model.neighbours import nearest
from oncometric.model.preprocessing import Prepared
from oncometric.model.scales import NO_LOG_ABOVE
from oncometric.options import ClassifyOptions
from oncometric.stats.arrays import Floats, squared_norms
from oncometric.steps.labelled import CONFOUNDED, warn
from oncometric.steps.model_file import NamedModel
from oncometric.steps.records import to_record

log = logging.getLogger(__name__)

GENES_SHOWN = 15
OTHER_GENES = "(all other genes)"
FEWEST_TO_CENTRE = 10
SAME_SAMPLE = 1e-3  # Of the usual distance to a class centre.
NEIGHBOUR_COLUMNS = ("sample", "rank", "neighbour", "distance", "close", "self_match")


def classify(named: NamedModel, X: Floats | LaidOut, samples: pd.Index, options: ClassifyOptions) -> AnnData:
    """Call unprocessed samples X (n, the model's input genes).

    The result has a row for each sample in `obs`, a column for each class, the probabilities in `X` and the
    evidence behind them in a layer. `uns["oncometric"]` holds the `neighbours` and `explanations` tables.
    """
    model, by_name = named.model, np.argsort(named.classes)
    predictions, neighbours, explanations, probabilities, evidence = [], [], [], [], []
    offset = _SharedOffset(len(model.importance))
    for rows, prepared, calls in call_blocks(named, X, options):
        ids, usable = samples[rows].to_numpy(), calls.verdicts["status"] != "failed_qc"
        ranking = np.argsort(-calls.evidence, axis=1, kind="stable")
        similar = _neighbours(named, ids, calls, options.neighbours)
        table = _predictions(named, ids, calls, ranking, usable)
        matches = similar[similar["self_match"]].drop_duplicates("sample").set_index("sample")["neighbour"]
        table["self_match"] = matches.reindex(ids, fill_value="").to_numpy()
        predictions.append(table.assign(converted=prepared.converted, correction=options.correction))
        neighbours.append(similar[similar["sample"].isin(ids[usable])])
        explanations.append(_explanations(named, ids, prepared, calls, ranking, usable))
        probabilities.append(np.where(usable[:, None], calls.probabilities[:, by_name], np.nan))
        evidence.append(np.where(usable[:, None], calls.evidence[:, by_name], np.nan))
        offset.add(calls.residuals[usable])

    table = pd.concat(predictions)
    if (table["check"] == "scale").all() and model.preprocessing.scale.kind == "log":
        _refuse_unlogged(X[:1])
    counts = table["status"].value_counts()
    log.info("Classified %s: %s.", len(table), ", ".join(f"{n} {status}" for status, n in counts.items()))
    uns = stamp(
        "predictions",
        method=named.provenance["method"],
        model_id=named.identity,
        options=to_record(options),
        normalize=model.preprocessing.normalize,
        coverage=model.calibration.coverage,
        thresholds=model.thresholds(options),
        neighbours=pd.concat(neighbours, ignore_index=True),
        explanations=pd.concat(explanations, ignore_index=True),
        warnings=warn(_warnings(named, table, offset, options)),
    )
    classes, layers = pd.DataFrame(index=named.classes[by_name]), {"evidence": np.concatenate(evidence)}
    return AnnData(np.concatenate(probabilities), obs=table, var=classes, layers=layers, uns=uns)


def call_blocks(
    named: NamedModel, X: Floats | LaidOut, options: ClassifyOptions
) -> Iterator[tuple[slice, Prepared, Calls]]:
    preprocessing, together = named.model.preprocessing, None
    if options.correction == "centre":
        if len(X) < FEWEST_TO_CENTRE:
            raise InputError(
                f"--correction centre needs {FEWEST_TO_CENTRE} samples or more, and there are {len(X)}. "
                "Train with --normalize rank instead, which takes each sample on its own."
            )
        together = preprocessing.prepare_as_cohort(X[:], options.query_scale)
    for rows in blocks(len(X)):
        block = X[rows]
        if together:
            prepared = Prepared._make(part[rows] for part in together)
        else:
            prepared = preprocessing.prepare(block, options.query_scale)
        yield rows, prepared, named.model.call(block, prepared, options)


def _refuse_unlogged(X: Floats) -> None:
    if (highest := np.fmax.reduce(X, axis=None)) > NO_LOG_ABOVE:
        raise InputError(
            f"The model was trained on log values, but the new samples reach {highest:g}, and no usual log brings "
            "them to its scale. Transform them as the training cohort was, or train on its unlogged values."
        )


def _predictions(
    named: NamedModel, ids: np.ndarray, calls: Calls, ranking: np.ndarray, usable: np.ndarray
) -> pd.DataFrame:
    candidates = [
        json.dumps(named.classes[order[kept[order]]].tolist(), ensure_ascii=False)
        for order, kept in zip(ranking, calls.candidates & usable[:, None], strict=True)
    ]
    columns = {
        "predicted": np.where(usable, named.classes[ranking[:, 0]], ""),
        "status": calls.verdicts["status"],
        "probability": np.where(usable, calls.measures["probability"], np.nan),
        "candidates": candidates,
        **calls.verdicts,
        "runner_up": np.where(usable, named.classes[ranking[:, 1]], ""),
        **{name: calls.measures[name] for name in ("gene_coverage", "shift", "off_axis", "likeness")},
    }
    return pd.DataFrame(columns, index=pd.Index(ids, dtype=object))


def _neighbours(named: NamedModel, ids: np.ndarray, calls: Calls, count: int) -> pd.DataFrame:
    order, distances = explanation.similar_patients(named.model, calls, count)
    relative = distances.ravel() / np.sqrt(named.model.reference.scatter)
    sheet = named.sheet.iloc[order.ravel()]
    columns = {
        "sample": np.repeat(ids, order.shape[1]),
        "rank": np.tile(np.arange(1, order.shape[1] + 1), len(ids)),
        "neighbour": sheet.index.to_numpy(),
        "label": sheet["label"].to_numpy(),
        "distance": np.where(relative < SAME_SAMPLE, 0, distances.ravel()),
        "close": relative <= named.model.limits.get("neighbour", 0),
        "self_match": relative < SAME_SAMPLE,
    }
    for name in sheet.columns.drop("label"):
        columns[f"neighbour_{name}" if name in NEIGHBOUR_COLUMNS else name] = sheet[name].to_numpy()
    return pd.DataFrame(columns)


def _explanations(
    named: NamedModel, ids: np.ndarray, prepared: Prepared, calls: Calls, ranking: np.ndarray, usable: np.ndarray
) -> pd.DataFrame:
    best, second = ranking[:, :2].T
    parts = explanation.contributions(named.model, calls, prepared.profiles, best, second)[usable]
    largest = nearest(-np.abs(parts), min(GENES_SHOWN, parts.shape[1]))
    shown, margins = np.take_along_axis(parts, largest, axis=1), parts.sum(axis=1)
    each = shown.shape[1] + 1
    genes = np.column_stack([named.kept_genes.to_numpy()[largest], np.full(len(parts), OTHER_GENES)])
    columns = {
        "sample": np.repeat(ids[usable], each),
        "predicted": np.repeat(named.classes[best[usable]], each),
        "runner_up": np.repeat(named.classes[second[usable]], each),
        "gene": genes.ravel(),
        "contribution": np.column_stack([shown, margins - shown.sum(axis=1)]).ravel(),
        "margin": np.repeat(margins, each),
    }
    return pd.DataFrame(columns)


class _SharedOffset:
    """The part of the samples' residuals from their class that they all have in common."""

    def __init__(self, n_genes: int) -> None:
        self.total, self.squares, self.count = np.zeros(n_genes), 0.0, 0

    def add(self, residuals: Floats) -> None:
        self.total += residuals.sum(axis=0)
        self.squares += squared_norms(residuals).sum()
        self.count += len(residuals)

    @property
    def size(self) -> float:
        """Its root mean square per gene, from the products of different samples alone."""
        pairs = max(self.count * (self.count - 1), 1)
        return float(np.sqrt(max(float(self.total @ self.total) - self.squares, 0) / (pairs * len(self.total))))


def _warnings(named: NamedModel, table: pd.DataFrame, offset: _SharedOffset, options: ClassifyOptions) -> list[str]:
    found = [str(text) for text in named.provenance["warnings"] if text.startswith(CONFOUNDED)]
    relative = offset.size / (named.model.limits.get("usual_shift") or np.inf)
    if options.correction == "centre":
        found.append(
            "The new samples were centred on their own mean (--correction centre). Each result depends on "
            "the others, and holds only if their mix of classes is like the training cohort's."
        )
    elif (offset.count >= 3 and relative > 0.6) or table["check"].isin(["scale", "shift"]).mean() >= 0.5:
        found.append(
            "The new samples are shifted from the training cohort, as by another batch or platform. "
            "Consider training with --normalize rank, or classifying with --correction centre."
        )
    kinds = {
        "came on the other side of a log2, and were converted to the training scale": table["converted"],
        "are not on the training scale, and no conversion fitted": table["check"] == "scale",
        "failed quality control, and have no call": table["status"] == "failed_qc",
        "were in the training cohort, so their calls test nothing": table["self_match"] != "",
    }
    # Counts only: each sample's card shows these warnings, and may name no other sample.
    return found + [f"{which.sum()} of {len(table)} samples {what}." for what, which in kinds.items() if which.any()]
