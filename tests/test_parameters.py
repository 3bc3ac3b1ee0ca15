"""What happens before the first task."""

import pytest

from oncometric import __version__
from pipeline_runs import DEFAULT, PARAMETERS, ROOT, STRICT, on_both_engines, write_cohort


def assert_refused(run, *messages):
    assert run.status != 0
    assert [message for message in messages if message not in run.output] == [], run.output
    assert not list(run.folder.glob("work/*/*"))


def test_help_lists_every_parameter_and_writes_nothing(tmp_path):
    run = DEFAULT.run(tmp_path, "--help").succeeded()
    assert [name for name in PARAMETERS if f"--{name} " not in run.output] == []
    assert "WARN" not in run.output
    assert not run.results.exists()


def test_version(tmp_path):
    assert f"oncometric {__version__}" in STRICT.run(tmp_path, "--version").succeeded().output


@on_both_engines
def test_every_faulty_parameter_is_named_at_once(nextflow, tmp_path):
    (tmp_path / "$1.tsv").touch()
    (tmp_path / "params.yml").write_text("querry: a.tsv\ncoverage: 0.2\n")
    faults = "--expresion a.tsv --folds 2.5 --methods kitml,mmd --query none*.tsv --top-genes -3 --evaluate no"
    faults += " -params-file params.yml --min-gene-coverige 1"
    assert_refused(
        nextflow.run(tmp_path, *faults.split(), "--samples", "absent.tsv", "--gene_map", "$1.tsv", "--model", "."),
        "--expresion is not a parameter. Did you mean --expression?",
        "--querry is not a parameter",
        "--min_gene_coverige is not a parameter",
        "--coverage must be at least 0.5",
        "--folds must be a whole number, not '2.5'",
        "not 'mmd'. Did you mean mdm?",
        "none*.tsv, which matches no file",
        "--top_genes must be at least 0",
        "--evaluate must be one of true, false",
        "absent.tsv, which does not exist",
        "dollar sign",
        "--model names the folder",
    )


@on_both_engines
def test_what_nextflow_would_lose_from_the_command_line_is_refused(nextflow, tmp_path):
    run = nextflow.run(tmp_path, *write_cohort(tmp_path), "second.tsv", "--negative", "--samples", "samples.tsv")
    assert_refused(run, "--negative needs a value", "--samples is given twice", "No parameter takes 'second.tsv'")


def test_every_faulty_row_is_named_at_once(tmp_path):
    write_cohort(tmp_path / "data")
    (tmp_path / "data/cohorts.csv").write_text(
        "id,expression,query,model,negative,methods,train\n"
        "a,expression.tsv,,,A,,\n"
        "A,absent.tsv,,,,,\n"
        ",expression.tsv,,,,,\n"
        "b/c,expression.tsv,query.tsv,,,logistic,\n"
        "d,,,query.tsv,,,\n"
        "e,expression.tsv,query.tsv,query.tsv,,,\n"
        "f,expression.tsv,,,,,false\n"
        "g,,,,,,\n"
        "comparison,expression.tsv,,,,,\n"
    )
    assert_refused(
        DEFAULT.run(tmp_path, "--input", "data/cohorts.csv"),
        "row 2: Severity needs both --negative and --positive",
        f"row 3: --expression names {tmp_path}/data/absent.tsv",
        "the id a names 2 rows",
        "row 4: The id is empty",
        "row 5: --id names a folder",
        "row 5: --query needs a model",
        "row 6: A saved model needs --query",
        "row 7: A saved model takes its new samples as --query",
        "row 8: Nothing is left to do",
        "row 9: Give --expression",
        "row 10: The results have a folder comparison of their own",
    )


@pytest.mark.parametrize(
    ("sheet", "messages"),
    [
        ("name,methods,methods\na,kitml,mdm,pca\n", ["the column id", "methods twice", "row 2: a cell has no column"]),
        ("id,expression,querry\na,expression.tsv,\n", ["Did you mean --query?"]),
    ],
    ids=["header", "unknown-column"],
)
def test_a_malformed_sheet_is_refused(sheet, messages, tmp_path):
    write_cohort(tmp_path)
    (tmp_path / "cohorts.csv").write_text(sheet)
    assert_refused(DEFAULT.run(tmp_path, "--input", "cohorts.csv"), *messages)


def test_apptainer_asks_for_an_image_file(tmp_path):
    assert_refused(DEFAULT.run(tmp_path, "-profile", "test,apptainer"), "make sif")


def test_lint_is_clean(tmp_path):
    sources = [ROOT / name for name in ("main.nf", "nextflow.config", "conf", "modules", "workflows")]
    assert "had no errors" in STRICT(tmp_path, "lint", *sources).succeeded().output
