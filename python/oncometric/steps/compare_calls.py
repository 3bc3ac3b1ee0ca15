"""The `compare` step for two sets of calls: what changed, and whether for the better."""

from collections.abc import Iterable

import pandas as pd
from scipy.special import bdtr

from oncometric.errors import InputError, listing
from oncometric.model.summary import NO_TABLE
from oncometric.schema.comparison import CallComparison
from oncometric.schema.notices import Notice, announce
from oncometric.schema.notices.validation import ChangedCalls, PairedVerdict, TwoQueries, UnpairedSamples
from oncometric.schema.statuses import Status
from oncometric.steps.validate import fair_tests

SHOWN = ("call", "status", "predicted", "model")


def compare_calls(before: pd.DataFrame, after: pd.DataFrame, query_ids: Iterable[str] = ()) -> CallComparison:
    """Each is a `predictions.tsv`, indexed by sample. The id of a query is empty where its file does not record it."""
    shared = before.index.intersection(after.index, sort=False)
    if not len(shared):
        raise InputError(
            f"The two sets of calls share no sample: one has {listing(before.index, 3)}, and the other "
            f"{listing(after.index, 3)}. Classify the same query with both models."
        )
    notices: list[Notice] = [TwoQueries()] if len(set(query_ids) - {""}) > 1 else []
    if unpaired := len(before) + len(after) - 2 * len(shared):
        notices.append(UnpairedSamples(unpaired))
    before = before.loc[shared]
    after = after.loc[shared]
    labels = _labels(before, after)

    sides = {f"{name}_{side}": calls[name] for name in SHOWN for side, calls in (("before", before), ("after", after))}
    changes = pd.DataFrame({**sides, "label": labels})[before["call"] != after["call"]]
    notices.append(ChangedCalls(len(changes), len(shared)))
    paired = NO_TABLE
    known, not_scored = fair_tests(labels, before, after)
    notices += not_scored
    if known.any():
        paired = _paired(_outcomes(before[known], labels[known]), _outcomes(after[known], labels[known]))
        notices.append(_verdict(paired.set_index("outcome")))
    return CallComparison(changes.rename_axis("sample").reset_index(), paired, announce(notices))


def _labels(before: pd.DataFrame, after: pd.DataFrame) -> pd.Series:
    both = (before["label"] != "") & (after["label"] != "")
    if len(disputed := before.index[both & (before["label"] != after["label"])]):
        raise InputError(
            f"The two sets of calls give different labels to {listing(disputed)}. Classify both with one sheet."
        )
    return after["label"].where(after["label"] != "", before["label"])


def _outcomes(calls: pd.DataFrame, labels: pd.Series) -> pd.DataFrame:
    right = calls["predicted"] == labels
    called = calls["status"] == Status.CALLED
    return pd.DataFrame({"right": right, "called_right": called & right, "called_wrong": called & ~right})


def _paired(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """McNemar's exact test of each outcome, two-sided."""
    gained = (after & ~before).sum()
    lost = (before & ~after).sum()
    fewer = gained.where(gained < lost, lost)
    table = {
        "samples": len(before),
        "before": before.sum(),
        "after": after.sum(),
        "gained": gained,
        "lost": lost,
        "p_value": (2 * bdtr(fewer, gained + lost, 0.5)).clip(upper=1),
    }
    return pd.DataFrame(table).rename_axis("outcome").reset_index()


def _verdict(paired: pd.DataFrame) -> PairedVerdict:
    right = paired.loc["right"]
    wrong = paired.loc["called_wrong"]
    return PairedVerdict(
        int(right["gained"]), int(right["lost"]), right["p_value"], int(wrong["before"]), int(wrong["after"])
    )
