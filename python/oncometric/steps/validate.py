"""Scoring a frozen model's calls against the labels that the query brought."""

import numpy as np
import pandas as pd

from oncometric.model import score_tables
from oncometric.model.summary import NO_TABLE
from oncometric.schema.notices import Notice
from oncometric.schema.notices.validation import NotScored, UnknownLabels, Validated
from oncometric.schema.predictions import Validation
from oncometric.schema.statuses import Status
from oncometric.stats.scores import resampled_macro_f1

# Most probabilities are high, and that is where they are acted on.
PROBABILITY_EDGES = (0, 0.5, 0.7, 0.8, 0.9, 0.95, 1)


def validate(calls: pd.DataFrame, patients: np.ndarray, classes: pd.Index) -> tuple[Validation | None, list[Notice]]:
    """`calls` is `predictions.tsv`. Samples without a label play no part, and one without a prediction is wrong."""
    tests, notices = fair_tests(calls["label"], calls)
    if not tests.any():
        return None, notices
    labelled = calls.assign(patient=patients, repeat=1)[tests].rename_axis("sample").reset_index()
    known = labelled["label"].isin(classes)
    unknown = _unknown_labels(labelled[~known])
    if len(unknown):
        notices.append(
            UnknownLabels(tuple(unknown["label"]), int(unknown["samples"].sum()), int(unknown["called"].sum()))
        )
    if not known.any():
        return Validation(NO_TABLE, NO_TABLE, NO_TABLE, NO_TABLE, NO_TABLE, unknown), notices

    coded = score_tables.code(labelled[known], classes)
    called = coded["status"] == Status.CALLED
    notices.append(
        Validated(len(coded), int(coded["right"].sum()), int(called.sum()), int(coded["right"][called].sum()))
    )
    validation = Validation(
        summary=_summary(coded, len(classes)),
        classes=score_tables.by_class(coded, score_tables.class_sizes(coded, classes)),
        confusion=score_tables.confusion(coded, classes),
        calibration=_calibration(coded),
        disagreements=_disagreements(coded),
        unknown_labels=unknown,
    )
    return validation, notices


def fair_tests(labels: pd.Series, *sets_of_calls: pd.DataFrame) -> tuple[pd.Series, list[Notice]]:
    """Which samples have a label and are new to every model. A model that has learned a patient's label recalls it."""
    learned = pd.Series(False, index=labels.index)
    for calls in sets_of_calls:
        learned |= (calls["self_match"] != "") | (calls["check"] == "same_patient")
    left_out = int((learned & (labels != "")).sum())
    return ~learned & (labels != ""), [NotScored(left_out)] if left_out else []


def _summary(coded: pd.DataFrame, n_classes: int) -> pd.DataFrame:
    no_class = n_classes
    guess = np.where(coded["guess"] < 0, no_class, coded["guess"])
    f1 = resampled_macro_f1(coded["y"].to_numpy(), guess, coded["patient"].to_numpy(dtype=str), n_classes + 1)
    row = {
        "samples": len(coded),
        **score_tables.share_with_interval("accuracy", coded["right"], coded["patient"]),
        "macro_f1": f1[0],
        "macro_f1_low": np.quantile(f1, 0.025),
        "macro_f1_high": np.quantile(f1, 0.975),
        **score_tables.call_shares(coded),
        "calibration_error": score_tables.calibration_error(coded),
        "patients": coded["patient"].nunique(),
        "model": coded["model"].iloc[0],
    }
    return pd.DataFrame([row])


def _calibration(coded: pd.DataFrame) -> pd.DataFrame:
    bins = coded.groupby(pd.cut(coded["probability"], PROBABILITY_EDGES), observed=True)
    rows = [
        (edges.left, edges.right, len(members), members["probability"].mean(), members["right"].mean())
        for edges, members in bins
    ]
    return pd.DataFrame(rows, columns=["low", "high", "samples", "probability", "accuracy"]) if rows else NO_TABLE


def _disagreements(coded: pd.DataFrame) -> pd.DataFrame:
    """Wrong diagnoses first, since they do the harm."""
    wrong = coded.assign(called=coded["status"] == Status.CALLED)[~coded["right"]]
    ranked = wrong.sort_values(["called", "probability"], ascending=False, kind="stable")
    return ranked[["sample", "label", "predicted", "status", "probability"]].reset_index(drop=True)


def _unknown_labels(calls: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for label, members in calls.groupby("label"):
        diagnoses = members.loc[members["status"] == Status.CALLED, "predicted"]
        rows.append((label, len(members), len(diagnoses), diagnoses.mode().iloc[0] if len(diagnoses) else ""))
    return pd.DataFrame(rows, columns=["label", "samples", "called", "mostly_called"]) if rows else NO_TABLE
