import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncometric import InputError, Preprocessor

RNG = np.random.default_rng(0)
LOGS = RNG.uniform(1, 12, 300) + RNG.normal(0, 0.5, (20, 300))
COUNTS = RNG.poisson(2**LOGS / 4).astype(float)
KINDS = {
    "raw counts": (COUNTS, "counts"),
    "estimated counts": (COUNTS + (RNG.random(COUNTS.shape) < 0.4) * RNG.random(COUNTS.shape), "counts"),
    "length-scaled counts": (COUNTS * RNG.uniform(80, 120, COUNTS.shape), "counts"),
    "TPM": (COUNTS / COUNTS.sum(axis=1, keepdims=True) * 1e6, "linear"),
    "intensities with negatives": (np.rint(2**LOGS - 50), "linear"),
    "intensities cut off at a floor": (np.maximum(np.rint(2**LOGS), 20), "linear"),
    "logs": (LOGS, "log"),
    "log ratios": (LOGS - LOGS.mean(axis=0), "log"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_scale_is_recognised(kind):
    values, scale = KINDS[kind]
    assert Preprocessor().fit(values).scale_ == scale


def test_counts_become_log_counts_per_million():
    expected = np.log2(COUNTS / COUNTS.sum(axis=1, keepdims=True) * 1e6 + 1)
    np.testing.assert_allclose(Preprocessor().fit_transform(COUNTS), expected - expected.mean(axis=0), atol=1e-9)


def test_declared_log_values_are_only_centred():
    np.testing.assert_allclose(Preprocessor(scale="log").fit_transform(COUNTS), COUNTS - COUNTS.mean(axis=0))


def test_one_wild_cell_does_not_change_the_scale():
    values = LOGS.copy()
    values[0, 0] = 999
    assert Preprocessor().fit(values).scale_ == "log"


def test_negative_values_are_not_counts():
    with pytest.raises(InputError, match="never negative"):
        Preprocessor(scale="counts").fit(LOGS - 5)


def test_a_panel_of_counts_keeps_its_library_size():
    fitted, panel = Preprocessor().fit(COUNTS), COUNTS.copy()
    panel[:, 150:] = np.nan
    assert np.abs(fitted.transform(panel) - fitted.transform(COUNTS))[:, :150].mean() < 0.1


def test_a_gene_is_dropped_only_if_it_lacks_many_values():
    values = LOGS.copy()
    values[:4, :10] = np.nan
    values[:5, 10:20] = np.nan
    assert Preprocessor().fit(values).kept_.tolist() == [*range(10), *range(20, 300)]


def test_gaps_are_filled_with_the_mean():
    values = LOGS.copy()
    values[np.arange(300) % 20, np.arange(300)] = np.nan
    values[:15, 0] = np.nan
    fitted = Preprocessor().fit(values)
    assert fitted.kept_.tolist() == list(range(1, 300))
    assert fitted.transform(values)[1, 0] == 0


def test_the_filter_keeps_the_most_variable_genes():
    assert set(Preprocessor(top_genes=7).fit(LOGS).kept_) == set(np.argsort(LOGS.var(axis=0))[-7:])


def test_z_scores_survive_a_constant_gene():
    values = np.column_stack([LOGS, np.full(20, 0.1)])
    spread = Preprocessor(normalize="zscore").fit_transform(values).std(axis=0)
    np.testing.assert_allclose(spread, [1] * 300 + [0], atol=1e-9)


def test_ranks_ignore_any_increasing_transform():
    fitted = Preprocessor(normalize="rank").fit(LOGS)
    np.testing.assert_array_equal(fitted.transform(3**LOGS - 7), fitted.transform(LOGS))


@given(st.sampled_from(list(KINDS)), st.sampled_from(["none", "zscore", "rank"]), st.sampled_from(list(KINDS)))
def test_a_sample_does_not_depend_on_those_beside_it(kind, normalize, beside):
    values = KINDS[kind][0]
    fitted = Preprocessor(normalize=normalize, top_genes=100).fit(values[1:])
    together = fitted.transform(np.vstack([values[:1], KINDS[beside][0]]))
    np.testing.assert_allclose(together[:1], fitted.transform(values[:1]), atol=1e-12)
