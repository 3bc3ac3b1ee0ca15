"""How far the default's probabilities and statuses hold: as usual, on unknown classes, and across platforms."""

import pandas as pd
from runs import Runs, markdown
from sklearn.metrics import f1_score

from oncometric import MetricClassifier
from oncometric.methods import DEFAULT_METHOD
from oncometric.stats.scores import calibration_error

WITH_A_CLASS_LEFT_OUT = ("su", "tcga-pancan")
PLATFORMS = (("mdm-dlbcl-a", "mdm-dlbcl-b"), ("bladder-dyrskjot", "bladder-stransky"))
CORRECTIONS = {
    "none": ({}, {}),
    "--normalize rank": ({"normalize": "rank"}, {}),
    "--correction centre": ({}, {"correction": "centre"}),
}


def report(runs: Runs, repeats: int) -> str:
    runs.metrics(runs.catalogue.index, {DEFAULT_METHOD: repeats})
    held_out = pd.concat(
        pd.read_table(runs.outdir / f"runs/held-out/{name}.{repeat}.tsv").assign(cohort=name)
        for name in runs.catalogue.index
        for repeat in range(1, repeats + 1)
    )
    usual = {"all, pooled": held_out} | {name: held_out[held_out["cohort"] == name] for name in WITH_A_CLASS_LEFT_OUT}
    sections = {
        "Held-out samples": {name: _usual(table) for name, table in usual.items()},
        "Each class left out of training": {name: _unknown(runs.cohort(name)) for name in WITH_A_CLASS_LEFT_OUT},
        "Another platform": {
            f"{first} to {second}, {name}": _across(runs.cohort(first), runs.cohort(second), *options)
            for first, second in PLATFORMS
            for name, options in CORRECTIONS.items()
        },
    }
    return "\n\n".join(
        f"### {title}\n\n{markdown(pd.DataFrame(rows).T.rename_axis('cohort'))}" for title, rows in sections.items()
    )


def _statuses(calls: pd.DataFrame) -> dict[str, float]:
    return {status: (calls["status"] == status).mean() for status in ("called", "outside_reference")}


def _usual(calls: pd.DataFrame) -> dict[str, float]:
    right = calls["label"] == calls["predicted"]
    return {
        "calibration error": calibration_error(calls["probability"].to_numpy(), right.to_numpy()),
        "coverage": calls["covered"].mean(),
        **_statuses(calls),
        "right, of called": right[calls["status"] == "called"].mean(),
    }


def _unknown(cohort) -> dict[str, float]:
    classes = (cohort.obs["label"] == label for label in cohort.obs["label"].unique())
    return _statuses(pd.concat(MetricClassifier().fit(cohort[~rows]).classify(cohort[rows]).obs for rows in classes))


def _across(training, query, fitting: dict, calling: dict) -> dict[str, float]:
    calls, truth = (MetricClassifier(**fitting).fit(training).classify(query, **calling).obs, query.obs["label"])
    return {
        "macro F1": f1_score(truth, calls["predicted"], labels=truth.unique(), average="macro", zero_division=0),
        **_statuses(calls),
        "failed_qc": (calls["status"] == "failed_qc").mean(),
        "called and wrong": ((calls["status"] == "called") & (calls["predicted"] != truth)).mean(),
    }
