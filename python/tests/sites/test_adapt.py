"""A model for a site, from that site's own samples."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncometric import InputError, MetricClassifier, load_model, read_cohort
from oncometric.model.sites.class_mix import estimate_mix
from oncometric.model.training_set import UNKNOWN
from oncometric.schema.notices import sites as said
from oncometric.store.layout import about
from other_site import (
    GENES,
    LATER,
    LATER_LABELS,
    LEVELS,
    LOCAL,
    LOCAL_LABELS,
    TRAINING,
    TRAINING_LABELS,
    measured_at,
    notice_of,
    patients,
)
from synthetic import cohort, run, table, write

SOME_LABELS = LOCAL_LABELS[:5] + [""] * (len(LOCAL_LABELS) - 5)


@pytest.fixture(scope="module")
def adapted(model):
    return model.adapt(LOCAL)


def assert_calls_later_patients(classifier, later=LATER):
    calls = classifier.classify(later).obs
    assert calls["predicted"].tolist() == LATER_LABELS
    assert (calls["status"] == "called").mean() > 0.6
    assert set(calls["route"]) == {"adapted"}


@pytest.mark.parametrize("labels", [None, SOME_LABELS, LOCAL_LABELS])
def test_later_patients_are_called_with_labels_for_none_some_or_all(model, labels):
    before = model.model_.model_id
    adapted = model.adapt(LOCAL, labels)
    assert_calls_later_patients(adapted)
    assert adapted.model_.lineage == (before,)
    assert len(adapted.model_.sheet) == len(TRAINING) + sum(map(bool, labels or []))


@pytest.mark.parametrize("normalize", ["zscore", "rank"])
def test_any_normalization_adapts(normalize):
    assert_calls_later_patients(MetricClassifier(normalize=normalize).fit(TRAINING, TRAINING_LABELS).adapt(LOCAL))


@pytest.mark.parametrize("units", [lambda logs: np.rint(np.exp2(logs + 3)), lambda logs: (logs - LOCAL.mean()) / 3])
def test_a_site_of_counts_or_of_log_ratios_adapts(model, units):
    assert_calls_later_patients(model.adapt(units(LOCAL)), units(LATER))


@settings(max_examples=12)
@given(st.lists(st.integers(0, 10), min_size=3, max_size=3).filter(lambda counts: sum(counts) >= 8), st.integers(0, 99))
def test_the_mix_of_classes_is_estimated_whatever_it_is(model, counts, site):
    labels = np.repeat(model.model_.classes, counts)
    values = measured_at(site, patients(labels, seed=site + 1))
    markers = model.model_.markers_on(np.flatnonzero(np.isin(GENES, values.columns)))
    mix = estimate_mix(markers, values.to_numpy(), np.full(len(labels), UNKNOWN), np.eye(3))
    np.testing.assert_allclose(mix.shares, np.array(counts) / sum(counts), atol=0.1)


def test_a_batch_of_one_class_is_not_taken_for_the_usual_mix(model):
    adapted = model.adapt(measured_at(1, patients("B" * 14, seed=2)))
    assert adapted.classify(LATER).obs["predicted"].tolist() == LATER_LABELS
    shares = {name: (low, share, high) for name, share, low, high in notice_of(adapted, said.EstimatedMix).shares}
    assert 0.5 < shares["B"][0] < shares["B"][1] <= shares["B"][2] == 1


def test_centring_an_enriched_query_calls_nothing_wrongly_and_ignores_its_labels(model):
    labels = list("B" * 12 + "AC")
    query = measured_at(1, patients(labels, seed=4))
    calls = model.classify(query, labels[::-1], correction="centre").obs
    assert calls["predicted"].tolist() == labels
    assert set(calls["route"]) == {"centred"}


def test_the_model_is_frozen_and_follows_from_the_values_alone(model, adapted):
    assert model.adapt(LOCAL.iloc[::-1, ::-1]).model_.model_id == adapted.model_.model_id
    pd.testing.assert_frame_equal(adapted.classify(LATER).obs[:1], adapted.classify(LATER[:1]).obs, rtol=1e-4)


def test_the_checks_hold_at_the_site(adapted):
    unknown = patients("D", seed=6, prefix="D")
    mixture = np.log2(np.exp2(patients("AB", seed=7)).mean()).to_frame("mixture").T
    calls = adapted.classify(measured_at(1, pd.concat([unknown, mixture]))).obs
    assert calls["status"].tolist() == ["outside_reference", "mixed"]


def test_the_training_sites_samples_need_the_original_model(adapted):
    result = adapted.classify(patients("ABC", seed=8))
    assert set(result.obs["status"]) == {"outside_reference"}
    assert any("need the original model" in text for text in about(result)["warnings"])


@pytest.mark.parametrize(
    ("local", "problem"),
    [
        (LOCAL[:7], "8 patients or more, and there are 7"),
        (pd.concat([LOCAL[:4]] * 3, ignore_index=True).rename(index=str), "there are 4"),
        (measured_at(1, patients("D" * 16, seed=3) - 2 * (np.arange(len(LEVELS)) < 60)), "not look like the model's"),
        (15 - LOCAL, "lower means more"),
        (pd.concat([LOCAL[:9], np.exp2(LOCAL[9:])]), "mix log and linear"),
    ],
)
def test_unfit_local_samples_are_refused(model, local, problem):
    with pytest.raises(InputError, match=problem):
        model.adapt(local)


def test_flat_samples_and_unknown_labels_are_left_out_and_counted(model):
    local = pd.concat([LOCAL, measured_at(1, patients("DD", seed=3)), LOCAL[:1].rename(index="flat{}".format) * 0])
    adapted = model.adapt(local, [*LOCAL_LABELS, "D", "D", "A"])
    assert notice_of(adapted, said.LeftOutOfAdapting) == said.LeftOutOfAdapting(1, 2, ("D",))
    assert notice_of(adapted, said.LocalAccuracy) == said.LocalAccuracy(18, 18)


def test_a_model_of_pseudonyms_takes_in_no_real_id():
    private = MetricClassifier(pseudonymize=True).fit(cohort(TRAINING, TRAINING_LABELS))
    adapted = private.set_params(pseudonymize=False).adapt(LOCAL, LOCAL_LABELS)
    assert not adapted.model_.sheet.index.isin(LOCAL.index).any()
    assert adapted.model_.sheet.index.is_unique


def test_the_commands_give_what_python_does(model, tmp_path):
    model.save(tmp_path / "model.h5ad")
    local = write(tmp_path, LOCAL, SOME_LABELS, name="local")
    printed = run("adapt", tmp_path / "model.h5ad", *local, "--output", tmp_path / "local.h5ad")
    run("classify", tmp_path / "local.h5ad", *write(tmp_path, LATER, name="later"), "--outdir", tmp_path)
    run("report", tmp_path / "local.h5ad", tmp_path / "predictions.h5ad", "--output", tmp_path / "report.html")
    assert printed.count("estimated to be") == 1
    assert_calls_later_patients(load_model(tmp_path / "local.h5ad"))
    expected = model.adapt(LOCAL, SOME_LABELS).classify(LATER).obs["probability"]
    np.testing.assert_allclose(table(tmp_path / "predictions.tsv")["probability"], expected, rtol=1e-4)


def test_logs_are_not_logged_again_at_a_site_of_linear_values():
    """Such a sample is flat, and the site's offsets would give it the look of a patient."""
    adapted = MetricClassifier().fit(TRAINING, TRAINING_LABELS).adapt(np.exp2(LOCAL))
    preprocessing = adapted.model_.preprocessing
    # Any reading fits where genes vary widely between patients, as in real tumours.
    lax = replace(preprocessing, conversion=replace(preprocessing.conversion, far=100))
    logs = LATER.reindex(columns=GENES).to_numpy()
    prepared = lax.prepare(logs)
    assert set(prepared.converted_from) == {"log2 values"}
    np.testing.assert_allclose(prepared.profiles, lax.prepare(np.exp2(logs)).profiles, atol=1e-6)


def test_the_training_sites_logs_get_no_wrong_call_at_a_site_of_intensities(reference_data):
    home, site = (
        read_cohort(folder / "expression.tsv.gz", folder / "samples.tsv")
        for folder in (reference_data / "families/breast-er" / study for study in ("VDX", "West"))
    )
    calls = MetricClassifier().fit(home[:100].copy()).adapt(site).classify(home[100:].copy()).obs
    assert ((calls["call"] != "") & (calls["call"].astype(str) != calls["label"].astype(str))).sum() <= 1


def test_linear_values_at_a_site_of_logs_are_not_blamed_on_the_training_cohort():
    adapted = MetricClassifier().fit(np.exp2(TRAINING), TRAINING_LABELS).adapt(LOCAL - LOCAL.mean())
    result = adapted.classify(np.exp2(patients("ABC", seed=8)))
    assert set(result.obs["status"]) == {"outside_reference"}
    assert any("need the original model" in text for text in about(result)["warnings"])


@pytest.mark.parametrize("form", [pd.Series.copy, pd.Series.to_frame, pd.Series.to_dict])
def test_labels_that_name_their_samples_are_joined_by_name(form):
    codes = {"A": 0, "B": 1, "C": 2}
    labels = pd.Series(TRAINING_LABELS, TRAINING.index).map(codes)
    classifier = MetricClassifier().fit(TRAINING, form(labels[:2:-1]))
    assert classifier.predict(patients("ABC", seed=8)).tolist() == [0, 1, 2]

    local = pd.Series(LOCAL_LABELS, LOCAL.index).map(codes)
    stored = classifier.adapt(LOCAL, form(local[5::-1])).model_.sheet["label"]
    assert stored[len(TRAINING) - 3 :].to_dict() == local[:6].astype(str).to_dict()
    assert classifier.classify(LOCAL[:2], form(local[2:0:-1])).obs["label"].tolist() == ["", "1"]


def test_the_words_for_no_label_are_no_class_in_python_either():
    labels = [None, "NA", "[Not Available]", *TRAINING_LABELS[3:]]
    assert MetricClassifier().fit(TRAINING, labels).classes_.tolist() == ["A", "B", "C"]


@pytest.mark.parametrize("pseudonymize", [False, True])
def test_local_samples_keep_the_models_columns_and_those_asked_for(pseudonymize, tmp_path):
    training = cohort(TRAINING, TRAINING_LABELS, age="60", sex="F")
    classifier = MetricClassifier(keep=["age", "sex"], pseudonymize=pseudonymize).fit(training)
    assert_calls_later_patients(classifier.adapt(LOCAL))

    classifier.save(tmp_path / "model.h5ad")
    local = write(tmp_path, LOCAL, LOCAL_LABELS, age="50", stage="II", note="private")
    run("adapt", tmp_path / "model.h5ad", *local, "--keep", "stage", "--output", tmp_path / "local.h5ad")
    sheet = load_model(tmp_path / "local.h5ad").model_.sheet.drop(columns="label")
    assert sheet.iloc[0].to_dict() == {"age": "60", "sex": "F", "stage": ""}
    assert sheet.iloc[-1].to_dict() == {"age": "50", "sex": "", "stage": "II"}


def test_the_sites_scale_can_be_declared(model, tmp_path):
    """Logs this high pass for Ct values, which run the other way."""
    model.save(tmp_path / "model.h5ad")
    local = [tmp_path / "model.h5ad", *write(tmp_path, LOCAL + 14), "--output", tmp_path / "local.h5ad"]
    run("adapt", *local, fails=True)
    run("adapt", *local, "--scale", "log")
    assert_calls_later_patients(load_model(tmp_path / "local.h5ad"), LATER + 14)
    assert_calls_later_patients(model.adapt(LOCAL + 14, scale="log"), LATER + 14)
