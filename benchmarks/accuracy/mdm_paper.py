"""Table 1 of the MDM paper: 3-NN on standardised genes, in 5 folds."""

from functools import partial

import numpy as np
import pandas as pd
from runs import UNPROCESSED, Runs, markdown

from oncometric.learners.base import learner_for
from oncometric.model.neighbours import Reference
from oncometric.model.preprocessing import Preprocessing
from oncometric.model.recipes import recipe_from
from oncometric.stats.folds import codes, patient_codes, splits, stratified_folds

METHODS = ("euclidean", "mdm", "relief", "simba", "lmnn")
DLBCL = [(13.11, 661), (14.67, 294), (11.17, 661), (13.56, 661), (15.44, 560)]
PUBLISHED = {  # Error in percent, and non-zero weights.
    "mdm-breast": [(8.07, 1213), (11.42, 365), (9.68, 1213), (14.07, 1213), (9.78, 1137)],
    "mdm-dlbcl-a": DLBCL,
    "mdm-dlbcl-b": DLBCL,
    "mdm-leukemia": [(2.21, 985), (1.74, 473), (1.86, 985), (4.48, 985), (0.69, 823)],
    "mdm-lung": [(4.37, 1000), (5.49, 537), (4.22, 1000), (8.69, 1000), (4.78, 871)],
    "mdm-novartis": [(1.26, 500), (0.89, 238), (0.98, 500), (3.81, 500), (0.39, 424)],
}


def report(runs: Runs, repeats: int) -> str:
    errors = {}
    weights = {}
    for name, published in PUBLISHED.items():
        for method, (error, count) in zip(METHODS, published, strict=True):
            folds = runs.kept(f"mdm-paper/{name}.{method}.{repeats}", partial(_folds, runs, name, method, repeats))
            errors[name, method] = f"{folds['error'].mean():.1f} ± {folds['error'].std():.1f} ({error:.1f})"
            weights[name, method] = f"{folds['weights'].mean():.0f} ({count})"
    tables = (pd.Series(cells).unstack()[list(METHODS)].rename_axis("cohort") for cells in (errors, weights))
    return "### Table 1: error in percent\n\n{}\n\n### Table 1: non-zero weights\n\n{}".format(*map(markdown, tables))


def _folds(runs: Runs, name: str, method: str, repeats: int) -> pd.DataFrame:
    cohort = runs.cohort(name)
    X = cohort.X
    y = codes(cohort.obs["label"])
    learner = learner_for(method, cohort.n_obs)
    rows = []
    patients = patient_codes(X)
    for repeat in range(repeats):
        for training, held_out in splits(stratified_folds(y, patients, 5, repeat), y):
            preprocessing, profiles = Preprocessing.fit(
                X[training], recipe_from({"normalize": "zscore", **UNPROCESSED})
            )
            (learned,) = learner.path(profiles, y[training], repeat, learner.grid)
            reference = Reference.build(learned, profiles, y[training], patients[training])
            points = learned.metric.embed(preprocessing.prepare(X[held_out]).profiles)
            (predicted,) = reference.winners(reference.voting_distances(points), "majority", [3])
            rows.append((100 * np.mean(predicted != y[held_out]), np.count_nonzero(learned.metric.weights)))
    return pd.DataFrame(rows, columns=["error", "weights"])
