"""Files on a server, and the configuration and launchers of an institution."""

import json
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from pipeline_runs import DEFAULT, PARAMETERS, STRICT, calls, on_both_engines, read, write_cohort, write_sample_folders

INSTITUTION = """
    params {
        config_profile_description = 'A university cluster'
        max_cpus = 1
        igenomes_base = null
        top_gene = 10
        outdir = 'shared results'
    }
    process.scratch = true
    process.resourceLimits = [cpus: 1, memory: 900.MB]
"""


@pytest.fixture
def server(tmp_path):
    """The address of a small cohort, whose two new samples also lie in folders of their own."""
    served = tmp_path / "served"
    write_cohort(served)
    write_sample_folders(served / "query.tsv", served, ["S7", "S8"])
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as http:
        Thread(target=http.serve_forever, kwargs={"poll_interval": 0.05}).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


def test_inputs_and_then_the_model_come_from_a_server(server, tmp_path):
    (tmp_path / "served/cohorts.csv").write_text(
        "id,expression,samples,query\ncohort,expression.tsv,samples.tsv,S7/abundance.tsv\n"
    )
    trained = DEFAULT.run(tmp_path, "--input", f"{server}/cohorts.csv", "--evaluate", "false").succeeded()
    assert calls(trained) == {"S7": "A"}

    (trained.results / "cohort/kitml-pooled/model.h5ad").rename(tmp_path / "served/model.h5ad")
    query = [f"{server}/{sample}/abundance.tsv" for sample in ("S8", "S7")]
    (tmp_path / "params.json").write_text(json.dumps({"model": f"{server}/model.h5ad", "query": query}))
    saved = STRICT.run(tmp_path, "-params-file", "params.json").succeeded()
    assert calls(saved, "cohort/saved-model") == {"S8": "B", "S7": "A"}


@on_both_engines
def test_an_institutions_config_may_set_its_own_parameters_and_the_outdir(nextflow, tmp_path):
    run = nextflow.run(tmp_path, "-stub", *write_cohort(tmp_path), config=INSTITUTION).succeeded()
    assert "params.top_gene is not a parameter" in run.output and "max_cpus" not in run.output
    assert not run.results.exists()
    outdir = tmp_path / "shared results"
    assert (outdir / "pipeline_info/timeline.html").exists()
    assert set(read(outdir / "pipeline_info/trace.tsv")["memory"]) == {"900 MB"}
    # From a scratch folder, a task brings back its results and none of its inputs.
    assert (outdir / "cohort/report_cards/stub.html").exists()
    assert not list(tmp_path.glob("work/*/*/input*"))


def test_a_launcher_may_submit_every_default(tmp_path):
    write_cohort(tmp_path)
    groups = read(tmp_path / "samples.tsv").rename(columns={"label": "stage"})
    groups.to_csv(tmp_path / "samples.tsv", sep="\t", index=False)
    defaults = {name: spec["default"] for name, spec in PARAMETERS.items() if "default" in spec}
    chosen = {"expression": "expression.tsv", "samples": "samples.tsv", "label": "stage"}
    chosen |= {"train": False, "negative": "A", "positive": "B"}
    (tmp_path / "my params.json").write_text(json.dumps(defaults | chosen))
    run = DEFAULT.run(tmp_path, "-params-file", "my params.json").succeeded()
    assert run.executed == ["IMPORT (cohort)", "REPORT (cohort)", "SEVERITY (cohort kitml-pooled)"]
