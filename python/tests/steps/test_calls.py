"""What a call must say for each kind of query, and what it must not depend on."""

import json

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

from oncometric import InputError, MetricClassifier
from oncometric.methods import METRIC_METHODS
from oncometric.schema.notices.training import ConflictingCopies
from oncometric.store.layout import about
from synthetic import BASE, BASE_LABELS, GENES, LEVELS, QUERY, QUERY_LABELS, noise, samples

MAIN_METHODS = ["kitml-pooled", "kitml", "mdm"]


@pytest.fixture(scope="module")
def model():
    return MetricClassifier().fit(BASE, BASE_LABELS)


@pytest.fixture(scope="module", params=MAIN_METHODS)
def each_model(request):
    return MetricClassifier(request.param).fit(BASE, BASE_LABELS)


@pytest.mark.parametrize("method", METRIC_METHODS)
@pytest.mark.parametrize("vote", ["majority", "distance", "local-mean"])
def test_every_method_and_vote_finds_clear_classes(method, vote):
    fitted = MetricClassifier(method, vote=vote).fit(BASE, BASE_LABELS)
    assert fitted.predict(QUERY).tolist() == QUERY_LABELS
    assert fitted.converged_


def test_clear_samples_are_called(model):
    result = model.classify(QUERY)
    assert result.obs["status"].tolist() == ["called"] * 4
    assert [json.loads(text) for text in result.obs["candidates"]] == [[label] for label in QUERY_LABELS]
    assert about(result)["neighbours"]["close"].iloc[0]
    assert about(result)["warnings"] == []


def test_a_third_class_a_mixture_and_zeros_are_not_called(model):
    mixture = np.log2((2 ** QUERY.iloc[:2]).mean())
    queries = pd.DataFrame([samples("C").iloc[0], mixture, mixture * 0], index=["c", "mix", "zeros"])
    calls = model.classify(queries).obs
    assert calls["status"].tolist() == ["outside_reference", "mixed", "failed_qc"]
    assert (calls["value"] > calls["threshold"]).tolist() == [True, True, False]
    assert (calls["predicted"] != "").tolist() == [True, True, False]
    with pytest.warns(UserWarning, match="3 of 3 samples fail"):
        model.predict(queries)


@pytest.mark.parametrize("offset", [np.random.default_rng(2).normal(0, 3, 50), 5, 100])
def test_a_platform_shift_is_outside_the_reference(each_model, offset):
    result = each_model.classify(QUERY + offset)
    assert set(result.obs["status"]) == {"outside_reference"}
    assert ("not on the training scale" if np.mean(offset) == 100 else "shifted") in about(result)["warnings"][0]


def test_centring_undoes_a_shift_and_says_so(model):
    shifted = samples(BASE_LABELS, seed=3) + np.random.default_rng(2).normal(0, 3, 50)
    shifted.loc["empty"] = 0
    result = model.classify(shifted, correction="centre")
    assert result.obs["predicted"].tolist() == [*BASE_LABELS, ""]
    assert (result.obs["status"] == "called").sum() >= 10
    assert set(result.obs["correction"]) == {"centre"}
    assert any("depends on the others" in text for text in about(result)["warnings"])
    with pytest.raises(InputError, match="8 patients or more"):
        model.classify(shifted[:3], correction="centre")


def test_missing_genes_count_by_their_weight(model):
    ranked = model.model_.gene_table()["gene"].tolist()
    heavy, light = (
        model.classify(QUERY.assign(**dict.fromkeys(genes, np.nan))).obs for genes in (ranked[:5], ranked[-5:])
    )
    assert set(heavy["status"]) == {"failed_qc"}
    assert set(heavy["check"]) == {"gene_coverage"}
    assert light["predicted"].tolist() == QUERY_LABELS
    assert (light["gene_coverage"] > 0.99).all()


def test_the_genes_that_part_two_close_subtypes_cannot_go_missing_unnoticed():
    labels, subtype = np.repeat(["A", "A2", "B", "C"], 10), GENES[40:44]
    values = samples([label[0] for label in labels], effect=8)
    values.loc[labels == "A2", subtype] += 2
    calls = MetricClassifier().fit(values, labels).classify(samples("AAA", 1, effect=8).drop(columns=subtype)).obs
    assert set(calls["status"]) == {"ambiguous"}


def test_a_mixture_of_far_classes_is_not_outside_the_reference():
    queries = samples("AB", seed=1, effect=12)
    result = (
        MetricClassifier()
        .fit(samples(BASE_LABELS, effect=12), BASE_LABELS)
        .classify(pd.DataFrame([np.log2((2**queries).mean())]))
    )
    assert result.obs["status"].item() == "mixed"
    assert about(result)["warnings"] == []


def test_one_wild_training_sample_does_not_widen_the_reference():
    labels = list("AB" * 15)
    values = samples(labels)
    values.iloc[0] += np.random.default_rng(1).normal(0, 3, 50)
    calls = MetricClassifier().fit(values, labels).classify(samples("C" * 5, seed=2)).obs
    assert set(calls["status"]) == {"outside_reference"}


def test_a_cohort_on_two_scales_stops():
    with pytest.raises(InputError, match=r"mixes log and linear values.*'S1'"):
        MetricClassifier().fit(pd.concat([2 ** BASE[:1], BASE[1:]]), BASE_LABELS)


@pytest.mark.parametrize("level", [0, 2, 8])
def test_unlogged_values_are_converted_whatever_their_level(level):
    fitted, query = MetricClassifier().fit(BASE - LEVELS + level, BASE_LABELS), QUERY - LEVELS + level
    np.testing.assert_allclose(fitted.predict_proba(2**query), fitted.predict_proba(query))


def test_a_missing_cell_is_filled_from_the_training_data(model):
    gap, filled = QUERY.copy(), QUERY.copy()
    gap.iloc[0, 10], filled.iloc[0, 10] = np.nan, BASE.iloc[:, 10].mean()
    np.testing.assert_allclose(model.predict_proba(gap), model.predict_proba(filled))
    assert (model.classify(gap).obs["gene_coverage"] < 1).tolist() == [True, False, False, False]


def test_unlogged_values_are_converted_for_a_log_model(model):
    result = model.classify(2**QUERY)
    np.testing.assert_allclose(result.X, model.classify(QUERY).X, atol=1e-3)
    assert result.obs["converted"].all()


def test_plain_ratios_are_converted_for_a_model_of_log_ratios():
    fitted, ratios = MetricClassifier().fit(BASE - BASE.mean(), BASE_LABELS), QUERY - BASE.mean()
    np.testing.assert_allclose(fitted.predict_proba(2**ratios), fitted.predict_proba(ratios))


def test_unlogged_values_that_no_log_explains_stop(model):
    with pytest.raises(InputError, match="trained on log values"):
        model.classify(10**QUERY)


def test_log_values_are_never_logged_twice():
    linear = MetricClassifier().fit(2**BASE, BASE_LABELS)
    np.testing.assert_allclose(linear.predict_proba(QUERY), linear.predict_proba(2**QUERY), atol=1e-3)
    assert set(linear.classify(QUERY - QUERY.mean()).obs["check"]) == {"scale"}


def test_sequencing_depth_changes_nothing():
    counts, query = np.rint(2**BASE), np.rint(2**QUERY)
    fitted = MetricClassifier().fit(counts, BASE_LABELS)
    np.testing.assert_allclose(fitted.predict_proba(query * 10), fitted.predict_proba(query))


def test_a_query_does_not_depend_on_its_company(each_model):
    alone = each_model.classify(QUERY[:1])
    for company in ("A" * 10, "B" * 10):
        together = each_model.classify(pd.concat([QUERY[:1], samples(company, seed=5)]))
        pd.testing.assert_frame_equal(together.obs[:1], alone.obs)
        pd.testing.assert_frame_equal(about(together)["neighbours"][:5], about(alone)["neighbours"])


def test_blocks_of_queries_join_up(model, monkeypatch):
    whole = model.classify(QUERY)
    monkeypatch.setattr("oncometric.steps.answering.BLOCK", 3)
    in_blocks = model.classify(QUERY)
    pd.testing.assert_frame_equal(in_blocks.obs, whole.obs)
    pd.testing.assert_frame_equal(about(in_blocks)["explanations"], about(whole)["explanations"])


@pytest.mark.parametrize("method", MAIN_METHODS)
def test_names_and_order_change_nothing(method):
    midway = pd.DataFrame([BASE.mean()])
    rng = np.random.default_rng(0)
    rows, renamed = rng.permutation(12), np.where(np.array(BASE_LABELS) == "A", "Z", "B")
    plain = MetricClassifier(method).fit(BASE, BASE_LABELS)
    other = MetricClassifier(method).fit(BASE.iloc[rows][rng.permutation(GENES)], renamed[rows])
    np.testing.assert_array_equal(other.predict_proba(midway), plain.predict_proba(midway)[:, ::-1])
    assert (other.predict(midway) == "B") == (plain.predict(midway) == "B")
    assert plain.classify(midway).obs["status"].item() != "called"


@pytest.mark.parametrize("method", MAIN_METHODS)
def test_threads_change_no_call(method):
    values, labels, calls = noise(60, 400), np.arange(40) % 2, []
    values.iloc[::2, :10] += 1
    for threads in (1, 2):
        with threadpool_limits(threads):
            result = MetricClassifier(method).fit(values[:40], labels).classify(values[40:])
        calls.append(result.obs[["predicted", "status", "candidates"]])
    pd.testing.assert_frame_equal(*calls)


@pytest.mark.parametrize("method", MAIN_METHODS)
@pytest.mark.parametrize("factor", [1e-6, 1e6])
def test_extreme_units_and_a_constant_gene(method, factor):
    fitted = MetricClassifier(method).fit(BASE.assign(G49=7.0) * factor, BASE_LABELS)
    result = fitted.classify(QUERY.assign(G49=7.0) * factor)
    assert result.obs["predicted"].tolist() == QUERY_LABELS
    assert np.isfinite(about(result)["neighbours"]["distance"]).all()
    assert fitted.converged_


@pytest.mark.parametrize("method", MAIN_METHODS)
@pytest.mark.parametrize("label", ["A", "B"])
def test_identical_profiles_train_and_conflicts_are_named(method, label):
    values = pd.concat([BASE, BASE[:1].rename(index={"S1": "S13"})])
    fitted = MetricClassifier(method).fit(values, [*BASE_LABELS, label])
    assert np.isfinite(fitted.predict_proba(QUERY)).all()
    assert (ConflictingCopies(("S1", "S13"), ("A", "B")) in fitted.model_.notices) == (label == "B")


def test_a_training_sample_is_marked_as_its_own_neighbour(model):
    result = model.classify(BASE[:1].rename(index={"S1": "again"}))
    assert result.obs["self_match"].item() == "S1"
    assert about(result)["neighbours"][["neighbour", "distance"]].iloc[0].tolist() == ["S1", 0]


def test_similar_patients_are_distinct():
    patients = [f"P{n // 3}" for n in range(12)]
    result = MetricClassifier().fit(BASE, BASE_LABELS, patients=patients).classify(QUERY[:1])
    listed = BASE.index.get_indexer(about(result)["neighbours"]["neighbour"]) // 3
    assert sorted(listed) == [0, 1, 2, 3]


def test_contributions_add_up_to_the_distance_margin(each_model):
    """With six samples a class, each local mean is the class's mean."""
    explanations = about(each_model.classify(QUERY[:1]))["explanations"]
    a, b, query = each_model.model_.space.metric.transform(np.array([BASE[:6].mean(), BASE[6:].mean(), QUERY.iloc[0]]))
    margin = ((query - b) ** 2).sum() - ((query - a) ** 2).sum()
    assert explanations["contribution"].sum() == pytest.approx(margin)
    assert explanations["margin"].iloc[0] == pytest.approx(margin)
    assert explanations["gene"].iloc[0] in GENES[:6]


def test_noise_is_hardly_ever_called():
    values = noise(260, 1000)
    calls = MetricClassifier().fit(values[:60], np.arange(60) % 2).classify(values[60:]).obs
    assert (calls["status"] == "called").mean() < 0.05


def test_a_class_of_one_is_predicted_but_never_called():
    fitted = MetricClassifier().fit(pd.concat([BASE, samples("C", prefix="C")]), [*BASE_LABELS, "C"])
    calls = fitted.classify(samples("CA", seed=1)).obs
    assert calls["predicted"].tolist() == ["C", "A"]
    assert calls["status"].tolist() == ["ambiguous", "called"]
    assert calls[["check", "value", "threshold"]].iloc[0].tolist() == ["class_size", 1, 2]


def test_a_class_of_one_bland_sample_does_not_draw_in_most_others():
    values, labels = noise(141, 1000), np.arange(141) % 2
    values.iloc[::2, :100] += 0.7
    values.iloc[0], labels[0] = values[1:41].mean() + values.iloc[0] / 2, 2
    predicted = MetricClassifier().fit(values[:41], labels[:41]).predict(values[41:])
    assert np.mean(predicted == 2) < 0.05
