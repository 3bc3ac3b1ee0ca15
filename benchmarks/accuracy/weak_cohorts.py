"""What wrong labels, unmarked replicates and pure noise in a training cohort do to its calls."""

import numpy as np
import pandas as pd
from held_out_calls import COHORTS, calls, splits, values_and_labels
from runs import Runs, markdown

from oncometric import MetricClassifier

WRONG_SHARE = 0.03
REPEATS = 3
REPLICATED = ("breast-veer", "breast-nki", "tcga-breast")
REPLICATE_NOISE = 0.25  # Of each gene's standard deviation.
NOISE_COHORTS = 100


def report(runs: Runs) -> str:
    sections = {
        "3% of the labels wrong": (_wrong_labels, ("tcga-breast", "su", "yeoh-v2", "mdm-lung", "mdm-dlbcl-a")),
        "Every training sample twice": (_replicated, REPLICATED),
        "Samples taken for replicates": (_flagged, COHORTS),
    }
    tables = {
        title: pd.concat(
            runs.kept(f"weak/{measure.__name__}.{name}", lambda m=measure, n=name: m(runs, n).assign(cohort=n))
            for name in names
        ).set_index("cohort")
        for title, (measure, names) in sections.items()
    }
    tables["Pure noise"] = runs.kept("weak/noise", _noise).set_index("samples")
    return "\n\n".join(f"### {title}\n\n{markdown(table)}" for title, table in tables.items())


def _held_out(values: pd.DataFrame, labels: pd.Series, spoil, seed: int = 0, **options) -> pd.DataFrame:
    """Four folds, each trained on what `spoil` makes of its values and labels."""
    return pd.concat(
        calls(
            MetricClassifier(**options).fit(*spoil(values[training], labels[training])),
            values[~training],
            labels[~training],
        )
        for training in splits(labels, 4, seed)
    )


def _as_they_are(values: pd.DataFrame, labels: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    return values, labels


def _wrong_labels(runs: Runs, name: str) -> pd.DataFrame:
    cohort = values_and_labels(runs.cohort(name))
    rng = np.random.default_rng(0)

    def mislabel(values: pd.DataFrame, labels: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
        wrong = labels.copy()
        for row in rng.choice(len(labels), int(np.ceil(WRONG_SHARE * len(labels))), replace=False):
            wrong.iloc[row] = rng.choice(sorted(set(labels) - {labels.iloc[row]}))
        return values, wrong

    before, after = (
        pd.concat(_held_out(*cohort, spoil, seed) for seed in range(REPEATS)) for spoil in (_as_they_are, mislabel)
    )
    row = {
        "called before": before["called"].mean(),
        "called after": after["called"].mean(),
        "calls lost": 1 - after["called"].mean() / before["called"].mean(),
        "right after": after.loc[after["called"], "right"].mean(),
    }
    return pd.DataFrame([row])


def _replicated(runs: Runs, name: str) -> pd.DataFrame:
    cohort = values_and_labels(runs.cohort(name))
    rng = np.random.default_rng(0)

    def replicate(values: pd.DataFrame, labels: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
        again = values + REPLICATE_NOISE * values.std().to_numpy() * rng.normal(size=values.shape)
        return pd.concat([values, again], ignore_index=True), pd.concat([labels, labels], ignore_index=True)

    row = {}
    for when, spoil in (("once", _as_they_are), ("twice", replicate)):
        table = _held_out(*cohort, spoil)
        row[f"calls, {when}"] = table["called"].sum()
        row[f"wrong, {when}"] = (table["called"] & ~table["right"]).sum()
    return pd.DataFrame([row])


def _flagged(runs: Runs, name: str) -> pd.DataFrame:
    """The share of held-out samples that pass for reruns of a training sample."""
    cohort = values_and_labels(runs.cohort(name))
    tables = {
        genes: _held_out(*cohort, _as_they_are, panel=panel) for genes, panel in (("all genes", 0), ("20 genes", 20))
    }
    return pd.DataFrame([{genes: (table["self_match"] != "").mean() for genes, table in tables.items()}])


def _noise() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    rows = []
    for n in (6, 8, 12, 20):
        cohorts = rng.normal(size=(NOISE_COHORTS, n + 20, 200))
        called = [calls(MetricClassifier().fit(X[:n], np.arange(n) % 2), X[n:])["called"].mean() for X in cohorts]
        rows.append({"samples": n, "cohorts that call any": np.mean(np.array(called) > 0), "called": np.mean(called)})
    return pd.DataFrame(rows)
