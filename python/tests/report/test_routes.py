"""Mixtures, groups, panels and other sites reach the report and the cards."""

import json

import numpy as np
import pandas as pd
import pytest

import synthetic
from oncometric.schema.sites import Route
from report.reading import cards, drawn, sections, text
from synthetic import run

QUICK = ["--folds", 2, "--repeats", 1, "--baselines", "none"]


def calls_in(folder):
    return synthetic.table(folder / "predictions.tsv").set_index("sample")


def test_mixtures_show_their_shares_and_only_a_tumour_in_normal_tissue_is_called(study, report, tmp_path):
    pure = 2 ** synthetic.samples("ABC", seed=4).to_numpy()
    mixed = pd.DataFrame(np.log2([[0.5, 0.5, 0], [0, 0.5, 0.5]] @ pure), ["two", "impure"], synthetic.GENES)
    files = synthetic.write(tmp_path, synthetic.samples("ABC" * 14), "ABC" * 14)
    run("train", *files, "--normal", "C", "--output", tmp_path / "model.h5ad")
    run("classify", tmp_path / "model.h5ad", *synthetic.write(tmp_path, mixed, name="query"), "--outdir", tmp_path)
    page = report(tmp_path)
    for sample, headline in (("two", "Mixed No call"), ("impure", "Called B")):
        shares = json.loads(calls_in(tmp_path).loc[sample, "components"])
        parts = " and ".join(f"{share:.0%} {name}" for name, share in shares.items())
        assert headline in text(cards(page)[sample])
        assert parts in text(cards(page)[sample])
        assert parts in text(page, "calls")


def test_a_group_is_given_with_its_own_probability_and_the_classes_to_decide_between(report, tmp_path):
    files = synthetic.write(tmp_path, synthetic.samples("AAC" * 14), ["A1", "A2", "C"] * 14)
    (tmp_path / "tree.tsv").write_text("class\tparent\nA1\tType A\nA2\tType A\n")
    run("train", *files, "--hierarchy", tmp_path / "tree.tsv", "--output", tmp_path / "model.h5ad")
    query = synthetic.write(tmp_path, synthetic.samples("A" * 6, seed=2, prefix="Q"), name="query")
    run("classify", tmp_path / "model.h5ad", *query, "--outdir", tmp_path)
    run("evaluate", *files, *QUICK, "--hierarchy", tmp_path / "tree.tsv", "--outdir", tmp_path)
    grouped = calls_in(tmp_path).query("status == 'called_group'")
    page = report(tmp_path)
    assert f"For {len(grouped)}, only a group" in text(page, "summary")
    for sample, row in grouped.iterrows():
        shown = text(cards(page)[sample])
        assert f"Group only Type A Probability {float(row['value']):.0%} for this group" in shown
        assert "100% of calls of this group were right" in shown
        assert f"decide between {row['predicted']} and {row['runner_up']}" in shown


def test_panels_and_unseen_classes_are_shown_as_they_were_measured(study, report, tmp_path):
    run("evaluate", study.cohort, *QUICK, "--panel", "2,10", "--outdir", tmp_path)
    shown = text(report(tmp_path), "validation")
    for row in synthetic.table(tmp_path / "panels.tsv").itertuples():
        assert f"{row.genes} genes {row.accuracy:.0%} {row.called:.0%}" in shown
    for row in synthetic.table(tmp_path / "unseen.tsv").itertuples():
        assert f"{row.label} {row.called_as} 14 {row.called:.0%}".replace("  ", " ") in shown


@pytest.fixture(scope="module")
def two_sites(tmp_path_factory):
    """A model with its evaluation, and samples whose every gene another lab has shifted."""
    folder = tmp_path_factory.mktemp("sites")
    files = synthetic.write(folder, synthetic.samples("ABC" * 12), "ABC" * 12)
    run("train", *files, "--output", folder / "model.h5ad")
    run("evaluate", *files, *QUICK, "--outdir", folder)
    shift = np.random.default_rng(1).normal(1, 0.6, len(synthetic.GENES))
    synthetic.write(folder, synthetic.samples("ABC" * 6, seed=1, prefix="Q") + shift, name="other")
    synthetic.write(folder, synthetic.samples("ABC" * 6, seed=2, prefix="L") + shift, name="local")
    synthetic.write(folder, synthetic.samples("ABC", seed=3, prefix="Q").iloc[:, ::2], name="fewer")
    synthetic.write(folder, synthetic.samples("ABC", seed=3, prefix="Q"), name="same")
    return folder


@pytest.mark.parametrize(
    ("route", "derive", "query", "options"),
    [
        (Route.SAME_SITE, [], "same", []),
        (Route.SHARED_GENES, [], "fewer", []),
        (Route.OTHER_SITE, [], "other", ["--site", "other"]),
        (Route.CENTRED, [], "other", ["--correction", "centre"]),
        (Route.ADAPTED, ["adapt", "local.tsv"], "other", []),
        (Route.SUMMARIES, ["export"], "same", []),
    ],
)
def test_each_route_is_named_and_only_the_plain_one_quotes_the_cross_validation(
    two_sites, report, tmp_path, route, derive, query, options
):
    model = two_sites / "model.h5ad"
    if derive:
        command, *files = derive
        run(command, model, *(two_sites / name for name in files), "--output", tmp_path / "derived.h5ad")
        model = tmp_path / "derived.h5ad"
    run("classify", model, two_sites / f"{query}.tsv", *options, "--outdir", tmp_path)
    page = report(tmp_path, model, two_sites / "evaluation.h5ad")
    card = text(cards(page)[calls_in(tmp_path).query("status == 'called'").index[0]])
    assert route.description in card
    assert route.description in text(page, "summary")
    assert ("calls of this class were right" in card) == (route == Route.SAME_SITE)
    assert ("not known to hold" in text(page, "summary")) == (route != Route.SAME_SITE)
    assert "Genes that decided" in card
    assert ("Most similar patients" in card) == ("map" in sections(page)) == (route != Route.SUMMARIES)
    if route != Route.SUMMARIES:
        assert any(len(point["neighbours"]) == 5 for point in drawn(page, "map")["new_samples"])


def test_ranks_are_named(report, tmp_path):
    files = synthetic.write(tmp_path, synthetic.BASE, synthetic.BASE_LABELS)
    run("train", *files, "--normalize", "rank", "--output", tmp_path / "model.h5ad")
    run(
        "classify", tmp_path / "model.h5ad", *synthetic.write(tmp_path, synthetic.QUERY, name="q"), "--outdir", tmp_path
    )
    page = report(tmp_path)
    assert "--normalize rank" in text(page, "summary")
    assert "--normalize rank" in text(cards(page)["Q1"])


def test_a_study_left_out_is_shown_by_both_routes(report, tmp_path):
    values = synthetic.samples("AB" * 36)
    values.iloc[36:] += np.random.default_rng(1).normal(1, 0.6, len(synthetic.GENES))
    files = synthetic.write(tmp_path, values, "AB" * 36, lab=["Leeds"] * 36 + ["Lyon"] * 36)
    run("evaluate", *files, *QUICK, "--study", "lab", "--outdir", tmp_path)
    shown = text(report(tmp_path), "validation")
    for row in synthetic.table(tmp_path / "studies.tsv").itertuples():
        assert f"{row.study} 36 {row.other_site_accuracy:.0%} right" in shown
        assert f"wrongly {row.adapted_accuracy:.0%} right" in shown
