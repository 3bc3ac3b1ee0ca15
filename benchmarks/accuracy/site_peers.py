"""What people use across sites: SingleR, and logistic regression on each study's z-scores."""

import numpy as np
import pandas as pd
from site_studies import Pair
from sklearn.linear_model import LogisticRegression

from oncometric.model.scales import Scale

GENES = 5000


def log_values(pair: Pair) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both studies' log values, on the shared genes that vary most in training. Blanks are their gene's mean."""
    logs = []
    for values in pair.training.values, pair.query:
        X = values.to_numpy()
        logged = pd.DataFrame(Scale.fit(X).to_log(X), values.index, values.columns).dropna(axis=1, how="all")
        logs.append(logged.where(logged.notna(), logged.mean(), axis=1))
    reference, query = logs
    genes = reference.var()[reference.columns.intersection(query.columns)].nlargest(GENES).index
    return reference[genes], query[genes]


def z_scores(values: pd.DataFrame, by: pd.DataFrame | None = None) -> pd.DataFrame:
    by = values if by is None else by
    return (values - by.mean()) / by.std().replace(0, 1)


def logistic(
    reference: pd.DataFrame, labels: pd.Series, local: pd.DataFrame, local_labels: pd.Series | None, later: pd.DataFrame
) -> pd.DataFrame:
    """The local samples give the site's means and deviations, and are trained on too if they have labels."""
    X = z_scores(reference).to_numpy()
    if local_labels is not None:
        X = np.vstack([X, z_scores(local)])
        labels = pd.concat([labels, local_labels])
    fitted = LogisticRegression(max_iter=1000, class_weight="balanced").fit(X, labels)
    return _calls(fitted.predict(z_scores(later, local).to_numpy()), later)


def singler(reference: pd.DataFrame, labels: pd.Series, query: pd.DataFrame) -> pd.DataFrame:
    from singler import annotate_single

    genes = list(reference.columns)
    found = annotate_single(
        query.to_numpy().T, reference.to_numpy().T, list(labels), test_features=genes, ref_features=genes
    )
    return _calls(list(found.column("best")), query)


def _calls(predicted, query: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({"predicted": predicted, "status": "called", "probability": np.nan}, index=query.index)
