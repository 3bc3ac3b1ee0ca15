import numpy as np
import pandas as pd
import pytest

from oncometric import InputError, score_severity
from synthetic import cohort, noise, run, samples, table, write

DOSES = {"none": 0, "some": 0.3, "more": 0.7, "full": 1}
LABELS = np.repeat(list(DOSES), 10)
VALUES = pd.concat(
    [samples("A" * 10, seed, effect=4 * dose, prefix=name) for seed, (name, dose) in enumerate(DOSES.items())]
)


@pytest.mark.parametrize("method", ["kitml-pooled", "kitml", "mdm"])
def test_groups_land_at_their_dose(method):
    result = score_severity(cohort(VALUES, LABELS), "none", "full", method=method)
    groups = result.groups
    assert groups["group"].tolist() == list(DOSES)
    np.testing.assert_allclose(groups["anchored"], list(DOSES.values()), atol=0.08)
    np.testing.assert_allclose(groups["anchored"].iloc[[0, -1]], [0, 1], atol=1e-12)
    assert ((groups["low"] < groups["anchored"]) & (groups["anchored"] < groups["high"])).all()
    np.testing.assert_allclose(groups["score"], result.samples.groupby("group")["score"].mean()[list(DOSES)])
    assert result.samples.index.tolist() == VALUES.index.tolist()
    assert len(result.tests) == 6
    assert (result.tests["p_adjusted"] < 0.01).all()


@pytest.mark.parametrize(("way", "to_negative", "to_positive"), [("mean", 3, 8), ("nearest", 2, 7), ("farthest", 4, 9)])
def test_the_score_is_equation_17(way, to_negative, to_positive):
    # Each value is two patients', so that some fold trains on one of each.
    controls = cohort(
        pd.DataFrame({"G": [-1.0, 1, 10, 12] * 2}).rename(index=str), "aabb" * 2, patient=list("11112222")
    )
    controls.X[4:] += 1e-9
    scale = score_severity(controls, "a", "b", method="euclidean", group_distance=way).model.scale
    assert scale.measure(np.array([[3.0]]))["score"].item() == pytest.approx(to_negative / (to_negative + to_positive))


def test_controls_that_do_not_separate_give_no_anchored_score():
    results = [score_severity(cohort(noise(30, seed=seed), "abc" * 10), "a", "c") for seed in range(20)]
    empty = [result for result in results if result.groups["anchored"].isna().all()]
    assert len(empty) >= 19
    assert "do not separate" in empty[0].warnings[-1]
    assert empty[0].samples["anchored"].isna().all()


def test_near_copies_of_a_patient_do_not_separate_controls():
    values = noise(60, seed=1) * 0.05 + np.repeat(noise(20).to_numpy(), 3, axis=0)
    data = cohort(values, np.repeat(list("ab" * 10), 3), patient=np.repeat(np.arange(20), 3))
    assert score_severity(data, "a", "b").groups["anchored"].isna().all()


def test_an_unrelated_shift_is_not_a_half_response():
    values = pd.concat([VALUES, samples("C" * 5, seed=9, prefix="odd")])
    values.iloc[0] += np.random.default_rng(1).normal(0, 3, 50)  # A wild control must not excuse it.
    result = score_severity(cohort(values, [*LABELS, *["odd"] * 5]), "none", "full")
    odd = result.groups.set_index("group").loc["odd"]
    assert odd["status"] == "outside_reference"
    assert np.isnan(odd["anchored"])
    assert result.samples["anchored"].iloc[-5:].isna().all()
    assert "'odd'" in result.warnings[0]


def test_a_saved_model_scores_later_samples_as_the_first_run_did(tmp_path):
    controls = ["--negative", "none", "--positive", "full"]
    run("severity", *write(tmp_path, VALUES, LABELS), *controls, "--outdir", tmp_path / "first")
    saved = ["--model", tmp_path / "first/severity_model.h5ad"]
    later = write(tmp_path, VALUES[10:20], LABELS[10:20], name="later")
    run("severity", *later, *saved, "--outdir", tmp_path / "later")
    for name, rows in (("severity_samples.tsv", slice(10, 20)), ("severity_groups.tsv", slice(1, 2))):
        first = table(tmp_path / "first" / name)[rows].reset_index(drop=True)
        pd.testing.assert_frame_equal(table(tmp_path / "later" / name), first)
    assert "--negative" in run("severity", *later, *saved, *controls, "--outdir", tmp_path / "no", fails=True)


@pytest.mark.parametrize(
    ("controls", "message"),
    [(("None", "full"), "not 'None'"), (("none", "none"), "different"), ((None, "full"), "--negative must name")],
)
def test_controls_must_be_two_of_the_groups(controls, message):
    with pytest.raises(InputError, match=message):
        score_severity(cohort(VALUES, LABELS), *controls)


def test_a_control_group_needs_two_patients():
    with pytest.raises(InputError, match="needs 2 patients"):
        score_severity(cohort(VALUES, LABELS, patient=LABELS), "none", "full")
