"""The rows of `predictions.tsv`."""

import json

import numpy as np
import pandas as pd

from oncometric.model.calls import Calls
from oncometric.model.hierarchy import NO_CLAIM
from oncometric.model.model import Model
from oncometric.model.sites.exported import ExportedModel
from oncometric.options import ClassifyOptions
from oncometric.schema.checks import CHECKS
from oncometric.schema.cohort import Cohort
from oncometric.schema.statuses import Status
from oncometric.stats.arrays import Mask

MOST_CHOICES = 5  # Of classes in one sentence.


def known_patients(model: Model | ExportedModel, query: Cohort) -> Mask:
    """The samples whose patient is in the training cohort, if the model keeps a column of patient ids.

    Whatever its name, that is a column in which no value is shared by two patients.
    """
    known = np.zeros(len(query), dtype=bool)
    if isinstance(model, Model):
        patients = pd.Series(model.space.reference.patients, index=model.sheet.index)
        for _, ids in model.sheet.drop(columns="label").items():
            if patients.groupby(ids.mask(ids == "")).nunique().max() == 1:
                known |= pd.Index(query.patients).isin(ids)
    return known


def call_table(model: Model | ExportedModel, ids: np.ndarray, calls: Calls, options: ClassifyOptions) -> pd.DataFrame:
    """Users' programs may read the columns by place, so new ones go last."""
    classes = model.classes.to_numpy()
    usable = calls.verdicts["status"] != Status.FAILED_QC
    ranking = np.argsort(-calls.scores.evidence, axis=1, kind="stable")
    ranked = classes[ranking]
    still_open = np.take_along_axis(calls.candidates, ranking, axis=1) & calls.trusted[:, None]
    candidates = [names[kept].tolist() for names, kept in zip(ranked, still_open, strict=True)]
    components = _components(classes, calls)
    reasons, next_steps = _in_words(calls, ranked, candidates, components)
    claims = model.classes.append(model.hierarchy.groups).to_numpy()
    columns = {
        "predicted": np.where(usable, ranked[:, 0], ""),
        "status": calls.verdicts["status"],
        "probability": np.where(calls.trusted, calls.measures["probability"], np.nan),
        "candidates": [json.dumps(names, ensure_ascii=False) for names in candidates],
        **calls.verdicts,
        "reason": reasons,
        "runner_up": np.where(usable, ranked[:, 1], ""),
        **{name: calls.measures[name] for name in ("gene_coverage", "shift", "off_axis", "likeness")},
        "self_match": np.append(model.sheet.index, "")[calls.originals],
        "converted": calls.scores.prepared.converted,
        "correction": options.correction,
        "call": np.where(calls.claims == NO_CLAIM, "", claims[calls.claims]),
        "components": [json.dumps(shares, ensure_ascii=False) if shares else "" for shares in components],
        "next_step": next_steps,
        "atypicality": calls.measures["atypicality"],
        "converted_from": calls.scores.prepared.converted_from,
    }
    return pd.DataFrame(columns, index=pd.Index(ids, dtype=object))


def _components(classes: np.ndarray, calls: Calls) -> list[dict[str, float]]:
    parts = calls.parts
    return [
        {main: share, other: round(1 - share, 2)} if is_mixture else {}
        for is_mixture, main, other, share in zip(
            calls.is_mixture, classes[parts.main], classes[parts.other], parts.share.round(2).tolist(), strict=True
        )
    ]


def _in_words(
    calls: Calls, ranked: np.ndarray, candidates: list[list[str]], components: list[dict[str, float]]
) -> tuple[list[str], list[str]]:
    """Each sample's reason and next step. Both are empty for a sample that is called."""
    reasons = [""] * len(ranked)
    next_steps = [""] * len(ranked)
    for row in np.flatnonzero(calls.verdicts["status"] != Status.CALLED):
        check = CHECKS[calls.verdicts["check"][row]]
        # Where no class is probable enough, the second is open too, even if it is no candidate.
        choices = ranked[row, : min(max(len(candidates[row]), 2), MOST_CHOICES)]
        names = {
            "best": ranked[row, 0],
            "choices": f"{', '.join(choices[:-1])} and {choices[-1]}",
            "parts": " and ".join(components[row]),
        }
        reasons[row] = check.reason.format_map(names)
        next_steps[row] = check.next_step.format_map(names)
    return reasons, next_steps
