"""The `evaluate` step: held-out predictions of each method, on the same folds."""

import logging
from collections.abc import Iterator
from hashlib import sha256
from time import monotonic

import numpy as np
import pandas as pd
from anndata import AnnData

from oncometric.cohort import column
from oncometric.errors import InputError, listing
from oncometric.files import stamp
from oncometric.learners.base import learner_for
from oncometric.methods import METRIC_METHODS, TITLES
from oncometric.model.cross_validation import run_split
from oncometric.options import EvaluateOptions, NeighbourOptions, PreprocessOptions
from oncometric.stats.arrays import Ints
from oncometric.stats.folds import (
    NEVER_HELD_OUT,
    canonical_order,
    codes,
    independent_units,
    splits,
    stratified_folds,
    units_per_class,
)
from oncometric.steps.labelled import Labelled
from oncometric.steps.records import to_record
from oncometric.steps.summary import BY_BATCH, merge

log = logging.getLogger(__name__)

SECONDS_BETWEEN_NEWS = 10
UNCALIBRATED = {"probability": np.nan, "status": "", "covered": np.nan}
NOT_A_METRIC = {"k": np.nan, "nonzero_weights": np.nan, "converged": True}


def evaluate(
    data: AnnData, preprocess: PreprocessOptions, tuning: NeighbourOptions, options: EvaluateOptions
) -> AnnData:
    """Return a row in `obs` for each held-out prediction, and the tables in `uns["oncometric"]`."""
    cohort = Labelled.of(data)
    cohort.require_two_classes()
    cohort.require_one_scale(preprocess)
    methods = [name for name in TITLES if name in {*options.methods, *options.baselines}]
    if not methods:
        raise InputError("--methods names no method.")
    for name in METRIC_METHODS.keys() & methods:
        learner_for(name, len(cohort.X))  # Refuse a size before the others have spent their time.

    design = _Design(cohort, data, tuning, options)
    uns = stamp(
        "evaluation",
        name=options.name,
        cohort_id=design.identity,
        options=to_record(preprocess) | to_record(tuning) | design.options,
        notes=cohort.notes,
        design_warnings=design.warnings(),
        sizes=design.sizes(),
    )
    return merge([part for name in methods for part in design.run(name, preprocess, uns)])


class _Design:
    """The samples in their canonical order, and the splits that every method gets."""

    def __init__(self, cohort: Labelled, data: AnnData, tuning: NeighbourOptions, options: EvaluateOptions) -> None:
        self.cohort, self.tuning, self.asked = cohort, tuning, options
        self.order = canonical_order(cohort.X)
        self.X, self.sheet = cohort.X[self.order], cohort.sheet.iloc[self.order]
        self.y, self.classes = codes(self.sheet["label"]), pd.unique(self.sheet["label"].to_numpy())
        self.units = independent_units(self.X, None if cohort.patients is None else cohort.patients[self.order])
        self.identity = sha256(self.X.data).hexdigest()[:12] + sha256(self.y.data).hexdigest()[:4]
        if options.fold_column:
            given = pd.Series(column(data, options.fold_column), index=data.obs_names)[self.sheet.index]
            self.folds = {1: self._users_folds(given)}
        else:
            self.folds = {
                repeat: stratified_folds(self.y, self.units, options.folds, (tuning.seed, repeat))
                for repeat in range(1, options.repeats + 1)
            }
        if options.only_repeat > len(self.folds):
            raise InputError(f"--only-repeat is {options.only_repeat}, but there are {len(self.folds)} repeats.")
        n_folds = len(list(splits(self.folds[1], self.y)))
        if not n_folds:
            raise InputError(
                "No sample can be held out: a fold needs two classes left to learn from, and a class needs "
                "two patients to be tested. Check --label, --patient and --fold-column."
            )
        self.options = {"folds": n_folds, "repeats": len(self.folds), "fold_column": options.fold_column or ""}

    def _users_folds(self, given: pd.Series) -> Ints:
        folds = np.where(given.isin(["", "NA"]), NEVER_HELD_OUT, codes(given))
        split = pd.Series(folds).groupby(self.units).transform("nunique").to_numpy() > 1
        if split.any():
            raise InputError(
                f"Column '{self.asked.fold_column}' puts one patient's samples, or identical samples, "
                f"in different folds: {listing(sorted(given.index[split]))}. Give them one fold."
            )
        return folds

    def _schemes(self) -> Iterator[tuple[int, list[tuple[str, Ints, Ints]]]]:
        """Each repeat that this run covers, with the name, training and held-out samples of its folds."""
        for repeat, folds in self.folds.items():
            if self.asked.only_repeat in (0, repeat):
                yield repeat, [(str(n + 1), *split) for n, split in enumerate(splits(folds, self.y))]
        if "batch" in self.sheet and self.asked.only_repeat <= 1:
            batches, kept_apart = self.sheet["batch"].to_numpy(), []
            for training, held_out in splits(np.where(batches == "", NEVER_HELD_OUT, codes(batches)), self.y):
                # A patient who is in the held-out batch must not be learned from another.
                training = training[~np.isin(self.units[training], self.units[held_out])]
                if len(np.unique(self.y[training])) > 1:
                    kept_apart.append((batches[held_out[0]], training, held_out))
            yield BY_BATCH, kept_apart

    def run(self, method: str, preprocess: PreprocessOptions, uns: dict[str, dict]) -> Iterator[AnnData]:
        by_name, last_news = np.argsort(self.classes), -np.inf
        for repeat, folds in self._schemes():
            rows, fits, outcomes = [], [], []
            for number, (fold, training, held_out) in enumerate(folds, start=1):
                if monotonic() - last_news > SECONDS_BETWEEN_NEWS:
                    stage = f"repeat {repeat} of {len(self.folds)}" if repeat != BY_BATCH else "by batch"
                    log.info("Evaluating %s: %s, fold %s of %s", method, stage, number, len(folds))
                    last_news = monotonic()
                outcome = run_split(method, (self.X, self.y, self.units), (training, held_out), preprocess, self.tuning)
                where = {"method": method, "repeat": repeat, "fold": fold}
                who = {
                    "sample": self.sheet.index[held_out],
                    "row": self.order[held_out],
                    "unit": self.units[held_out],
                    "label": self.classes[self.y[held_out]],
                    "predicted": self.classes[outcome.predicted],
                }
                rows.append(pd.DataFrame(where | who | UNCALIBRATED | outcome.samples))
                fits.append(where | NOT_A_METRIC | outcome.fit)
                outcomes.append(outcome)
            if rows:
                yield AnnData(
                    np.concatenate([outcome.scores[:, by_name] for outcome in outcomes]),
                    obs=pd.concat(rows, ignore_index=True).rename(index=str),
                    var=pd.DataFrame(index=self.classes[by_name]),
                    obsm={"right_by_k": np.concatenate([outcome.right_by_k for outcome in outcomes])},
                    uns={key: stored | {"fits": pd.DataFrame(fits)} for key, stored in uns.items()},
                )

    def sizes(self) -> pd.DataFrame:
        table = {"label": self.classes, "n": np.bincount(self.y), "patients": units_per_class(self.y, self.units)}
        return pd.DataFrame(table).sort_values("label", ignore_index=True)

    def warnings(self) -> list[str]:
        found = self.cohort.design_warnings(self.units[np.argsort(self.order)])
        patients = units_per_class(self.y, self.units)
        if not self.asked.fold_column and self.options["folds"] != self.asked.folds:
            found.append(f"Folds were reduced from {self.asked.folds} to {self.options['folds']}: classes are small.")
        if self.tuning.k >= patients.max():
            found.append(f"k was reduced from {self.tuning.k} to the patients in each fold's largest class.")
        if (patients == 1).any():
            found.append(
                f"One patient is all there is of {listing(sorted(self.classes[patients == 1]))}, "
                "so recall is not measurable there."
            )
        return found
