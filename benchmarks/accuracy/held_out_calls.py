"""Train on some of a cohort and call the rest, through the public API."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from anndata import AnnData
from sklearn.model_selection import StratifiedGroupKFold

from oncometric import MetricClassifier

# The cohorts with three classes or more that expression tells apart.
COHORTS = (
    *("yeoh-v2", "su", "mdm-lung", "mdm-leukemia", "mdm-novartis", "tcga-pancan", "tcga-breast", "tcga-colorectal"),
    *("golub-v2", "pomeroy", "tomlins-v1", "garber", "mdm-dlbcl-a", "mdm-breast", "bladder-dyrskjot", "stem-cells"),
)


def values_and_labels(cohort: AnnData) -> tuple[pd.DataFrame, pd.Series]:
    labels = cohort.obs["label"].astype(str)
    return cohort.to_df()[labels != ""], labels[labels != ""]


def splits(labels: pd.Series, folds: int, seed: int = 0, patients: pd.Series | None = None) -> Iterator[np.ndarray]:
    """For each fold, a mask of its training samples."""
    groups = np.arange(len(labels)) if patients is None else patients
    for training, _ in StratifiedGroupKFold(folds, shuffle=True, random_state=seed).split(labels, labels, groups):
        yield np.isin(np.arange(len(labels)), training)


def calls(classifier: MetricClassifier, values: pd.DataFrame, labels: pd.Series | str = "") -> pd.DataFrame:
    """`predictions.tsv`, with whether each sample is `called`, and whether its best class is `right`."""
    table = classifier.classify(values).obs
    return table.assign(truth=labels, called=table["status"] == "called", right=table["predicted"] == labels)
