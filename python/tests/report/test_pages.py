"""The report, read as text."""

import re
from dataclasses import replace

import numpy as np
import pytest

import synthetic
from oncometric import store
from oncometric.schema.evaluation import Evaluation
from oncometric.schema.notices.evaluation import Lead
from oncometric.schema.notices.training import Confounded, Unconverged
from oncometric.schema.predictions import Predictions
from report.reading import cards, drawn, sections, text
from synthetic import BASE, QUERY, run


def test_the_study_has_samples_with_and_without_a_call(study):
    statuses = list(study.calls["status"])
    assert statuses[:3] == ["called"] * 3
    assert statuses[3] in ("ambiguous", "mixed")
    assert statuses[4:] == ["outside_reference", "failed_qc"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["cohort"], ["quality"]),
        (["model"], ["map", "genes"]),
        (["predictions"], ["calls", "quality"]),
        (["severity"], ["severity"]),
        (["evaluation"], ["validation"]),
        (["predictions", "model"], ["calls", "map", "genes", "quality"]),
    ],
)
def test_sections_and_cards_only_for_what_was_run(study, report, files, expected):
    page = report(*(study.folder / f"{name}.h5ad" for name in files))
    assert sections(page) == ["summary", *expected, "methods"]
    assert (page.parent / "report_cards").exists() == ("predictions" in files)
    assert "For research use only" in text(page)


def test_confounding_comes_first_and_once(study, report, tmp_path):
    predictions = store.read(study.folder / "predictions.h5ad", Predictions)
    evaluation = store.read(study.folder / "evaluation.h5ad", Evaluation)
    notices = (Unconverged(), Confounded(0.9))
    warned = {"a.h5ad": replace(predictions, notices=notices), "b.h5ad": replace(evaluation, notices=notices)}
    store.write({tmp_path / name: result for name, result in warned.items()})
    page = report(tmp_path)
    assert text(page, "summary").startswith(f"Summary Read this first {Confounded(0.9)}")
    assert text(page).count(str(Confounded(0.9))) == 1
    assert all(str(Confounded(0.9)) in text(card) for card in cards(page).values())


def test_order_and_repeats_of_the_files_change_no_byte(study, report):
    names = ["evaluation", "predictions", "severity", "model", "cohort", "predictions"]
    out = report(*(study.folder / f"{name}.h5ad" for name in names)).parent

    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    assert contents(out) == contents(study.out)


def test_every_sample_without_a_call_has_a_reason_and_a_next_step(study):
    table = text(study.page, "calls")
    assert "3 of 6 new samples could be called" in text(study.page, "summary")
    for sample, row in study.calls[study.calls["status"] != "called"].iterrows():
        for shown in (table, text(cards(study.page)[sample])):
            assert row["reason"] and row["reason"] in shown
            assert row["next_step"] and row["next_step"] in shown


def test_no_jargon_stands_outside_the_methods(study):
    shown = [text(study.page, section) for section in sections(study.page)[:-1]]
    shown += map(text, cards(study.page).values())
    assert not re.findall(r"(?i)\b(coverage|close|margin)\b", " ".join(shown))


def test_a_difference_in_a_sentence_is_that_of_the_tables_figures(study, report, tmp_path):
    evaluation = store.read(study.folder / "evaluation.h5ad", Evaluation)
    metrics = evaluation.metrics.assign(macro_f1=[0.9276, 0.8784])
    lead = Lead("kitml-pooled", "euclidean", 0.0492, 0.01, 0.09)
    store.write({tmp_path / "evaluation.h5ad": replace(evaluation, metrics=metrics, notices=(lead,))})
    shown = text(report(tmp_path), "validation")
    assert all(figure in shown for figure in ("0.928", "0.878", "+0.050 in mean F1"))


def test_known_labels_are_scored_and_the_wrong_ones_listed(wordy):
    (scored,) = synthetic.table(wordy.folder / "validation.tsv").to_dict("records")
    shown = text(wordy.page, "labels")
    assert (
        f"Of 65 samples with a label that the model knows, the best class was right for {scored['accuracy']:.0%}"
        in shown
    )
    assert f"0734-13-174 {wordy.disease(0)} {wordy.disease(20)}" in shown
    assert "Burkitt lymphoma 1" in shown


def test_severity_names_the_samples_that_are_off_its_scale(study):
    strips = drawn(study.page, "severity")["rows"]
    assert [(strip["name"], len(strip["points"])) for strip in strips] == [
        ("<b>bold</b>", 14),
        ("=1+1", 14),
        ("001", 0),
    ]
    named = text(study.page, "severity").split("Off the scale")[1]
    assert re.findall(r"S\d+", named) == [f"S{n}" for n in range(3, 43, 3)]


def test_controls_that_do_not_separate_get_no_scale(report, tmp_path):
    files = synthetic.write(tmp_path, synthetic.noise(18), list("ABC" * 6))
    run("severity", *files, "--negative", "A", "--positive", "B", "--outdir", tmp_path)
    page = report(tmp_path)
    assert "There is no scale" in text(page, "summary")
    assert text(page, "severity").count("No score") == 3


@pytest.mark.parametrize("labels", ["AB", "AAB", "AAAABBBBC"])
def test_tiny_cohorts_and_an_empty_query_still_get_a_report(report, tmp_path, labels):
    files = synthetic.write(tmp_path, synthetic.samples(labels), labels)
    run("train", *files, "--output", tmp_path / "model.h5ad")
    flat = QUERY.head(1).copy()
    flat.iloc[0] = 8.0
    run("classify", tmp_path / "model.h5ad", *synthetic.write(tmp_path, flat, name="q"), "--outdir", tmp_path)
    if len(labels) > 3:
        run("evaluate", *files, "--repeats", 1, "--baselines", "none", "--outdir", tmp_path)
    page = report(tmp_path)
    assert "Q1: no call (Failed QC)" in text(page, "summary")
    assert all(0 <= point["x"] <= 1 for point in drawn(page, "map")["training"])
    assert not re.search(r"\bnan\b", text(page))


def test_missing_values_are_counted(report, tmp_path):
    values = BASE.copy()
    values.iloc[0, :10] = np.nan
    run("import", *synthetic.write(tmp_path, values), "--output", tmp_path / "cohort.h5ad")
    assert "lacks 20% of its values" in text(report(tmp_path), "quality")
