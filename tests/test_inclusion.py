"""The modules and the workflow, inside a pipeline that has none of our configuration."""

import os
import shutil

import pytest

from pipeline_runs import DEFAULT, LEUKAEMIA, ROOT, STRICT, assert_same_table


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "tests/including/main.nf", tmp_path)
    shutil.copytree(LEUKAEMIA, tmp_path / "data")
    for name in ("modules", "workflows"):
        shutil.copytree(ROOT / name, tmp_path / "oncometric" / name)
    shutil.copy(ROOT / "nextflow_schema.json", tmp_path / "oncometric")
    return tmp_path


def test_it_gets_the_same_answers_and_takes_ext_args(example, project):
    config = "process { withName: '^ONCOMETRIC_TRAIN' { ext.args = '--method mdm' } }"
    config += "\nprocess { withName: 'ONCOMETRIC:.*:ONCOMETRIC_TRAIN' { ext.args = '' } }"
    run = STRICT.run(project, pipeline="main.nf", config=config).succeeded()
    for part, method in [("modules", "mdm"), ("workflow", "kitml-pooled")]:
        expected = example.results / "leukaemia" / method / "predictions.tsv"
        assert_same_table(run.results / part / "predictions.tsv", expected, ignoring=["model"])


def test_it_runs_read_only_as_anyone_with_no_network_and_no_shared_files(need, example, project):
    need("podman")
    # Only root can hand its files to an arbitrary user and get them back.
    user = "--user 54321" if os.geteuid() == 0 else ""
    config = f"""
        podman.enabled = true
        podman.runOptions = '--read-only --network none {user}'
        process.stageInMode = 'copy'
        process.beforeScript = 'chmod a+w . && umask 0'
    """
    run = DEFAULT.run(project, pipeline="main.nf", config=config).succeeded()
    for part in ("modules", "workflow"):
        expected = example.results / "leukaemia/kitml-pooled/predictions.tsv"
        assert_same_table(run.results / part / "predictions.tsv", expected, ignoring=["model"])
    assert "T-ALL" in (run.results / "workflow/report.html").read_text()
    for wrapper in project.glob("work/*/*/.command.run"):
        [launch] = [line for line in wrapper.read_text().splitlines() if "podman run" in line]
        assert launch.count(" -v ") == 1 and f"-v {wrapper.parent}:" in launch
