"""Tables that score predictions against labels, for cross-validation and for the validation of a frozen model.

Each takes predictions with `label`, `predicted`, `status`, `probability`, `patient` and `repeat`, after `code`.
"""

import numpy as np
import pandas as pd

from oncometric.schema.statuses import Status
from oncometric.stats import scores


def code(predictions: pd.DataFrame, classes: pd.Index) -> pd.DataFrame:
    """Add the label's place `y` among the classes, the prediction's `guess` (−1 for none), and `right`."""
    return predictions.assign(
        y=classes.get_indexer(predictions["label"]),
        guess=classes.get_indexer(predictions["predicted"]),
        right=predictions["label"] == predictions["predicted"],
    )


def share_with_interval(name: str, outcomes: pd.Series, patients: pd.Series) -> dict[str, float]:
    """The share of true outcomes, with Wilson's 95% interval on the number of patients."""
    share = outcomes.mean()
    low, high = scores.wilson_interval(share, np.array(patients.nunique()))
    return {name: share, f"{name}_low": float(low), f"{name}_high": float(high)}


def call_shares(coded: pd.DataFrame) -> dict[str, float]:
    """The share of samples that were called, and of those the share that was right."""
    called = coded["status"] == Status.CALLED
    return share_with_interval("called", called, coded["patient"]) | share_with_interval(
        "called_accuracy", coded.loc[called, "right"], coded.loc[called, "patient"]
    )


def calibration_error(coded: pd.DataFrame) -> float:
    """Over the samples that were given a probability."""
    rated = coded.dropna(subset="probability")
    return (
        scores.calibration_error(rated["probability"].to_numpy(), rated["right"].to_numpy()) if len(rated) else np.nan
    )


def class_sizes(coded: pd.DataFrame, classes: pd.Index) -> pd.DataFrame:
    sizes = coded.groupby("label")["patient"].agg(n="size", patients="nunique")
    return sizes.reindex(classes, fill_value=0).rename_axis("label").reset_index()


def by_class(coded: pd.DataFrame, sizes: pd.DataFrame) -> pd.DataFrame:
    """Precision, recall and F1. Repeats test the same patients again, so they do not narrow the intervals."""
    precision, recall = scores.precision_and_recall(coded["y"].to_numpy(), coded["guess"].to_numpy(), len(sizes))
    table = sizes.assign(measurable=~np.isnan(recall))
    for name, share, counted in (("precision", precision, "guess"), ("recall", recall, "y")):
        patients = coded.groupby([counted, "repeat"])["patient"].nunique().groupby(level=0).sum()
        trials = patients.reindex(range(len(sizes)), fill_value=0).to_numpy() / coded["repeat"].nunique()
        table[name] = share
        table[f"{name}_low"], table[f"{name}_high"] = scores.wilson_interval(share, trials)
    calls = coded[coded["status"] == Status.CALLED].groupby("guess")["right"]
    return table.assign(
        f1=scores.harmonic_mean(precision, recall),
        calls=calls.size().reindex(range(len(sizes)), fill_value=0).to_numpy() / coded["repeat"].nunique(),
        called_accuracy=calls.mean().reindex(range(len(sizes))).to_numpy(),
    )


def confusion(coded: pd.DataFrame, classes: pd.Index) -> pd.DataFrame:
    """Counts, averaged over the repeats."""
    keys = ["label", "predicted"]
    cells = pd.MultiIndex.from_product([classes, classes], names=keys)
    counts = coded.groupby(keys).size().reindex(cells, fill_value=0) / coded["repeat"].nunique()
    return counts.rename("samples").reset_index()
