"""What stands behind each call: similar patients, deciding genes, and the sample's place in the learned space."""

import numpy as np
import pandas as pd

from oncometric.model import explanation
from oncometric.model.model import Model
from oncometric.model.neighbours import nearest
from oncometric.model.space import Scores
from oncometric.stats.arrays import Floats, Mask

GENES_SHOWN = 15
OTHER_GENES = "(all other genes)"
SAME_SAMPLE = 1e-3  # Of the usual distance to a class centre.
NEIGHBOUR_COLUMNS = ("sample", "rank", "neighbour", "distance", "close", "self_match")


def neighbour_table(model: Model, ids: np.ndarray, scores: Scores, count: int) -> pd.DataFrame:
    order, distances = explanation.similar_patients(model.space, scores, count)
    relative = distances.ravel() / np.sqrt(model.space.reference.scatter)
    sheet = model.sheet.iloc[order.ravel()]
    columns = {
        "sample": np.repeat(ids, order.shape[1]),
        "rank": np.tile(np.arange(1, order.shape[1] + 1), len(ids)),
        "neighbour": sheet.index.to_numpy(),
        "label": sheet["label"].to_numpy(),
        "distance": np.where(relative < SAME_SAMPLE, 0, distances.ravel()),
        "close": relative <= model.classifier.limits.neighbour,
        "self_match": relative < SAME_SAMPLE,
    }
    for name in sheet.columns.drop("label"):
        columns[f"neighbour_{name}" if name in NEIGHBOUR_COLUMNS else name] = sheet[name].to_numpy()
    return pd.DataFrame(columns)


def explanation_table(model: Model, ids: np.ndarray, scores: Scores, usable: Mask) -> pd.DataFrame:
    """The genes that weighed most for each usable sample, and one row for all others."""
    space = model.space
    best, second = np.argsort(-scores.evidence, axis=1, kind="stable")[:, :2].T
    parts = explanation.contributions(space, scores, best, second)[usable]
    largest = nearest(-np.abs(parts), min(GENES_SHOWN, parts.shape[1]))
    shown = np.take_along_axis(parts, largest, axis=1)
    margins = parts.sum(axis=1)
    rows_each = shown.shape[1] + 1

    def log_values(profiles: Floats, rows: np.ndarray) -> Floats:
        preprocessing = space.preprocessing
        values = profiles[rows[:, None], largest] * preprocessing.spread[largest] + preprocessing.centre[largest]
        return np.column_stack([values, np.full(len(parts), np.nan)]).ravel()

    columns = {
        "sample": np.repeat(ids[usable], rows_each),
        "predicted": np.repeat(model.classes.to_numpy()[best[usable]], rows_each),
        "runner_up": np.repeat(model.classes.to_numpy()[second[usable]], rows_each),
        "gene": np.column_stack([model.kept_genes.to_numpy()[largest], np.full(len(parts), OTHER_GENES)]).ravel(),
        "contribution": np.column_stack([shown, margins - shown.sum(axis=1)]).ravel(),
        "margin": np.repeat(margins, rows_each),
        "value": log_values(scores.prepared.profiles, np.flatnonzero(usable)),
        "predicted_mean": log_values(space.reference.mean_profiles, best[usable]),
        "runner_up_mean": log_values(space.reference.mean_profiles, second[usable]),
    }
    return pd.DataFrame(columns)


def coordinates(model: Model, scores: Scores) -> Floats:
    """Each sample's place, in the columns of the model's own `obsm["learned"]`."""
    return scores.points
