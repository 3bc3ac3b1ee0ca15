"""Time `MetricClassifier` in Python, beside scikit-learn's tuned and calibrated linear SVM, and beside singler.

Run as a script, it times whichever oncometric it imports on a folder of arrays, and writes seconds.json there.
"""

import json
import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import gmean
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_selection import SelectKBest, VarianceThreshold
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from timing import OURS, Row, Version, best_of, load, load_table

from oncometric import MetricClassifier, Preprocessor

SVM = "tuned, calibrated SVM"
FOLDS = 5


def svm() -> CalibratedClassifierCV:
    pipeline = make_pipeline(VarianceThreshold(), StandardScaler(), SelectKBest(), SVC(kernel="linear"))
    search = GridSearchCV(pipeline, {"selectkbest__k": [50, 200, 1000]}, cv=4)
    return CalibratedClassifierCV(search, cv=FOLDS, ensemble=False)


def seconds_by_cohort(folder: Path, make: Callable[[], Any], runs: int) -> dict[str, float]:
    def fit_and_predict(X: np.ndarray, y: np.ndarray) -> None:
        make().fit(X, y).predict_proba(X[::5])

    with warnings.catch_warnings(action="ignore"):
        return {path.stem: best_of(runs, fit_and_predict, **np.load(path)) for path in sorted(folder.glob("*.npz"))}


def classifier_rows(scratch: Path, cohorts: Path, before: Version) -> Iterator[Row]:
    for folder in cohorts.iterdir():
        X, y = load(folder)
        # The peer takes neither missing values nor a class with fewer samples than its folds.
        usable = np.bincount(y)[y] >= FOLDS
        np.savez(scratch / folder.name, X=X[usable].compress(~np.isnan(X).any(axis=0), axis=1), y=y[usable])
    times = pd.DataFrame({"svm": seconds_by_cohort(scratch, svm, 1)})
    for name, version in (("ours", OURS), ("before", before)):
        version.run(version.python, __file__, scratch)
        times[name] = pd.Series(json.loads((scratch / "seconds.json").read_text()))
    worst = (times["svm"] / times["ours"]).idxmin()
    for work, row, limit in [
        (f"geometric mean of {len(times)} cohorts", times.apply(gmean), 1 / 20),
        (f"worst cohort, `{worst}`", times.loc[worst], 1 / 5),
    ]:
        yield Row(f"Fit and predict, {work}", row["ours"], SVM, row["svm"], limit, f"({row['before']:.3g} s)")


def site_rows(data: Path) -> Iterator[Row]:
    """The first pair with a baseline in each family.

    We get the sample as it was read. singler gets it cut to the 5,000 most variable shared genes, and the training
    samples' logs on those. Our first call also matches the two files' gene ids, which later calls remember.
    """
    from singler import annotate_single

    from oncometric.machine import allowed_threads  # Which the earlier version lacks.

    pairs = pd.read_table(data / "site-pairs.tsv").query("baseline == 'yes'").drop_duplicates("family")
    times = []
    for pair in pairs.itertuples():
        training, labels = load_table(data / "families" / pair.family / pair.train)
        others, _ = load_table(data / "families" / pair.family / pair.test)
        sample = others.iloc[:1]
        classifier = MetricClassifier().fit(training, labels)
        first = best_of(1, classifier.classify, sample, site="other")
        ours = best_of(3, classifier.classify, sample, site="other")

        shared = training.columns.intersection(sample.dropna(axis=1).columns)
        preprocessing = Preprocessor().fit(training[shared]).preprocessing_
        logs = preprocessing.log_values(preprocessing.prepare(training[shared].to_numpy(float)).profiles)
        genes = list(shared[preprocessing.kept])
        given = (sample[genes].to_numpy(float).T, logs.T, list(labels), genes, genes)
        times.append((first, ours, best_of(3, annotate_single, *given, num_threads=allowed_threads())))
    first, ours, theirs = gmean(times)
    note = f"geometric mean of {len(times)} pairs; our first call takes {first:.3g} s"
    yield Row("One sample by `site='other'`, with the refit", ours, "singler", theirs, 1 / 2, note)


if __name__ == "__main__":
    logging.disable()
    arrays = Path(sys.argv[1])
    (arrays / "seconds.json").write_text(json.dumps(seconds_by_cohort(arrays, MetricClassifier, 2)))
