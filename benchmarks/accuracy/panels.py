"""Panels beside scikit-learn's recursive elimination, and how evenly similar patients are spread."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from time import process_time

import numpy as np
import pandas as pd
from runs import Runs, markdown
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from oncometric.estimators.inputs import as_cohort
from oncometric.learners.selection import select_genes
from oncometric.model.explanation import similar_patients
from oncometric.model.neighbours import LOCAL_MEAN_SIZE, nearest, nearest_of_each, vote_of
from oncometric.model.preprocessing import Preprocessing
from oncometric.model.recipes import for_log_values, recipe_from
from oncometric.model.space import Space
from oncometric.model.training_set import TrainingSet
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Floats, Ints
from oncometric.stats.folds import splits, stratified_folds
from oncometric.stats.scores import macro_f1
from oncometric.steps.labelled import labelled

COHORTS = (
    "yeoh-v2 su mdm-lung mdm-leukemia tcga-pancan tcga-breast tcga-colorectal golub-v2 pomeroy tomlins-v1 garber "
    "mdm-dlbcl-a mdm-breast bladder-dyrskjot breast-er gordon bredel alizadeh"
)
SIZES = (50, 20)
KEPT_EACH_ROUND = 0.7
SHOWN = 5
RECIPE = recipe_from({})
VOTE = vote_of("local-mean", LOCAL_MEAN_SIZE)


def panels(runs: Runs, repeats: int) -> str:
    scores = pd.concat(
        runs.kept(f"panels/{name}.{repeats}", partial(_panel_scores, runs, name, repeats)).assign(cohort=name)
        for name in COHORTS.split()
    )
    f1 = scores.pivot_table("f1", index="cohort", columns="panel", sort=False)
    f1.loc["mean"] = f1.mean()
    seconds = scores.groupby("cohort")[["our seconds", "their seconds"]].first().sum()
    return markdown(f1) + "\n\nChoosing took {:.2f} s of processor time, and elimination {:.2f} s.".format(*seconds)


def hubs(runs: Runs) -> str:
    table = pd.concat(runs.kept(f"hubs/{name}", partial(_hubs, runs, name)) for name in runs.catalogue.index)
    table = table.set_index("cohort")
    table.loc["mean"] = table.mean()
    return markdown(table)


def eliminate(X: Floats, y: Ints) -> dict[int, Ints]:
    """Logistic regression on z-scores, dropping 30% of the remaining genes at a time."""
    scores = scale(X)
    kept = np.arange(X.shape[1])
    chosen = {}
    for size in SIZES:
        while len(kept) > size:
            weights = LogisticRegression(max_iter=1000).fit(scores[:, kept], y).coef_
            kept = kept[np.argsort(-np.sum(weights**2, axis=0))[: max(size, int(KEPT_EACH_ROUND * len(kept)))]]
        chosen[size] = kept
    return chosen


def _folds(cohort: TrainingSet, n_folds: int, seed: int) -> Iterator[tuple[TrainingSet, Ints]]:
    for fitted, held_out in splits(stratified_folds(cohort.y, cohort.patients, n_folds, seed), cohort.y):
        yield cohort.take(fitted), held_out


def _predict(training: TrainingSet, queries: Floats, recipe: Recipe, units: str = "auto") -> Ints:
    return Space.fit(training, recipe, 0.0, VOTE).score(queries, units).evidence.argmax(axis=1)


def _panel_scores(runs: Runs, name: str, repeats: int) -> pd.DataFrame:
    """Our panels are those of `train --panel`, with their reference genes. The peer's keep the whole library's size."""
    cohort = _training_set(runs, name)
    seconds = {"our seconds": 0.0, "their seconds": 0.0}
    rows = []
    for repeat in range(repeats):
        truth = []
        guesses = defaultdict(list)
        for training, held_out in _folds(cohort, 5, repeat):
            queries = cohort.X[held_out]
            preprocessing, profiles = Preprocessing.fit(training.X, RECIPE)
            prepared = preprocessing.prepare(queries).profiles
            start = process_time()
            select_genes(profiles, training.y, max(SIZES))
            middle = process_time()
            theirs = eliminate(profiles, training.y)
            seconds["our seconds"] += middle - start
            seconds["their seconds"] += process_time() - middle

            truth.append(cohort.y[held_out])
            guesses["all genes"].append(_predict(training, queries, RECIPE))
            for size, genes in theirs.items():
                guesses[f"{size} genes"].append(_predict(training, queries, replace(RECIPE, panel=size)))
                cut = replace(training, X=profiles[:, genes])
                guesses[f"{size} by elimination"].append(
                    _predict(cut, prepared[:, genes], for_log_values(RECIPE), "log")
                )
        for panel, guessed in guesses.items():
            rows.append((panel, macro_f1(np.concatenate(truth), np.concatenate(guessed), len(cohort.classes))))
    return pd.DataFrame(rows, columns=["panel", "f1"]).assign(**seconds)


def _hubs(runs: Runs, name: str) -> pd.DataFrame:
    cohort = _training_set(runs, name)
    truth = []
    found = defaultdict(list)
    for training, held_out in _folds(cohort, 10, 0):
        space = Space.fit(training, RECIPE, 0.0, VOTE)
        scores = space.score(cohort.X[held_out])
        truth.append(cohort.y[held_out])
        found["by angle"].append(training.rows[similar_patients(space, scores, SHOWN)[0]])
        found["by distance"].append(training.rows[nearest(nearest_of_each(scores.distances, training.patients), SHOWN)])
    row: dict[str, object] = {"cohort": name}
    for rule, parts in found.items():
        similar = np.concatenate(parts)
        row[f"commonest, {rule}"] = np.bincount(cohort.patients[similar].ravel()).max() / len(similar)
        row[f"same class, {rule}"] = np.mean(cohort.y[similar] == np.concatenate(truth)[:, None])
    return pd.DataFrame([row])


def _training_set(runs: Runs, name: str) -> TrainingSet:
    return labelled(as_cohort(runs.cohort(name)), RECIPE).training
