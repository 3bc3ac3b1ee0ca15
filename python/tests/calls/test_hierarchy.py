"""A sample whose subtype is unsure is called by the most specific group that is probable enough."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncometric import InputError, MetricClassifier
from oncometric.model.hierarchy import NO_CLAIM, Hierarchy
from synthetic import run, samples, table

EXAMPLE = Path(__file__).parents[3] / "test_data/leukaemia"
CLASSES = pd.Index(["A1", "A2", "A3", "B"])
PARENTS = {"A1": "A12", "A2": "A12", "A12": "A", "A3": "A", "A": "all", "B": "all"}
HIERARCHY = Hierarchy.of(PARENTS, CLASSES, ())
NAMES = [*CLASSES, *HIERARCHY.groups]


@pytest.mark.parametrize(
    ("probabilities", "expected"),
    [([0.9, 0.1, 0, 0], "A1"), ([0.5, 0.4, 0.1, 0], "A12"), ([0.5, 0.1, 0.3, 0.1], "A"), ([0.5, 0, 0, 0.5], None)],
)
def test_the_most_specific_claim_wins_and_the_root_is_none(probabilities, expected):
    (claim,), _ = HIERARCHY.claims(np.array([probabilities]), np.array([0]), 0.8)
    assert (None if claim == NO_CLAIM else NAMES[claim]) == expected


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.floats(0.001, 1), min_size=4, max_size=4), st.floats(0.5, 1))
def test_a_claim_holds_the_best_class_and_no_smaller_one_would_do(weights, least):
    probabilities = np.array(weights) / sum(weights)
    best = probabilities.argmax()
    (claim,), _ = HIERARCHY.claims(probabilities[None], np.array([best]), least)
    enough = HIERARCHY.members[:, best] & ((probabilities[None] @ HIERARCHY.members.T)[0] >= least)
    sizes = HIERARCHY.members.sum(axis=1)
    assert (claim == NO_CLAIM) == (not enough.any())
    assert claim == NO_CLAIM or (enough[claim] and sizes[claim] == sizes[enough].min())


def test_subtypes_that_cannot_be_told_apart_are_called_by_their_group():
    labels = np.repeat(["A1", "A2", "B"], 16)
    fitted = MetricClassifier(hierarchy={"A1": "A", "A2": "A"}).fit(samples([name[0] for name in labels]), labels)
    calls = fitted.classify(samples("A" * 20, seed=1)).obs
    grouped = calls[calls["status"] == "called_group"]
    assert len(grouped) >= 12
    assert set(grouped["call"]) == {"A"}
    assert (grouped["value"] >= 0.8).all()
    assert grouped["next_step"].str.contains("between A[12] and A[12]").all()
    assert set(fitted.classify(samples("C" * 5, seed=2)).obs["call"]) == {""}


def test_normal_tissues_make_a_group_of_their_own():
    assert Hierarchy.of({}, CLASSES, ("A1", "A2")).groups.tolist() == ["normal tissue"]


@pytest.mark.parametrize(
    ("parents", "message"),
    [
        ({"A": "x", "x": "y", "y": "x"}, "circle, through 'x', 'y'"),
        ({"a": "x"}, "names no class"),
        ({"A": "B"}, "'B' as a parent"),
    ],
)
def test_a_hierarchy_that_does_not_suit_the_cohort_stops(parents, message):
    with pytest.raises(InputError, match=message):
        MetricClassifier(hierarchy=parents).fit(samples("ABC" * 3), list("ABC" * 3))


def test_the_example_calls_a_lineage_where_the_subtype_is_unsure(tmp_path):
    cohort = [EXAMPLE / "expression.tsv.gz", "--samples", EXAMPLE / "samples.tsv"]
    run("train", *cohort, "--hierarchy", EXAMPLE / "hierarchy.tsv", "--output", tmp_path / "model.h5ad")
    run("classify", tmp_path / "model.h5ad", EXAMPLE / "query.tsv.gz", "--outdir", tmp_path)
    calls = table(tmp_path / "predictions.tsv").set_index("sample")
    truth = table(EXAMPLE / "query_truth.tsv").set_index("sample")["label"]
    grouped = calls[calls["status"] == "called_group"]
    assert set(grouped["call"]) == {"B-lineage ALL"}
    assert "T-ALL" not in set(truth[grouped.index])
    assert (calls["call"] != "").sum() >= 20


def test_a_missing_parent_is_no_group(tmp_path):
    (tmp_path / "hierarchy.tsv").write_text("A\tNA\nB\tNA\nC\tothers\n")
    parents = {"A": None, "B": None, "C": "others"}
    labels = list("ABC" * 4)
    for hierarchy in (tmp_path / "hierarchy.tsv", parents, pd.Series(parents)):
        assert MetricClassifier(hierarchy=hierarchy).fit(samples(labels), labels).model_.hierarchy.groups.empty
