"""The three tables of `severity`."""

from itertools import combinations

import numpy as np
import pandas as pd

from oncometric.model.severity import CONTROL_GAP_INFLATION, SeverityScale, judge
from oncometric.schema.statuses import Status
from oncometric.stats.arrays import Mask
from oncometric.stats.group_means import GroupMean, difference, holm

NEITHER = "It resembles neither control, nor anything between them"
NO_GAP = "The held-out controls do not separate"


def sample_table(
    scale: SeverityScale, measures: pd.DataFrame, labels: np.ndarray, is_control: Mask
) -> tuple[pd.DataFrame, pd.Series]:
    """Also each sample's position between the controls, which is NaN unless it is on the scale."""
    verdicts = judge(measures, scale.limits)
    off_axis = (verdicts["status"] == Status.OUTSIDE_REFERENCE) & (verdicts["check"] == "off_axis")
    verdicts.loc[off_axis, "reason"] = NEITHER
    # The controls define the scale, so an unusual one stays on it.
    verdicts.loc[off_axis & is_control, ["status", "reason"]] = Status.CALLED.value, ""
    on_scale = verdicts["status"] == Status.CALLED
    if not scale.separates:
        verdicts.loc[on_scale, ["status", "reason"]] = Status.AMBIGUOUS.value, NO_GAP
    position = measures["position"].where(on_scale)
    columns = {
        "group": labels,
        "score": measures["score"].where(verdicts["status"] != Status.FAILED_QC),
        "anchored": scale.anchor(position),
        **verdicts,
        "gene_coverage": measures["gene_coverage"],
    }
    return pd.DataFrame(columns), position


def group_table(scale: SeverityScale, members: pd.DataFrame) -> pd.DataFrame:
    """`members` has the labelled rows of the sample table, with their `position`, `patient` and `control`."""
    rows = []
    for name, group in members.groupby("group"):
        placed = group.dropna(subset="position")
        outside = int((group["status"] == Status.OUTSIDE_REFERENCE).sum())
        bounds = [np.nan] * 3
        status = (Status.OUTSIDE_REFERENCE if outside else Status.FAILED_QC).value
        if len(placed) > outside:
            mean = GroupMean.of(placed["position"].to_numpy(), placed["patient"].to_numpy())
            bounds = list(scale.interval(mean, is_control=group["control"].all()))
            status = placed["status"].iloc[0]
        scores = group["score"].dropna()
        rows.append(
            (name, len(scores), scores.mean(), scores.std(), *bounds, status, group["patient"].nunique(), outside)
        )
    columns = ["group", "n", "score", "sd", "anchored", "low", "high", "status", "patients", "outside"]
    table = pd.DataFrame(rows, columns=columns).sort_values("score", ignore_index=True)
    return table.round({"anchored": 12})  # The negative control reads 0, not -2e-17.


def test_table(members: pd.DataFrame, groups: pd.DataFrame) -> pd.DataFrame:
    """Each pair of groups that has anchored scores."""
    placed = dict(iter(members.dropna(subset="position").groupby("group")))
    rows = []
    for names in combinations(groups.loc[groups["status"] == Status.CALLED, "group"], 2):
        first, second = ((placed[name]["anchored"].to_numpy(), placed[name]["patient"].to_numpy()) for name in names)
        both_controls = all(placed[name]["control"].all() for name in names)
        rows.append((*names, *difference(first, second, CONTROL_GAP_INFLATION if both_controls else 1)))
    table = pd.DataFrame(rows, columns=["group", "other", "difference", "p_value"])
    return table.assign(p_adjusted=holm(table["p_value"].to_numpy(dtype=float)))
