"""The same samples give the same calls in whatever units they come, or a message that names the units."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncometric import InputError, MetricClassifier, Preprocessor, evaluate
from oncometric.schema.notices.preprocessing import MostlyMissing
from synthetic import BASE, BASE_LABELS, QUERY, QUERY_LABELS, cohort, run, samples, write

LABELS = list("AB" * 15)
# Shallow, so that a pseudocount added twice would show.
COUNTS = np.rint(2 ** (samples(LABELS, effect=2) - 4))
NEW_COUNTS = np.rint(2 ** (samples(QUERY_LABELS, seed=1, effect=2, prefix="Q") - 4))


def per(total, values):
    return values.div(values.sum(axis=1), axis=0) * total


LOGGED = {
    "log2(CPM + 1)": lambda counts: np.log2(per(1e6, counts) + 1),
    "log2(counts + 1)": lambda counts: np.log2(counts + 1),
    "scanpy, per 10,000": lambda counts: np.log1p(per(1e4, counts)),
    "scanpy, per median library": lambda counts: np.log1p(per(1234, counts)),
    "log10(CPM + 1)": lambda counts: np.log10(per(1e6, counts) + 1),
}


@pytest.mark.parametrize("form", LOGGED)
def test_logs_of_counts_give_the_profiles_of_the_counts(form):
    fitted = Preprocessor().fit(COUNTS)
    np.testing.assert_allclose(fitted.transform(LOGGED[form](NEW_COUNTS)), fitted.transform(NEW_COUNTS), atol=1e-9)


@given(st.floats(0.001, 1000))
def test_a_model_of_tpm_scales_counts_to_a_million(depth):
    fitted = Preprocessor().fit(per(1e6, COUNTS))
    counts = per(1e6, NEW_COUNTS) * depth
    np.testing.assert_allclose(fitted.transform(counts), fitted.transform(per(1e6, NEW_COUNTS)), atol=0.08)


def test_the_warning_names_the_units_and_no_batch(tmp_path):
    run("train", *write(tmp_path, per(1e6, COUNTS), LABELS), "--output", tmp_path / "m.h5ad")
    query = write(tmp_path, NEW_COUNTS * 3000, name="query")
    said = run("classify", tmp_path / "m.h5ad", *query, "--outdir", tmp_path)
    assert "came as counts" in said
    assert "batch" not in said


def test_ct_values_stop_until_they_are_declared():
    with pytest.raises(InputError, match="--scale ct"):
        MetricClassifier().fit(36 - BASE, BASE_LABELS)
    fitted = MetricClassifier(scale="ct").fit(36 - BASE, BASE_LABELS)
    assert fitted.predict(36 - QUERY).tolist() == QUERY_LABELS
    as_logs = Preprocessor().fit(BASE).transform(QUERY)
    np.testing.assert_allclose(Preprocessor(scale="ct").fit(36 - BASE).transform(36 - QUERY), as_logs, atol=1e-9)
    assert fitted.model_.gene_table().set_index("gene").loc["G00", "highest_in"] == "A"


def test_ct_values_are_not_logged_for_a_model_of_logs():
    calls = MetricClassifier().fit(BASE / 10 + 4, BASE_LABELS).classify(42 - QUERY).obs
    assert set(calls["status"]) == {"outside_reference"}
    assert not calls["converted"].any()


def test_one_blank_does_not_cost_a_marker():
    values = samples(LABELS)
    for row in range(6):
        values.iloc[row, row] = np.nan
    tables = evaluate(cohort(values, LABELS), folds=3, repeats=1, baselines="none")
    assert tables["metrics"]["accuracy"].item() == 1


def test_dropped_genes_are_named():
    values = BASE.assign(G07=pd.Series({"S1": 1.0, "S2": 2.0}))
    assert MostlyMissing(1, ("G07",)) in MetricClassifier().fit(values, BASE_LABELS).model_.notices


@pytest.mark.parametrize("form", LOGGED)
def test_logs_are_never_taken_for_counts_however_near_the_centre_that_lies(form):
    labels = list("AB" * 15)
    counts = np.rint(2 ** (samples(labels, effect=5) - 4))
    panel = MetricClassifier(genes=counts.columns[:8]).fit(counts, labels)
    logs = LOGGED[form](np.rint(2 ** (samples(QUERY_LABELS, seed=1, effect=8, prefix="Q") - 4)))
    calls = panel.classify(logs).obs
    assert (calls["converted"] | (calls["check"] == "scale")).all()
