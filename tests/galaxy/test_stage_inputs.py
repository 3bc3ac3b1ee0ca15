"""What Galaxy hands to a job reaches the command unchanged."""

import json
import runpy
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import anndata
import pandas as pd
import pytest
import rdata
from click.testing import CliRunner
from hypothesis import example, given, settings
from hypothesis import strategies as st

from oncometric.cli import main
from oncometric.options import TrainOptions

GALAXY = Path(__file__).parents[2] / "galaxy"
COUNTS = GALAXY / "test-data/new1.counts"
CLASS_NAMES = st.text("ab,;'\"é ").map(str.strip).filter(bool)
stage = runpy.run_path(GALAXY / "stage_inputs.py")["stage"]


@pytest.fixture
def job_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def datasets(*names):
    return [{"name": name, "path": str(COUNTS)} for name in names]


def run_import(**given):
    Path("options.json").write_text(json.dumps(stage({}, given)))
    return CliRunner().invoke(main, ["import", "--options", "options.json", "--output", "cohort.h5ad"])


def sample_ids(**given):
    result = run_import(**given)
    assert result.exit_code == 0, result.output
    return anndata.read_h5ad("cohort.h5ad").obs_names.tolist()


def test_sections_are_flattened_and_empty_fields_left_out():
    form = {
        "basis": {"choice": "controls", "positive": "Crohn's >5%", "preprocessing": {"choice": "remembered"}},
        "reading": {"patient": "", "batch": None},
        "tuning": {"k": 0},
        "pseudonymize": False,
        "save_model": True,
    }
    assert stage(form, {}) == {"positive": "Crohn's >5%", "k": 0, "pseudonymize": False}


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(CLASS_NAMES, min_size=1, unique=True), st.sampled_from(["\n", "\r\n", " \n\n"]))
@example(["Liver, normal"], "\n")
def test_each_line_is_one_normal_class(names, line_end):
    assert TrainOptions.pick(stage({"classes": {"normal": line_end.join(names)}}, {})).normal == tuple(names)


def test_the_earlier_calls_come_first_whatever_their_names(job_folder):
    earlier, later = datasets("z", "a")
    assert stage({}, {"before": earlier, "after": later}) == {"results": ["before/z/z", "after/a/a"]}


def test_sheets_of_one_name_add_up(job_folder):
    sheets = []
    for sample, label in {"S1": "a, b", "S2": "c"}.items():
        (path := job_folder / f"{sample}.dat").write_text(f"sample\tlabel\n{sample}\t{label}\n")
        sheets.append({"name": "sheet", "path": str(path)})
    assert sample_ids(expression=datasets("S1", "S2"), samples=sheets) == ["S1", "S2"]
    assert anndata.read_h5ad("cohort.h5ad").obs["label"].tolist() == ["a, b", "c"]


def test_an_r_object_needs_no_ending(job_folder):
    rdata.write_rds("dataset_1.dat", pd.DataFrame({"S1": [1.0, 2.0], "S2": [3.0, 5.0]}, index=["TP53", "MYC"]))
    assert sample_ids(expression=[{"name": "Counts on data 1", "path": job_folder / "dataset_1.dat"}]) == ["S1", "S2"]


def test_identifiers_become_sample_ids_in_their_order(job_folder):
    names = ["O'Neil & Müller $HOME (2)", "007", "-x", ".hidden", "a.1", *(f"S{n}" for n in range(8, 0, -1))]
    assert sample_ids(expression=datasets(*names, "A1A.counts.tsv")) == [*names, "A1A"]


def test_an_identifier_with_a_slash_takes_the_sheets_spelling(job_folder):
    (sheet := job_folder / "dataset_1.dat").write_text("sample\tlabel\n12/24\ta\n13/24\tb\n")
    samples = {"name": "sheet", "path": str(sheet)}
    assert sample_ids(expression=datasets("12/24", "13/24"), samples=samples) == ["12/24", "13/24"]


@pytest.mark.parametrize("name", ["S1", "quant.sf"])
def test_samples_of_one_name_are_refused_rather_than_numbered(name, job_folder):
    result = run_import(expression=datasets(name, name))
    assert result.exit_code == 2
    assert f"The sample id '{name}' is repeated" in result.output


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1, max_size=40))
@example("..")
@example("https://example.org/counts.tsv")
def test_any_name_gives_a_link_inside_the_datasets_own_folder(name):
    with TemporaryDirectory() as folder, chdir(folder):
        [link] = map(Path, stage({}, {"expression": datasets(name)})["expression"])
        assert link.samefile(COUNTS)
        assert link.parent.resolve().parent == Path("expression/1").resolve()
