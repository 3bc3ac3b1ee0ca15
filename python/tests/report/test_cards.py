"""The cards, read as text."""

import re
from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import synthetic
from oncometric import store
from oncometric.report.cards import file_names
from oncometric.schema.evaluation import Evaluation
from oncometric.schema.notices.training import ConflictingCopies
from oncometric.schema.predictions import Predictions
from report.reading import cards, text
from synthetic import BASE, BASE_LABELS, QUERY, run


def classified(folder, query=QUERY, train=(), classify=()):
    files = synthetic.write(folder, BASE, BASE_LABELS)
    run("train", *files, *train, "--output", folder / "model.h5ad")
    new = synthetic.write(folder, query, name="query")
    run("classify", folder / "model.h5ad", *new, *classify, "--outdir", folder)
    return folder


def patients_named(card):
    return set(re.findall(r"\b(?:S|MRN-)\d+\b", card.read_text(encoding="utf-8")))


def test_a_card_gives_its_call_and_names_no_other_new_sample(study):
    found = cards(study.out / "report.html")
    assert list(found) == list(study.calls.index)
    for sample, card in found.items():
        shown, row = text(card), study.calls.loc[sample]
        words = re.sub(r"\d\.\d+|\w{16}", "", shown)
        assert [other for other in found if other in words] == [sample]
        assert (f"Called {row['predicted']} Probability" in shown) == (row["status"] == "called")
        assert ("No call" in shown) == (row["status"] != "called")
        assert f"model {row['model']}. Trained on 42 samples of the cohort <b>study</b>" in shown


@pytest.mark.parametrize("files", [["predictions"], ["predictions", "model"]])
def test_by_default_a_card_names_no_training_patient_even_by_a_kept_column(study, report, files):
    found = cards(report(*(study.folder / f"{name}.h5ad" for name in files)))
    assert not any(map(patients_named, found.values()))
    assert "Their class site age To this sample" in text(found["007"])


def test_a_card_names_its_similar_patients_on_request(study, report):
    card = cards(report(study.folder, "--name-patients"))["007"]
    assert patients_named(card) > set(study.neighbours["007"])


def test_a_warning_that_names_samples_stays_in_the_report(study, report, tmp_path):
    predictions = store.read(study.folder / "predictions.h5ad", Predictions)
    copies = ConflictingCopies(("S1", "S2"), ("A", "B"))
    store.write({tmp_path / "predictions.h5ad": replace(predictions, notices=(copies,))})
    page = report(tmp_path)
    assert str(copies) in text(page, "summary")
    assert not patients_named(cards(page)["007"])
    assert "The report has 1 warning about the run" in text(cards(page)["007"])


def test_a_card_quotes_the_accuracy_of_the_class_that_it_calls(study, report, tmp_path):
    evaluation = store.read(study.folder / "evaluation.h5ad", Evaluation)
    shares = {"<b>bold</b>": 0.85, "=1+1": 0.78}
    labels = evaluation.classes["label"]
    classes = evaluation.classes.assign(called_accuracy=labels.map(shares), calls=labels.isin(shares) * 10.0)
    store.write({tmp_path / "evaluation.h5ad": replace(evaluation, classes=classes)})
    found = cards(report(tmp_path, study.model, study.folder / "predictions.h5ad"))
    assert "85% of calls of this class were right" in text(found["<b>new</b>"])
    assert "78% of calls of this class were right" in text(found["007"])
    assert "never called in cross-validation" in text(found["../Third"])


def test_a_deciding_gene_is_shown_against_both_classes(study):
    genes = synthetic.table(study.folder / "explanations.tsv").query("sample == '007'").set_index("gene")
    value, own, other = map(float, genes.loc["G04", ["value", "predicted_mean", "runner_up_mean"]])
    assert f"G04 ▲ high {value:.2f} {own:.2f} {other:.2f} =1+1" in text(cards(study.page)["007"])


def test_genes_go_by_their_symbols(report, tmp_path):
    ids = {"G00": "ENSG00000141510"}
    files = synthetic.write(tmp_path, BASE.rename(columns=ids), BASE_LABELS)
    run("train", *files, "--output", tmp_path / "model.h5ad")
    query = synthetic.write(tmp_path, QUERY.rename(columns=ids), name="query")
    run("classify", tmp_path / "model.h5ad", *query, "--outdir", tmp_path)
    page = report(tmp_path)
    assert "TP53" in text(page, "genes")
    assert "TP53" in text(cards(page)["Q1"])


@pytest.mark.parametrize("sample", ["stranger", "broken"])
def test_a_sample_unlike_the_reference_is_given_no_class(study, sample):
    page = study.out / "report.html"
    shown = text(cards(page)[sample])
    assert not [name for name in study.classes if name in shown]
    assert study.calls.loc[sample, "reason"] in shown
    assert f"{study.calls.loc[sample, 'threshold']:.2f}" in shown


def test_training_samples_that_are_classified_again_stay_off_each_others_cards(report, tmp_path):
    for sample, card in cards(report(classified(tmp_path, query=BASE))).items():
        assert set(re.findall(r"\bS\d+\b", text(card))) == {sample}
        assert "was in the training cohort" in text(card)


def test_methods_that_disagree_make_no_call(study, report, tmp_path):
    predictions = store.read(study.folder / "predictions.h5ad", Predictions)
    calls = predictions.calls.copy()
    calls.loc["007", ["predicted", "call"]] = "001"
    store.write({tmp_path / "rival.h5ad": replace(predictions, calls=calls, method="mdm", model_id="another")})
    page = report(tmp_path / "rival.h5ad", study.folder)
    assert "2 of 6 new samples could be called" in text(page, "summary")
    assert "Methods disagree No call" in text(cards(page)["007"])
    assert "Have another test decide between =1+1 and 001." in text(cards(page)["007"])
    assert "Called 001" in text(cards(page)["../Third"])


def test_a_saved_severity_scale_reaches_the_cards(study, report, tmp_path):
    run("severity", study.query, "--model", study.folder / "severity_model.h5ad", "--outdir", tmp_path)
    page = report(tmp_path, study.folder / "predictions.h5ad")
    score = synthetic.table(tmp_path / "severity_samples.tsv").set_index("sample").loc["007", "anchored"]
    assert f"Severity {score:.2f}, where" in text(cards(page)["007"])
    assert "Severity No score." in text(cards(page)["stranger"])
    assert "stranger" in text(page, "severity").split("Off the scale")[1]


def test_a_training_samples_severity_stays_off_the_card_of_its_namesake(report, tmp_path):
    classified(tmp_path, query=synthetic.samples(BASE_LABELS[::-1], seed=5))
    files = synthetic.write(tmp_path, BASE, BASE_LABELS)
    run("severity", *files, "--negative", "A", "--positive", "B", "--outdir", tmp_path)
    assert "Severity" not in text(cards(report(tmp_path))["S1"])


@given(st.lists(st.text(min_size=1) | st.text("aA./_", min_size=1, max_size=3), unique=True))
@example(["S1", "s1", "a/b", "a_b", "..", "NUL", "-rf", "é", "x" * 300, "x" * 301])
def test_card_names_are_safe_and_distinct_on_any_disk(samples):
    names = file_names(samples).values()
    assert len({name.lower() for name in names}) == len(samples)
    assert all(re.fullmatch(r"(?!NUL\.)[A-Za-z0-9][\w+-]{0,99}\.html", name, re.ASCII) for name in names)


def test_a_plain_id_is_its_cards_name():
    assert file_names(["TCGA-A7_01", "007"]) == {"TCGA-A7_01": "TCGA-A7_01.html", "007": "007.html"}
