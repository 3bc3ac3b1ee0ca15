"""What an evaluation shows, in plain words."""

import numpy as np
import pandas as pd

from oncometric.methods import METRIC_METHODS, RIVALS, TITLES
from oncometric.stats.scores import resampled_macro_f1

BASELINE = "euclidean"


def verdicts(held_out: pd.DataFrame, n_classes: int) -> list[str]:
    """Weigh each learned metric against guessing, against no learning, and against the best rival."""
    draws = {
        str(method): resampled_macro_f1(runs["y"].values, runs["guess"].values, runs["unit"].values, n_classes)
        for method, runs in held_out.groupby("method", sort=False)
    }
    best_rival = max(RIVALS.keys() & draws.keys(), key=lambda name: (draws[name][0], name), default=None)
    chance, found = 1 / held_out["y"].nunique(), []
    for method in (name for name in METRIC_METHODS if name in draws and name != BASELINE):
        title = TITLES[method]
        if np.quantile(draws[method], 0.025) <= chance:
            found.append(f"{title} did no better than guessing on this cohort.")
        if BASELINE in draws:
            sign, figures = _gap(draws[method], draws[BASELINE])
            outcome = {1: "helped", 0: "did not clearly help", -1: "did not help"}[sign]
            found.append(f"Learning a metric {outcome}: {title} against Euclidean distance, {figures}.")
        if best_rival:
            sign, figures = _gap(draws[method], draws[best_rival])
            outcome = {1: "beat", 0: "was level with", -1: "lost to"}[sign]
            found.append(f"{title} {outcome} the best other classifier tried ({TITLES[best_rival]}), {figures}.")
    return found


def _gap(ours: np.ndarray, theirs: np.ndarray) -> tuple[int, str]:
    low, high = np.quantile(ours - theirs, [0.025, 0.975])
    sign = 1 if low > 0 else -1 if high < 0 else 0
    return sign, f"{ours[0] - theirs[0]:+.3f} in mean F1 (95% interval {low:+.3f} to {high:+.3f})"
