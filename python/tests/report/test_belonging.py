"""Results that do not belong together are refused, and files that are not ours are never replaced."""

import shutil
from pathlib import Path

import openpyxl
import pytest

import synthetic
from oncometric.model import held_out
from report.reading import cards, sections, text
from synthetic import run

QUICK = ["--folds", 2, "--repeats", 1, "--baselines", "none"]


@pytest.fixture
def refusal(tmp_path):
    """Report on these results, which must fail and change nothing, and return the message."""

    def contents():
        return {path: path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()}

    def refused(*results, output="report.html"):
        before = contents()
        message = run("report", *results, "--output", tmp_path / "out" / output, fails=True)
        assert contents() == before
        return message

    return refused


@pytest.fixture(scope="module")
def twin(study, tmp_path_factory):
    """The results of another cohort, with the study's very ids, classes and class sizes."""
    folder = tmp_path_factory.mktemp("twin")
    files = synthetic.write(folder, synthetic.samples(list("ABC" * 14), seed=9), study.classes * 14)
    run("import", *files, "--output", folder / "cohort.h5ad")
    run("evaluate", *files, *QUICK, "--outdir", folder)
    run("severity", *files, "--negative", "001", "--positive", "=1+1", "--outdir", folder)
    return folder


@pytest.mark.parametrize("ours", ["model", "predictions", "evaluation"])
@pytest.mark.parametrize(
    ("theirs", "words"),
    [
        ("evaluation", "different cohorts"),
        ("severity", "other samples"),
        ("cohort", "not what these results came from"),
    ],
)
def test_another_cohorts_result_is_refused(study, twin, refusal, ours, theirs, words):
    assert words in refusal(study.folder / f"{ours}.h5ad", twin / f"{theirs}.h5ad")


def test_severity_may_group_the_same_samples_by_another_column(study, report, tmp_path):
    files = [study.folder / "train.tsv", "--samples", study.folder / "train_samples.tsv", "--label", "batch"]
    run("severity", *files, "--batch", "none", "--negative", "<b>0", "--positive", "<b>1", "--outdir", tmp_path)
    assert "severity" in sections(report(tmp_path, study.model))


def test_a_retrained_model_is_refused_beside_the_old_ones_calls(study, refusal, tmp_path):
    run("train", study.cohort, "--top-genes", 30, "--output", tmp_path / "model.h5ad")
    assert "Classify again" in refusal(tmp_path / "model.h5ad", study.folder / "predictions.h5ad")


def test_real_ids_are_refused_beside_pseudonyms(study, refusal, tmp_path):
    run("train", study.cohort, "--pseudonymize", "--output", tmp_path / "model.h5ad")
    assert "have pseudonyms" in refusal(tmp_path / "model.h5ad", study.folder / "evaluation.h5ad")


def test_two_queries_that_share_an_id_are_refused_whatever_the_models(study, refusal, tmp_path):
    run("train", study.cohort, "--method", "euclidean", "--output", tmp_path / "model.h5ad")
    namesake = synthetic.samples("C").set_axis(["007"])
    run("classify", tmp_path / "model.h5ad", *synthetic.write(tmp_path, namesake), "--outdir", tmp_path)
    assert "could mix two patients" in refusal(tmp_path, study.folder)


@pytest.mark.parametrize(("train", "classify"), [(["--top-genes", 45], []), ([], ["--min-probability", 0.6])])
def test_an_accuracy_under_other_options_is_not_quoted_for_a_call(study, report, tmp_path, train, classify):
    run("train", study.cohort, *train, "--output", tmp_path / "model.h5ad")
    run("classify", tmp_path / "model.h5ad", study.query, *classify, "--outdir", tmp_path)
    page = report(tmp_path, study.folder / "evaluation.h5ad")
    assert "not known to hold for these calls" in text(page, "summary")
    assert "No cross-validation of calls like this one" in text(cards(page)["007"])
    assert "not known to hold" not in text(study.page, "summary")


def test_the_page_cannot_take_the_workbooks_name(study, refusal):
    assert "such as report.html" in refusal(study.model, output="report.xlsx")


def test_a_users_workbook_is_not_replaced(study, refusal, tmp_path):
    (tmp_path / "out").mkdir()
    openpyxl.Workbook().save(tmp_path / "out/study.xlsx")
    assert "study.xlsx, which oncometric did not write" in refusal(study.model, output="study.html")


def test_our_workbook_is_replaced_until_the_user_edits_it(study, report, refusal):
    book = report(study.model).with_suffix(".xlsx")
    report(study.folder)
    edited = openpyxl.load_workbook(book)
    edited["Calls"]["A2"] = "checked"
    edited.save(book)
    assert "edited since" in refusal(study.folder)


def test_a_workbook_of_the_first_release_is_ours(study, report, tmp_path):
    (tmp_path / "out").mkdir()
    book = tmp_path / "out/report.xlsx"
    book.write_bytes(Path(__file__).with_name("format-1.xlsx").read_bytes())
    report(study.folder)
    assert "Calls" in openpyxl.load_workbook(book).sheetnames


def test_a_users_files_among_the_cards_are_neither_replaced_nor_removed(study, report, refusal):
    folder = report(study.folder).with_name("report_cards")
    (folder / "007.html").write_text("My notes")
    assert "007.html" in refusal(study.folder)
    report(study.model)
    assert [path.read_text() for path in folder.iterdir()] == ["My notes"]


def test_an_old_model_is_known_again_where_its_upgrade_rounds_differently(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).parents[1] / "stored/format-1.zip", tmp_path)
    model = tmp_path / "kitml-pooled/model.h5ad"
    run("classify", model, tmp_path / "query.tsv", "--outdir", tmp_path / "calls")
    monkeypatch.setattr(held_out, "SHIFT_ROOM", held_out.SHIFT_ROOM + 1e-12)
    run("report", model, tmp_path / "calls", "--output", tmp_path / "report.html")
