"""How a model of the other studies does on each study in turn."""

import numpy as np
import pandas as pd

from oncometric.cohort import column
from oncometric.errors import InputError
from oncometric.model.calls import Calls
from oncometric.model.classifier import Classifier
from oncometric.model.model import Model
from oncometric.model.sites.adaptation import refit
from oncometric.model.sites.local import LocalSamples, Site, measured
from oncometric.model.sites.one_sample import MarkerClassifier
from oncometric.model.summary import NO_TABLE
from oncometric.model.training_set import UNKNOWN
from oncometric.options import ClassifyOptions
from oncometric.schema.recipe import Recipe
from oncometric.schema.sites import Route
from oncometric.schema.statuses import Status
from oncometric.stats.arrays import Floats, Ints
from oncometric.stats.folds import codes
from oncometric.steps.labelled import Labelled
from oncometric.steps.studies import without_sites


def study_table(samples: Labelled, recipe: Recipe) -> pd.DataFrame:
    """A row for each study, with its accuracy one sample at a time, and after adapting without labels.

    Samples of a class that only this study has are not counted. A route that cannot be taken is NaN.
    """
    if not recipe.study:
        return NO_TABLE
    names = column(samples.sheet, recipe.study)
    rows = [_left_out(samples, names, name, recipe) for name in sorted(set(names))]
    return pd.DataFrame(rows).assign(method=recipe.method)


def _left_out(samples: Labelled, names: np.ndarray, name: str, recipe: Recipe) -> dict[str, object]:
    training = samples.training
    others = np.flatnonzero(~np.isin(training.patients, training.patients[names == name]))
    tested = np.flatnonzero((names == name) & np.isin(training.y, training.y[others]))
    row: dict[str, object] = {"study": name, "samples": len(tested)}
    row |= {key: np.nan for route in (Route.OTHER_SITE, Route.ADAPTED) for key in _shares_of(route)}
    if len(np.unique(training.y[others])) < 2 or not len(tested):
        return row
    try:
        fitted = training.alone(others)
        model = _model(samples._replace(training=fitted, sheet=samples.sheet.iloc[fitted.rows]), recipe)
        X = training.X[tested]
        truth = model.classes.get_indexer(training.labels[tested])
        row |= _scored(Route.OTHER_SITE, [_alone(model, X)], truth)
        # Each half of the patients adapts the model that calls the other.
        patients = codes(training.patients[tested])
        halves = [np.flatnonzero(patients % 2 == half) for half in range(2)]
        calls = [
            _adapted(model, X[local], patients[local] // 2).call(X[later], ClassifyOptions())
            for local, later in (halves, halves[::-1])
        ]
        row |= _scored(Route.ADAPTED, calls, truth[np.concatenate(halves[::-1])])
    except InputError:
        pass  # Too few samples, genes or classes in common.
    return row


def _model(samples: Labelled, recipe: Recipe) -> Model:
    training, genes, sheet, _ = without_sites(samples, recipe)
    card = {"named_genes": True, "label_type": "str", "strand": "", "cohort_id": "", "lineage": (), "notices": ()}
    return Model.fit(training, recipe, input_genes=genes, sheet=sheet, **card)


def _alone(model: Model, X: Floats) -> Calls:
    classifier = MarkerClassifier.on(model, np.flatnonzero(measured(X)[model.preprocessing.kept]))
    return classifier.call(X, ClassifyOptions(site="other"), np.zeros(len(X), dtype=bool))[0]


def _adapted(model: Model, X: Floats, patients: Ints) -> Classifier:
    local = LocalSamples.read(model.preprocessing, X, "auto", np.full(len(X), UNKNOWN), patients)
    reference = model.training_set(local.columns)
    site = Site.estimate(model.markers_on(local.columns), reference.X, local)
    return refit(reference, local, site, model.options).classifier


def _shares_of(route: Route) -> tuple[str, str, str]:
    return f"{route}_accuracy", f"{route}_called", f"{route}_called_wrong"


def _scored(route: Route, calls: list[Calls], truth: Ints) -> dict[str, float]:
    right = np.concatenate([each.scores.evidence.argmax(axis=1) for each in calls]) == truth
    called = np.concatenate([each.verdicts["status"] for each in calls]) == Status.CALLED
    return dict(zip(_shares_of(route), (right.mean(), called.mean(), (called & ~right).mean()), strict=True))
