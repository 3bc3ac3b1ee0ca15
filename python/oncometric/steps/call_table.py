"""The rows of `predictions.tsv`."""

import json

import numpy as np
import pandas as pd

from oncometric.model.classifier import Calls
from oncometric.model.model import Model
from oncometric.options import ClassifyOptions
from oncometric.schema.statuses import Status


def call_table(
    model: Model, ids: np.ndarray, calls: Calls, neighbours: pd.DataFrame, options: ClassifyOptions
) -> pd.DataFrame:
    """Users' programs may read the columns by place, so new ones go last."""
    classes = model.classes.to_numpy()
    status = calls.verdicts["status"]
    usable = status != Status.FAILED_QC
    ranking = np.argsort(-calls.scores.evidence, axis=1, kind="stable")
    predicted = np.where(usable, classes[ranking[:, 0]], "")
    candidates = [
        json.dumps(classes[order[kept[order]]].tolist(), ensure_ascii=False)
        for order, kept in zip(ranking, calls.candidates & usable[:, None], strict=True)
    ]
    matches = neighbours[neighbours["self_match"]].drop_duplicates("sample").set_index("sample")["neighbour"]
    columns = {
        "predicted": predicted,
        "status": status,
        "probability": np.where(usable, calls.measures["probability"], np.nan),
        "candidates": candidates,
        **calls.verdicts,
        "runner_up": np.where(usable, classes[ranking[:, 1]], ""),
        **{name: calls.measures[name] for name in ("gene_coverage", "shift", "off_axis", "likeness")},
        "self_match": matches.reindex(ids, fill_value="").to_numpy(),
        "converted": calls.scores.prepared.converted,
        "correction": options.correction,
        "call": np.where(status == Status.CALLED, predicted, ""),
        "components": "",
    }
    return pd.DataFrame(columns, index=pd.Index(ids, dtype=object))
