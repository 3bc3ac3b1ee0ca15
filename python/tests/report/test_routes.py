"""Mixtures, groups, panels and other sites reach the report and the cards."""

import json

import numpy as np
import pandas as pd
import pytest

import synthetic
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
    grouped = calls_in(tmp_path).query("status == 'called_group'")
    page = report(tmp_path)
    assert f"For {len(grouped)}, only a group" in text(page, "summary")
    for sample, row in grouped.iterrows():
        shown = text(cards(page)[sample])
        assert f"Group only Type A Probability {float(row['value']):.0%} for this group" in shown
        assert f"decide between {row['predicted']} and {row['runner_up']}" in shown


def test_panels_and_unseen_classes_are_shown_as_they_were_measured(study, report, tmp_path):
    run("evaluate", study.cohort, *QUICK, "--panel", "2,10", "--outdir", tmp_path)
    shown = text(report(tmp_path), "validation")
    for row in synthetic.table(tmp_path / "panels.tsv").itertuples():
        assert f"{row.genes} genes {row.accuracy:.0%} {row.called:.0%}" in shown
    for row in synthetic.table(tmp_path / "unseen.tsv").itertuples():
        assert f"{row.label} {row.called_as} 14 {row.called:.0%}".replace("  ", " ") in shown
