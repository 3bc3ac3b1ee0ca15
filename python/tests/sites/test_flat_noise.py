"""A constant plus a little noise is no specimen, by any route."""

import numpy as np
import pandas as pd
import pytest

from oncometric import MetricClassifier, read_cohort
from other_site import GENES, LEVELS, TRAINING_LABELS, patients


def flat(level, genes, n=100):
    values = level * np.random.default_rng(0).normal(1, 0.005, (n, len(genes)))
    return pd.DataFrame(values, columns=genes).rename(index="N{}".format)


def test_it_is_not_called_where_a_sites_offsets_give_it_a_shape(reference_data):
    folder = reference_data / "families" / "lung-histology"
    training = read_cohort(folder / "TCGA_RNAseq/expression.tsv.gz", folder / "TCGA_RNAseq/samples.tsv")
    local = read_cohort(folder / "Bhattacharjee/expression.tsv.gz").to_df()
    adapted = MetricClassifier().fit(training).adapt(local)
    assert set(adapted.classify(flat(np.median(local), local.columns)).obs["status"]) == {"outside_reference"}
    assert "contrast" not in set(adapted.classify(local).obs["check"])


@pytest.mark.parametrize("exported", [False, True])
def test_it_is_not_called_where_the_genes_differ_little_beside_their_noise(exported):
    values = 8 + (patients(TRAINING_LABELS, dose=0.3) - LEVELS) + 0.1 * LEVELS
    classifier = MetricClassifier().fit(values, TRAINING_LABELS)
    calls = (classifier.export() if exported else classifier).classify(flat(values.mean(axis=None), GENES)).obs
    assert set(calls["check"]) == {"contrast"}
