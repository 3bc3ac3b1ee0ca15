"""A query that lacks many of the model's genes."""

import numpy as np
import pandas as pd
import pytest

from oncometric import MetricClassifier, load_model
from oncometric.model.sites import thinning
from oncometric.store.layout import about
from other_site import GENES, LATER_LABELS, TRAINING, TRAINING_LABELS, patients
from synthetic import noise, run, table, write

QUERY = patients(LATER_LABELS, seed=1, prefix="Q")
A_THIRD = QUERY[GENES[::3]]


def test_the_model_is_refitted_and_says_what_that_cost(model):
    result = model.classify(A_THIRD)
    assert result.obs["predicted"].tolist() == LATER_LABELS
    assert (result.obs["status"] == "called").mean() > 0.7
    assert set(result.obs["route"]) == {"shared_genes"}
    assert "80 of the model's 240 genes" in about(result)["warnings"][0]
    assert "Held-out accuracy is 100%, against 100%" in about(result)["warnings"][0]
    assert set(about(result)["explanations"]["gene"]) <= {*A_THIRD.columns, "(all other genes)"}


def test_a_sample_does_not_depend_on_its_companions(model):
    blanked = A_THIRD.copy()
    blanked.iloc[0, 30:35] = np.nan
    pd.testing.assert_frame_equal(model.classify(blanked).obs[:1], model.classify(blanked[:1]).obs, rtol=1e-4)


@pytest.mark.parametrize("site", ["same", "other"])
def test_each_file_is_answered_on_its_own_genes(model, tmp_path, site):
    model.save(tmp_path / "model.h5ad")
    queries = [QUERY[:4], A_THIRD[4:8], QUERY[GENES[::2]][8:12], QUERY[GENES[:-5]][12:]]
    files = [write(tmp_path, query, name=f"query{place}")[0] for place, query in enumerate(queries)]
    run("import", *files[:2], "--output", tmp_path / "two.h5ad")

    def calls(*given):
        run("classify", tmp_path / "model.h5ad", *given, "--site", site, "--outdir", tmp_path / "calls")
        return table(tmp_path / "calls/predictions.tsv")

    apart = pd.concat(map(calls, files), ignore_index=True)
    assert apart["model"].nunique() == (3 if site == "same" else 1)
    for together in (calls(*files), calls(tmp_path / "two.h5ad", *files[2:])):
        pd.testing.assert_frame_equal(together, apart, rtol=1e-4, check_dtype=False)


def test_a_card_names_the_refit_of_its_own_file(model, tmp_path):
    model.save(tmp_path / "model.h5ad")
    files = write(tmp_path, QUERY[:4], name="all") + write(tmp_path, A_THIRD[4:], name="third")
    classify = ["classify", tmp_path / "model.h5ad", *files, "--outdir", tmp_path / "calls"]
    assert "one at a time" in run(*classify, "--save-model", tmp_path / "few.h5ad", fails=True)
    run(*classify)
    run("report", tmp_path / "calls", tmp_path / "model.h5ad", "--output", tmp_path / "report.html")
    for call in table(tmp_path / "calls/predictions.tsv").iloc[[0, -1]].itertuples():
        (card,) = tmp_path.glob(f"*/{call.sample}.html")
        assert call.model in card.read_text()
        assert ("Classified by the model refitted" in card.read_text()) == (call.route == "shared_genes")


def test_a_few_absent_genes_are_filled_in(model):
    assert set(model.classify(QUERY[GENES[:-5]]).obs["model"]) == {model.model_.model_id}


def test_genes_without_signal_fail(model):
    result = model.classify(QUERY[GENES[100:]])
    assert set(result.obs["status"]) == {"failed_qc"}
    assert "hardly tell the classes apart" in about(result)["warnings"][0]


def test_the_refit_is_saved_under_its_own_id(model, tmp_path):
    model.save(tmp_path / "model.h5ad")
    query = write(tmp_path, A_THIRD, name="query")
    run("classify", tmp_path / "model.h5ad", *query, "--outdir", tmp_path / "a", "--save-model", tmp_path / "few.h5ad")
    run("classify", tmp_path / "few.h5ad", *query, "--outdir", tmp_path / "b")
    saved = load_model(tmp_path / "few.h5ad").model_
    first, second = (table(tmp_path / name / "predictions.tsv") for name in "ab")
    pd.testing.assert_frame_equal(first, second)
    assert set(first["model"]) == {saved.model_id}
    assert saved.lineage == (model.model_.model_id,)


def test_a_large_model_is_refitted_on_some_of_each_class(monkeypatch):
    monkeypatch.setattr(thinning, "ENOUGH_SAMPLES", 24)
    monkeypatch.setattr(thinning, "FEWEST_OF_A_CLASS", 5)
    result = MetricClassifier().fit(TRAINING, TRAINING_LABELS).classify(A_THIRD)
    assert "24 of its 42 samples" in about(result)["warnings"][0]
    neighbours = about(result)["neighbours"]
    assert neighbours["label"].tolist() == [TRAINING_LABELS[int(name[1:])] for name in neighbours["neighbour"]]
    assert result.obs["predicted"].tolist() == LATER_LABELS


def test_two_long_lists_with_a_small_overlap_are_not_taken_for_other_ids():
    def with_others(values, prefix):
        noise = np.random.default_rng(0).normal(8, 0.5, (len(values), 700))
        return values.iloc[:, :60].join(pd.DataFrame(noise, values.index).add_prefix(prefix))

    classifier = MetricClassifier().fit(with_others(TRAINING, "OURS"), TRAINING_LABELS)
    calls = classifier.classify(with_others(patients("ABC", seed=5), "THEIRS")).obs
    assert calls["predicted"].tolist() == list("ABC")


def test_a_panel_of_noise_does_not_beat_guessing_by_being_refitted():
    values = noise(100, genes=2000) + np.random.default_rng(0).uniform(5, 12, 2000)
    labels = list("AB" * 20)
    panel = MetricClassifier(panel=30).fit(values[:40], labels)
    calls = panel.classify(values[40:][panel.model_.kept_genes[::2]], min_probability=0.5).obs
    assert set(calls["call"]) == {""}
    # The training samples show the chosen genes' agreement, as another site's might by chance.
    adapted = panel.adapt(values[:40] + noise(40, genes=2000, seed=1))
    assert set(adapted.classify(values[40:]).obs["call"]) == {""}


def test_a_panels_refit_says_that_its_accuracy_flatters():
    panel = MetricClassifier(panel=30).fit(TRAINING, TRAINING_LABELS)
    assert any("flatters" in text for text in about(panel.classify(A_THIRD))["warnings"])
