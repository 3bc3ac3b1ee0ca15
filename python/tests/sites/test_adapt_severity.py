"""A severity scale at another site."""

import numpy as np
import pandas as pd
import pytest

from other_site import measured_at, patients
from synthetic import run, table, write

DOSES = {"none": 0, "half": 0.5, "full": 1}


def groups(sizes, seed):
    parts = [patients("A" * n, seed + place, name, DOSES[name]) for place, (name, n) in enumerate(sizes.items())]
    return pd.concat(parts), np.repeat(list(sizes), list(sizes.values()))


@pytest.fixture(scope="module")
def scale(tmp_path_factory):
    folder = tmp_path_factory.mktemp("severity")
    controls = write(folder, *groups({"none": 12, "full": 12}, 0))
    run("severity", *controls, "--negative", "none", "--positive", "full", "--outdir", folder)
    return folder / "severity_model.h5ad"


@pytest.mark.parametrize(
    ("sizes", "labelled", "tolerance"),
    [
        ({"none": 6, "half": 6, "full": 6}, True, 0.08),
        ({"none": 6, "half": 6, "full": 6}, False, 0.15),
        ({"none": 3, "full": 13}, False, 0.15),
    ],
)
def test_groups_land_at_their_dose_at_the_site(scale, tmp_path, sizes, labelled, tolerance):
    values, labels = groups(sizes, 10)
    local = write(tmp_path, measured_at(1, values), labels if labelled else None, name="local")
    printed = run("adapt", scale, *local, "--output", tmp_path / "local.h5ad")
    assert ("the site's own controls" in printed) == labelled

    values, labels = groups(dict.fromkeys(DOSES, 8), 20)
    later = write(tmp_path, measured_at(1, values), labels, name="later")
    run("severity", *later, "--model", tmp_path / "local.h5ad", "--outdir", tmp_path)
    found = table(tmp_path / "severity_groups.tsv").set_index("group").loc[list(DOSES)]
    assert set(found["status"]) == {"called"}
    np.testing.assert_allclose(found["anchored"], list(DOSES.values()), atol=tolerance)
