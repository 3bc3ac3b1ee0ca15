"""Held-out samples, mixed in pairs on the linear scale: tumours in normal tissue, and two classes at 50:50."""

from itertools import combinations

import numpy as np
import pandas as pd
from held_out_calls import calls, splits, values_and_labels
from runs import Runs, markdown

from oncometric import MetricClassifier

PAIRED = "../tcga-paired"
LIVER = "LIHC_normal"
METASTASES = ("COAD", "BRCA", "LUAD", "STAD")
# The normal tissue beside two kinds of lung or kidney tumour is one tissue, which no method could tell apart.
SAME_TISSUE = {"LUSC_normal": "LUAD_normal", "KIRP_normal": "KIRC_normal"}
PAIRS = 20  # Of samples, for each kind of mixture in each fold.


def report(runs: Runs) -> str:
    table = runs.kept("mixtures/normal", lambda: _in_normal_tissue(runs))
    is_normal = table["predicted"].str.endswith("_normal", na=False)
    outcomes = pd.DataFrame(
        {
            "called rightly": table["called"] & table["right"],
            "called wrongly": table["called"] & ~table["right"],
            "called normal": table["called"] & is_normal,
            "called a tumour": table["called"] & ~is_normal,
            "mixed": table["status"] == "mixed",
        }
    )
    in_liver = table["kind"].str.contains("in liver")
    halves = pd.concat(
        runs.kept(f"mixtures/{name}", lambda name=name: _halves(runs, name)) for name in ("su", "yeoh-v2")
    )
    tables = (
        outcomes.groupby(table["kind"]).mean(),
        outcomes[in_liver].groupby([table["kind"], table["truth"]]).mean().iloc[:, :2],
        pd.crosstab(halves["kind"], halves["status"], normalize="index"),
    )
    return "\n\n".join(map(markdown, tables))


def _mixed(first: pd.DataFrame, second: pd.DataFrame, share: float, rng: np.random.Generator) -> pd.DataFrame:
    """Linear values."""
    one, other = (side.sample(PAIRS, replace=True, random_state=rng).reset_index(drop=True) for side in (first, second))
    return share * one + (1 - share) * other


def _in_normal_tissue(runs: Runs) -> pd.DataFrame:
    cohort = runs.cohort(PAIRED)
    values, labels = values_and_labels(cohort)
    labels = labels.replace(SAME_TISSUE)
    normal = sorted(set(labels[labels.str.endswith("_normal")]))
    rng = np.random.default_rng(0)
    tables = []
    for training in splits(labels, 3, patients=cohort.obs["patient"]):
        linear = dict(list(np.exp2(values[~training]).groupby(labels)))

        def mixed(tumour: str, tissue: str, *shares: float, linear=linear) -> pd.DataFrame:
            parts = [_mixed(linear[tumour], linear[tissue], share, rng) for share in shares]
            return np.log2(pd.concat(parts, ignore_index=True))

        classifier = MetricClassifier(normal=normal).fit(values[training], labels[training])
        pure = calls(classifier, values[~training], labels[~training])
        tables.append(pure.assign(kind=np.where(pure["truth"].isin(normal), "pure normal tissue", "pure tumour")))
        for tumour in sorted(set(labels) - set(normal)):
            own = SAME_TISSUE.get(f"{tumour}_normal", f"{tumour}_normal")
            for share in (0.3, 0.5):
                kind = f"{share:.0%} in its own tissue"
                tables.append(calls(classifier, mixed(tumour, own, share), tumour).assign(kind=kind))
        for tumour in METASTASES:
            others = training & (labels != tumour)
            without = MetricClassifier(normal=normal).fit(values[others], labels[others])
            cases = {
                "5% or 10% in liver": (classifier, mixed(tumour, LIVER, 0.05, 0.1)),
                "30% to 90% in liver": (classifier, mixed(tumour, LIVER, 0.3, 0.5, 0.7, 0.9)),
                "unseen, 50% in liver": (without, mixed(tumour, LIVER, 0.5)),
            }
            tables += [calls(*case, tumour).assign(kind=kind) for kind, case in cases.items()]
    return pd.concat(tables)


def _halves(runs: Runs, name: str) -> pd.DataFrame:
    """These cohorts hold intensities, which are linear."""
    values, labels = values_and_labels(runs.cohort(name))
    rng = np.random.default_rng(0)
    tables = []
    for training in splits(labels, 3):
        classes = [members for _, members in values[~training].groupby(labels)]
        halves = pd.concat((_mixed(*pair, 0.5, rng) for pair in combinations(classes, 2)), ignore_index=True)
        tables.append(calls(MetricClassifier().fit(values[training], labels[training]), halves))
    return pd.concat(tables).assign(kind=name)
