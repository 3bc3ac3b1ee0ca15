"""Several studies in training."""

import numpy as np
import pandas as pd
import pytest

from oncometric import InputError, MetricClassifier, evaluate
from oncometric.model.recipes import recipe_from
from oncometric.model.tuning import inner_splits
from oncometric.store.layout import about
from other_site import LATER, LATER_LABELS, measured_at, patients
from synthetic import cohort


def studies(*mixes):
    """The first study has logs of every gene. The others have sites of their own, and are unlogged."""
    parts = [patients(labels, seed=10 + place, prefix=f"{place}-") for place, labels in enumerate(mixes)]
    values = pd.concat([parts[0], *(np.exp2(measured_at(2 + place, part)) for place, part in enumerate(parts[1:]))])
    return cohort(values, "".join(mixes), lab=[f"lab{name[0]}" for name in values.index])


def test_the_sites_go_and_the_classes_stay_though_each_study_has_its_own_mix():
    fitted = MetricClassifier(study="lab").fit(studies("A" * 16 + "B" * 5, "B" * 12 + "C" * 4, "C" * 10 + "A" * 3))
    own_site = fitted.classify(patients(LATER_LABELS, seed=1))
    assert own_site.obs["predicted"].tolist() == LATER_LABELS
    assert any("scale of lab0" in text for text in about(own_site)["notes"])
    assert fitted.classify(LATER, site="other").obs["predicted"].tolist() == LATER_LABELS


def test_calibration_leaves_a_study_out_at_a_time():
    training = MetricClassifier(study="lab").fit(studies(*["ABC" * 4] * 3)).model_.training_set()
    splits = inner_splits(training, recipe_from({}))
    assert sorted(set(training.studies[held_out]).pop() for _, held_out in splits) == [0, 1, 2]
    assert all(set(training.studies[fitted]).isdisjoint(training.studies[held_out]) for fitted, held_out in splits)


def test_a_study_that_shares_no_class_is_refused():
    with pytest.raises(InputError, match="'lab1' has fewer than 6 samples of the classes"):
        MetricClassifier(study="lab").fit(studies("AB" * 8, "C" * 8))


def test_studies_are_never_guessed():
    named_study = studies("AB" * 8, "AB" * 6)
    named_study.obs["study"] = named_study.obs["lab"]
    with pytest.raises(InputError, match="--study"):
        MetricClassifier().fit(named_study)


def test_evaluate_gives_each_left_out_study_by_both_routes():
    joined = studies("ABC" * 7, "ABC" * 6, "ABC" * 2)
    found = evaluate(joined, study="lab", folds=2, repeats=1, baselines="none")
    assert found["metrics"]["accuracy"].item() > 0.9
    by_study = found["studies"].set_index("study")
    assert by_study["samples"].tolist() == [21, 18, 6]
    assert (by_study["other_site_accuracy"] > 0.9).all()
    assert (by_study["adapted_accuracy"][:2] > 0.9).all()
    assert np.isnan(by_study["adapted_accuracy"]["lab2"])
