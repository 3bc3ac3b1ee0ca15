"""The `merge` step: one evaluation from parts that ran apart."""

from collections.abc import Sequence

import pandas as pd

from oncometric.errors import InputError
from oncometric.model.summary import joined, summarise
from oncometric.schema.evaluation import Evaluation
from oncometric.schema.notices import announce
from oncometric.schema.notices.evaluation import Guessing, Lead, UnconvergedFits


def merge(parts: Sequence[Evaluation]) -> Evaluation:
    """Join the parts, in whatever order they come, and sum them up anew."""
    first = parts[0]
    if any(_design(part) != _design(first) for part in parts):
        raise InputError("These evaluations differ in cohort or options. To weigh cohorts, use 'compare'.")
    trials = joined([part.trials for part in parts])
    _require_each_repeat_once(trials.fits)
    merged = summarise(
        trials,
        name=first.name,
        cohort_id=first.cohort_id,
        options=first.options,
        folds=first.folds,
        fold_column=first.fold_column,
        sizes=first.sizes,
        notices=[notice for notice in first.notices if not isinstance(notice, UnconvergedFits | Guessing | Lead)],
    )
    announce(merged.notices)
    return merged


def _design(part: Evaluation) -> tuple[object, ...]:
    return part.cohort_id, part.options, part.folds, part.fold_column, part.sizes["patients"].tolist()


def _require_each_repeat_once(fits: pd.DataFrame) -> None:
    if fits.duplicated(["method", "repeat", "fold"]).any():
        raise InputError("The same repeat of a method is given twice. Give each part once.")
    if fits.groupby("method")["repeat"].agg(frozenset).nunique() > 1:
        raise InputError("The methods did not all run the same repeats. Give the missing parts too.")
