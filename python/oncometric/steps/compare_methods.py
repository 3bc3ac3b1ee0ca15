"""The `compare` step for evaluations: methods against each other across cohorts."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon

from oncometric.errors import InputError
from oncometric.schema.comparison import MethodComparison
from oncometric.schema.evaluation import Evaluation

MEASURES = ("macro_f1", "macro_f", "accuracy", "auc")


def compare_methods(evaluations: Sequence[Evaluation]) -> MethodComparison:
    cohorts = _cohort_table(evaluations)
    return MethodComparison(cohorts, _comparison(cohorts))


def _cohort_table(evaluations: Sequence[Evaluation]) -> pd.DataFrame:
    """Every cohort's metrics. Cohorts that share a name are told apart by their content."""
    if len({each.cohort_id for each in evaluations}) < len(evaluations) or len(evaluations) < 2:
        raise InputError("Give one evaluation for each of two or more different cohorts. Join parts with 'merge'.")
    names = [each.name for each in evaluations]
    tables = {
        each.name if names.count(each.name) == 1 else f"{each.name}-{each.cohort_id}": each.metrics
        for each in sorted(evaluations, key=lambda each: (each.name, each.cohort_id))
    }
    return pd.concat(tables, names=["cohort"]).reset_index(level="cohort").reset_index(drop=True)


def _comparison(cohorts: pd.DataFrame) -> pd.DataFrame:
    """For each ordered pair of methods, Wilcoxon's signed-rank test that the first scores higher."""
    rows = []
    for measure in MEASURES:
        wide = cohorts.pivot(index="cohort", columns="method", values=measure)
        for method, other in permutations(cohorts["method"].unique(), 2):
            leads = (wide[method] - wide[other]).dropna().round(12)
            p = wilcoxon(leads, alternative="greater").pvalue if leads.any() else np.nan
            rows.append((measure, method, other, len(leads), leads.mean(), sum(leads > 0), sum(leads < 0), p))
    columns = ["measure", "method", "other", "cohorts", "mean_lead", "wins", "losses", "p_value"]
    return pd.DataFrame(rows, columns=columns)
