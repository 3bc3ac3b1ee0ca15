"""What an evaluation shows."""

import numpy as np
import pandas as pd

from oncometric.methods import BASELINES, METRIC_METHODS
from oncometric.schema.notices import Notice
from oncometric.schema.notices.evaluation import Guessing, Lead
from oncometric.stats.scores import resampled_macro_f1

UNLEARNED = "euclidean"


def verdicts(held_out: pd.DataFrame, n_classes: int) -> list[Notice]:
    """Weigh each learned metric against guessing, against no learning, and against the best other classifier."""
    draws = {
        str(method): resampled_macro_f1(runs["y"].values, runs["guess"].values, runs["patient"].values, n_classes)
        for method, runs in held_out.groupby("method", sort=False)
    }
    best_other = max(BASELINES.keys() & draws.keys(), key=lambda name: (draws[name][0], name), default="")
    chance = 1 / held_out["y"].nunique()
    found: list[Notice] = []
    for method in (name for name in METRIC_METHODS if name in draws and name != UNLEARNED):
        if np.quantile(draws[method], 0.025) <= chance:
            found.append(Guessing(method))
        for baseline in (name for name in (UNLEARNED, best_other) if name in draws):
            leads = draws[method] - draws[baseline]
            low, high = np.quantile(leads, [0.025, 0.975]).tolist()
            found.append(Lead(method, baseline, float(leads[0]), low, high))
    return found
