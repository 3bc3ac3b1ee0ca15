"""The splits that every method of an evaluation gets."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from oncometric.cohort import column
from oncometric.errors import InputError, listing
from oncometric.options import EvaluateOptions
from oncometric.schema.evaluation import BY_BATCH
from oncometric.schema.notices import Notice
from oncometric.schema.notices.evaluation import FewerFolds, SmallerKInFolds, Unmeasurable
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Ints
from oncometric.stats.folds import NEVER_HELD_OUT, codes, patients_per_class, splits, stratified_folds
from oncometric.steps.labelled import Labelled


class Split(NamedTuple):
    """Rows of the training set. `name` is the fold's number, or the batch's name."""

    repeat: int
    name: str
    fitted: Ints
    held_out: Ints


class OuterFolds:
    """Each sample's fold in each repeat, from the seed or from the user's column."""

    def __init__(self, samples: Labelled, recipe: Recipe, options: EvaluateOptions) -> None:
        self.training = training = samples.training
        self.sheet = samples.sheet
        self.recipe = recipe
        self.options = options
        if options.fold_column:
            self.by_repeat = {1: self._users_folds(options.fold_column)}
        else:
            self.by_repeat = {
                repeat: stratified_folds(training.y, training.patients, options.folds, (recipe.seed, repeat))
                for repeat in range(1, options.repeats + 1)
            }
        if options.only_repeat > len(self.by_repeat):
            raise InputError(f"--only-repeat is {options.only_repeat}, but there are {len(self.by_repeat)} repeats.")
        self.n_folds = len(list(splits(self.by_repeat[1], training.y)))
        if not self.n_folds:
            raise InputError(
                "No sample can be held out: a fold needs two classes left to learn from, and a class needs "
                "two patients to be tested. Check --label, --patient and --fold-column."
            )

    def splits(self) -> list[Split]:
        """Those that this run covers. The batches go with the first repeat."""
        only = self.options.only_repeat
        folded = [
            Split(repeat, str(number), *rows)
            for repeat, folds in self.by_repeat.items()
            if only in (0, repeat)
            for number, rows in enumerate(splits(folds, self.training.y), start=1)
        ]
        return folded + (self._by_batch() if only <= 1 else [])

    def sizes(self) -> pd.DataFrame:
        training = self.training
        patients = patients_per_class(training.y, training.patients)
        table = pd.DataFrame({"label": training.classes, "n": np.bincount(training.y), "patients": patients})
        return table.sort_values("label", ignore_index=True)

    def notices(self) -> list[Notice]:
        patients = patients_per_class(self.training.y, self.training.patients)
        found: list[Notice] = []
        if not self.options.fold_column and self.n_folds != self.options.folds:
            found.append(FewerFolds(self.options.folds, self.n_folds))
        if self.recipe.k >= patients.max():
            found.append(SmallerKInFolds(self.recipe.k))
        if (patients == 1).any():
            found.append(Unmeasurable(tuple(sorted(self.training.classes[patients == 1]))))
        return found

    def _users_folds(self, name: str) -> Ints:
        given = column(self.sheet, name)
        folds = np.where(np.isin(given, ["", "NA"]), NEVER_HELD_OUT, codes(given))
        parted = pd.Series(folds).groupby(self.training.patients).transform("nunique").to_numpy() > 1
        if parted.any():
            raise InputError(
                f"Column '{name}' puts one patient's samples, or identical samples, "
                f"in different folds: {listing(sorted(self.sheet.index[parted]))}. Give them one fold."
            )
        return folds

    def _by_batch(self) -> list[Split]:
        training = self.training
        kept_apart = []
        for others, held_out in splits(training.batches, training.y):
            # A patient who is in the held-out batch must not be learned from another.
            fitted = others[~np.isin(training.patients[others], training.patients[held_out])]
            if len(np.unique(training.y[fitted])) > 1:
                kept_apart.append(Split(BY_BATCH, self.sheet["batch"].iloc[held_out[0]], fitted, held_out))
        return kept_apart
