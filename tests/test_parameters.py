"""What happens before the first task."""

import pandas as pd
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


TRAINING = {"expression": "expression.tsv"}
SAVED = {"model": "query.tsv", "query": "query.tsv"}
FAULTY_ROWS = [
    (TRAINING | {"id": "a", "negative": "A"}, "Severity needs both --negative and --positive"),
    ({"id": "A", "expression": "absent.tsv"}, "--expression names {folder}/absent.tsv"),
    (TRAINING | {"id": ""}, "The id is empty"),
    (TRAINING | {"id": "b/c"}, "--id names a folder"),
    (TRAINING | {"id": "comparison"}, "The results have a folder comparison of their own"),
    (TRAINING | {"query": "query.tsv", "methods": "logistic"}, "--query needs a model"),
    (TRAINING | {"train": "false"}, "Nothing is left to do"),
    (TRAINING | {"panel": "20,50", "evaluate": "false"}, "Several sizes of --panel are for evaluation"),
    (TRAINING | {"panel": "20,all"}, "--panel must be a whole number, not 'all'"),
    (TRAINING | {"earlier_calls": "query.tsv"}, "--earlier_calls are compared with new calls"),
    (TRAINING | SAVED, "A saved model takes its new samples as --query"),
    ({"model": "query.tsv"}, "A saved model needs --query, --adapt or --export"),
    ({"model": "query.tsv", "adapt": "query.tsv", "samples": "samples.tsv"}, "With a saved model, --samples describes"),
    (SAVED | {"adapt_samples": "samples.tsv"}, "--adapt_samples describes --adapt"),
    (SAVED | {"pseudonymize": "true"}, "--pseudonymize cannot change the ids in a saved model"),
    ({"severity_model": "query.tsv", "export": "true"}, "--export needs a model that classifies"),
    ({}, "Give --expression"),
]


def test_every_faulty_row_is_named_at_once(tmp_path):
    folder = tmp_path / "data"
    write_cohort(folder)
    rows = [{"id": f"cohort{number}"} | cells for number, (cells, _) in enumerate(FAULTY_ROWS)]
    pd.DataFrame(rows).to_csv(folder / "cohorts.csv", index=False)
    faults = [f"row {number}: {fault.format(folder=folder)}" for number, (_, fault) in enumerate(FAULTY_ROWS, 2)]
    assert_refused(DEFAULT.run(tmp_path, "--input", "data/cohorts.csv"), "the id a names 2 rows", *faults)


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
