"""What stands behind each call: similar patients, deciding genes, and the sample's place in the learned space."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from oncometric.model import explanation
from oncometric.model.model import Model
from oncometric.model.neighbours import nearest
from oncometric.model.space import Scores
from oncometric.stats.arrays import Floats, Ints, Mask

GENES_SHOWN = 15
OTHER_GENES = "(all other genes)"
SAME_SAMPLE = 1e-3  # Of the usual distance to a class centre.
NEIGHBOUR_COLUMNS = ("sample", "rank", "neighbour", "distance", "close", "self_match")


def neighbour_table(model: Model, ids: np.ndarray, scores: Scores, count: int) -> pd.DataFrame:
    order, distances = explanation.similar_patients(model.space, scores, count)
    usual = np.sqrt(model.space.reference.scatter)
    close = distances <= model.classifier.limits.neighbour * usual
    return neighbour_rows(model.sheet, ids, order, np.where(distances < SAME_SAMPLE * usual, 0, distances), close)


def neighbour_rows(
    training: pd.DataFrame, ids: np.ndarray, order: Ints, distances: Floats, close: Mask
) -> pd.DataFrame:
    """A row for each of `order` (n, neighbours), places in the `training` sheet. Distance 0 is a self-match."""
    sheet = training.iloc[order.ravel()]
    columns = {
        "sample": np.repeat(ids, order.shape[1]),
        "rank": np.tile(np.arange(1, order.shape[1] + 1), len(ids)),
        "neighbour": sheet.index.to_numpy(),
        "label": sheet["label"].to_numpy(),
        "distance": distances.ravel(),
        "close": close.ravel(),
        "self_match": distances.ravel() == 0,
    }
    for name in sheet.columns.drop("label"):
        columns[f"neighbour_{name}" if name in NEIGHBOUR_COLUMNS else name] = sheet[name].to_numpy()
    return pd.DataFrame(columns)


class Margins(NamedTuple):
    """Why each sample's `best` class (n,) beat the `second`.

    parts : (n, genes), each gene's part of the margin
    values, class_means : (n, genes) and (classes, genes), log values
    """

    best: Ints
    second: Ints
    parts: Floats
    values: Floats
    class_means: Floats


def explanation_table(model: Model, ids: np.ndarray, scores: Scores, usable: Mask) -> pd.DataFrame:
    space = model.space
    best, second = np.argsort(-scores.evidence, axis=1, kind="stable")[:, :2].T
    parts = explanation.contributions(space, scores, best, second)
    values = space.preprocessing.log_values(scores.prepared.profiles)
    margins = Margins(best, second, parts, values, space.preprocessing.log_values(space.reference.mean_profiles))
    return explanation_rows(model.classes, model.kept_genes, ids, margins, usable)


def explanation_rows(
    classes: pd.Index, genes: pd.Index, ids: np.ndarray, margins: Margins, usable: Mask
) -> pd.DataFrame:
    """The genes that weighed most for each usable sample, and one row for all others."""
    rows = np.flatnonzero(usable)
    best = margins.best[rows]
    second = margins.second[rows]
    largest = nearest(-np.abs(margins.parts), min(GENES_SHOWN, len(genes)))[rows]
    shown = margins.parts[rows[:, None], largest]
    totals = margins.parts.sum(axis=1)[rows]
    rows_each = shown.shape[1] + 1

    def with_others(cells: np.ndarray, others: object) -> np.ndarray:
        return np.column_stack([cells, np.full(len(rows), others)]).ravel()

    columns = {
        "sample": np.repeat(ids[rows], rows_each),
        "predicted": np.repeat(classes.to_numpy()[best], rows_each),
        "runner_up": np.repeat(classes.to_numpy()[second], rows_each),
        "gene": with_others(genes.to_numpy()[largest], OTHER_GENES),
        "contribution": with_others(shown, totals - shown.sum(axis=1)),
        "margin": np.repeat(totals, rows_each),
        "value": with_others(margins.values[rows[:, None], largest], np.nan),
        "predicted_mean": with_others(margins.class_means[best[:, None], largest], np.nan),
        "runner_up_mean": with_others(margins.class_means[second[:, None], largest], np.nan),
    }
    return pd.DataFrame(columns)


def coordinates(model: Model, scores: Scores) -> Floats:
    """Each sample's place along the main axes of the learned space, which are the model's own."""
    return scores.points @ model.space.reference.main_axes.T
