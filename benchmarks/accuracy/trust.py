"""How far the default's probabilities and statuses hold, on held-out samples of every cohort."""

import pandas as pd
from runs import Runs, markdown

from oncometric.methods import DEFAULT_METHOD
from oncometric.schema.statuses import Status
from oncometric.stats.scores import calibration_error


def report(runs: Runs, repeats: int) -> str:
    runs.metrics(runs.catalogue.index, {DEFAULT_METHOD: repeats})
    cohorts = {
        name: pd.concat(
            pd.read_table(runs.outdir / f"runs/held-out/{name}.{repeat}.tsv") for repeat in range(1, repeats + 1)
        )
        for name in runs.catalogue.index
    }
    rows = {name: _usual(calls) for name, calls in ({"all, pooled": pd.concat(cohorts.values())} | cohorts).items()}
    return markdown(pd.DataFrame(rows).T.rename_axis("cohort"))


def _usual(calls: pd.DataFrame) -> dict[str, float]:
    right = calls["label"] == calls["predicted"]
    shown = calls["probability"].notna()
    statuses = (Status.CALLED, Status.MIXED, Status.OUTSIDE_REFERENCE)
    return {
        "calibration error": calibration_error(calls.loc[shown, "probability"].to_numpy(), right[shown].to_numpy()),
        "coverage": calls["covered"].mean(),
        **{status.value: (calls["status"] == status).mean() for status in statuses},
        "right, of called": right[calls["status"] == Status.CALLED].mean(),
    }
