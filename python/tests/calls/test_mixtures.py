"""Two classes in one sample, with and without a class that is known to be normal tissue."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncometric import InputError, MetricClassifier, evaluate
from oncometric.model.mixtures import PURE_LEVEL, mix
from synthetic import cohort

GENES = [f"G{n:03}" for n in range(300)]
LEVELS = np.random.default_rng(0).uniform(3, 11, len(GENES))
MARKERS = {"colon": slice(0, 30), "breast": slice(30, 60), "liver": slice(60, 90), "unseen": slice(90, 120)}
LABELS = np.repeat(["colon", "breast", "liver"], 24)


def tissue(labels, seed):
    values = LEVELS + np.random.default_rng(seed).normal(0, 0.5, (len(labels), len(GENES)))
    for row, label in enumerate(labels):
        values[row, MARKERS[label]] += 5
    return pd.DataFrame(values, columns=GENES).rename(index="S{}".format)


def mixtures(first, second, share, n=10):
    return np.log2(share * 2 ** tissue([first] * n, seed=1) + (1 - share) * 2 ** tissue([second] * n, seed=2))


def components(calls):
    return pd.DataFrame(map(json.loads, calls["components"]))


@pytest.fixture(scope="module")
def plain():
    return MetricClassifier().fit(tissue(LABELS, seed=0), LABELS)


@pytest.fixture(scope="module")
def with_normal():
    return MetricClassifier(normal=["liver"]).fit(tissue(LABELS, seed=0), LABELS)


@settings(derandomize=True, max_examples=50)
@given(st.floats(-20, 20), st.floats(-20, 20), st.floats(0.01, 0.99), st.floats(-2000, 2000))
def test_rna_adds_up_on_the_linear_scale_at_any_level(first, second, share, level):
    expected = np.log2(share * 2**first + (1 - share) * 2**second)
    assert mix(np.array(first + level), np.array(second + level), share) == pytest.approx(expected + level, abs=1e-9)


@pytest.mark.parametrize("share", [0.1, 0.3, 0.5, 0.9])
def test_a_mixture_is_mixed_with_its_shares(plain, share):
    calls = plain.classify(mixtures("colon", "liver", share)).obs
    assert set(calls["status"]) == {"mixed"}
    assert set(calls["call"]) == {""}
    assert components(calls)["colon"].to_numpy() == pytest.approx(share, abs=0.07)
    assert components(calls)[["colon", "liver"]].sum(axis=1).to_numpy() == pytest.approx(1)


@pytest.mark.parametrize(
    "options", [{"method": "euclidean"}, {"normalize": "zscore"}, {"normalize": "rank"}, {"panel": 20}], ids=str
)
def test_mixtures_are_found_under_any_recipe(options):
    fitted = MetricClassifier(**options).fit(tissue(LABELS, seed=0), LABELS)
    assert (fitted.classify(mixtures("colon", "breast", 0.5)).obs["status"] == "mixed").mean() >= 0.8
    assert (fitted.classify(tissue(LABELS, seed=3)).obs["status"] == "mixed").mean() <= 1 - PURE_LEVEL


@pytest.mark.parametrize("share", [0.3, 0.6, 0.9])
def test_a_tumour_in_normal_tissue_is_called_with_its_share(with_normal, share):
    calls = with_normal.classify(mixtures("colon", "liver", share)).obs
    assert set(calls["call"]) == set(calls["predicted"]) == {"colon"}
    assert components(calls)["colon"].to_numpy() == pytest.approx(share, abs=0.07)


def test_a_trace_of_tumour_is_neither_cancer_nor_normal(with_normal):
    calls = with_normal.classify(mixtures("colon", "liver", 0.08)).obs
    assert set(calls["status"]) == {"mixed"}
    assert set(calls["check"]) == {"tumour_share"}


def test_two_tumours_stay_mixed(with_normal):
    assert set(with_normal.classify(mixtures("colon", "breast", 0.5)).obs["status"]) == {"mixed"}


def test_an_unseen_tumour_in_normal_tissue_is_outside_the_reference(with_normal):
    calls = with_normal.classify(mixtures("unseen", "liver", 0.5)).obs
    assert set(calls["status"]) == {"outside_reference"}
    assert set(calls["components"]) == {""}


def test_pure_normal_tissue_is_called_normal(with_normal):
    calls = with_normal.classify(tissue(["liver"] * 50, seed=4)).obs["call"]
    assert set(calls) <= {"liver", ""}
    assert (calls == "liver").mean() >= 0.85


def test_a_mixture_does_not_depend_on_its_company(with_normal):
    query = pd.concat([mixtures("colon", "liver", 0.4, n=1), tissue(LABELS, seed=5)], ignore_index=True)
    alone = with_normal.classify(query[:1]).obs
    pd.testing.assert_frame_equal(with_normal.classify(query).obs[:1], alone, rtol=1e-3)


@pytest.mark.parametrize(
    ("normal", "message"), [(["lung"], "'lung', which no sample is labelled"), (set(LABELS), "names every class")]
)
def test_normal_must_name_some_of_the_classes(normal, message):
    with pytest.raises(InputError, match=message):
        MetricClassifier(normal=sorted(normal)).fit(tissue(LABELS, seed=0), LABELS)


def test_normal_tissue_is_searched_for_tumour_even_with_few_samples_of_it():
    labels = LABELS[:51]
    fitted = MetricClassifier(normal=["liver"]).fit(tissue(labels, seed=0), labels)
    assert (fitted.classify(tissue(["liver"] * 10, seed=4)).obs["call"] == "liver").mean() >= 0.8
    assert set(fitted.classify(mixtures("colon", "liver", 0.3)).obs["call"]) == {"colon"}


def test_evaluate_may_leave_out_the_only_tumour():
    labelled = cohort(tissue(LABELS, seed=0), LABELS)
    result = evaluate(labelled, normal=["liver", "breast"], repeats=1, folds=2, baselines="none")
    assert result["unseen"]["called"].tolist() == [0, 0, 0]
