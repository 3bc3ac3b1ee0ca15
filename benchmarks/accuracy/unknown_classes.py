"""Each class left out of training in turn: how often it is called as another, and what that costs ordinary samples."""

import pandas as pd
from held_out_calls import COHORTS, calls, splits, values_and_labels
from runs import Runs, markdown
from sklearn.metrics import f1_score

from oncometric import MetricClassifier

FEWEST_TO_LEAVE_OUT = 5
DISTINCT_F1 = 0.9  # A class under this lies on a continuum with the others, even when it is in training.
NAMED = {"normal lung": ("mdm-lung", "NL"), "T-ALL": ("yeoh-v2", "T-ALL")}


def report(runs: Runs) -> str:
    classes = pd.concat(
        runs.kept(f"unknown/{name}", lambda name=name: _each_class(runs, name)).assign(cohort=name) for name in COHORTS
    )
    classes["distinct unseen called"] = classes["unseen called"].where(classes["f1"] >= DISTINCT_F1)
    cohorts = classes.drop(columns=["label", "f1"]).groupby("cohort").mean()
    cohorts.loc["mean"] = cohorts.mean()
    cohorts["ordinary right"] /= cohorts["ordinary called"]
    classes = classes.set_index(["cohort", "label"])
    named = pd.Series({name: classes.loc[key, "unseen called"] for name, key in NAMED.items()}, name="called")
    worst = classes["distinct unseen called"].nlargest(5)
    return "\n\n".join(map(markdown, (cohorts, named.rename_axis("unseen class"), worst)))


def _each_class(runs: Runs, name: str) -> pd.DataFrame:
    values, labels = values_and_labels(runs.cohort(name))
    predicted = pd.concat(
        calls(MetricClassifier().fit(values[training], labels[training]), values[~training])["predicted"]
        for training in splits(labels, 10)
    )
    sizes = labels.value_counts().sort_index()
    return pd.DataFrame(
        {
            "label": label,
            "f1": f1_score(labels == label, predicted[labels.index] == label),
            **_without(label, values, labels, seed),
        }
        for seed, label in enumerate(sizes.index[sizes >= FEWEST_TO_LEAVE_OUT])
    )


def _without(label: str, values: pd.DataFrame, labels: pd.Series, seed: int) -> dict[str, float]:
    """Train on three quarters of the other classes' samples. The last quarter are the ordinary samples."""
    known = labels[labels != label]
    tables = []
    for training in splits(known, 4, seed):
        fitted = known.index[training]
        classifier = MetricClassifier().fit(values.loc[fitted], known[fitted])
        tables.append(calls(classifier, values.drop(fitted), labels.drop(fitted)))
    table = pd.concat(tables)
    ordinary = table[table["truth"] != label]
    return {
        "ordinary called": ordinary["called"].mean(),
        "ordinary right": (ordinary["called"] & ordinary["right"]).mean(),
        "ordinary mixed": (ordinary["status"] == "mixed").mean(),
        "unseen called": table.loc[table["truth"] == label, "called"].mean(),
    }
