"""Users' text, failures, resuming and the results folder, on a small cohort."""

import json
import os
import signal
import subprocess
import sys

import pytest
import yaml

from oncometric import __version__
from pipeline_runs import (
    DEFAULT,
    INSTALLED,
    ROOT,
    STRICT,
    assert_same_table,
    calls,
    copy_pipeline,
    on_both_engines,
    oncometric,
    read,
    write_cohort,
    write_sample_folders,
)

NO_EVALUATION = ("--evaluate", "false")
STEPS = ["CLASSIFY (cohort kitml-pooled)", "IMPORT (cohort)", "PREPROCESS (cohort)"]
STEPS += ["REPORT (cohort)", "TRAIN (cohort kitml-pooled)"]


@on_both_engines
def test_users_text_stays_text(nextflow, tmp_path):
    labels = ("01", "-Crohn's >5% $HOME `id`", "1")
    folder = tmp_path / "My Data/run (2) [x]"
    write_cohort(folder, labels)
    for name in ("expression", "samples"):
        (folder / f"{name}.tsv").rename(folder / f"-it's {name}.tsv")
    write_sample_folders(folder / "query.tsv", tmp_path, ["P 1", "P'2"])
    run = nextflow.run(
        tmp_path,
        *("--expression", folder / "-it's expression.tsv", "--samples", folder / "-it's samples.tsv"),
        *("--query", "P*/abundance.tsv", "--negative", labels[0], f"--positive={labels[1]}", *NO_EVALUATION),
    ).succeeded()
    assert calls(run) == {"P 1": labels[0], "P'2": labels[1]}
    anchored = read(run.results / "cohort/kitml-pooled/severity_groups.tsv").set_index("group")["anchored"]
    assert list(anchored[list(labels[:2])]) == pytest.approx([0, 1], abs=1e-6)


def test_one_bad_cohort_costs_the_others_nothing(tmp_path):
    write_cohort(tmp_path)
    write_cohort(tmp_path / "other", labels=("A", "B", "C"))
    rows = [
        "id,label,top-genes,methods,expression,samples",
        'one,,,"euclidean,logistic",,',
        "bad,subtype",
        "twin ,,20,,,",
        "two,,,,other/expression.tsv,other/samples.tsv",
        ",,,,,",
    ]
    (tmp_path / "cohorts.csv").write_bytes("\r\n".join(rows).encode("utf-8-sig"))
    run = DEFAULT.run(
        tmp_path,
        *("--input", "cohorts.csv", "--expression", "expression.tsv", "--samples", "samples.tsv"),
        *("--methods", "euclidean", "--baselines", "none", "--folds", 2, "--repeats", 1),
    )
    assert run.status != 0
    assert "Error: " in run.output and "subtype" in run.output
    assert list(run.tasks.query("status == 'FAILED'")["name"]) == ["IMPORT (bad)"]
    assert sorted(path.parent.name for path in run.results.glob("*/report.html")) == ["one", "twin", "two"]
    assert len(read(run.results / "twin/euclidean/genes.tsv")) == 20
    assert not (run.results / "one/logistic").exists()
    assert set(read(run.results / "comparison/cohorts.tsv")["cohort"]) == {"one", "two"}


def test_an_evaluation_that_is_split_into_tasks_is_the_single_commands(tmp_path):
    cohort = write_cohort(tmp_path, noise=3)[:4]
    settings = ("--methods", "kitml-pooled,pca", "--baselines", "euclidean", "--folds", 3, "--repeats", 2)
    run = STRICT.run(tmp_path, *cohort, *settings, "--train", "false", "--evaluate", "true", "--split_megabytes", 0)
    assert {"EVALUATE (cohort 1)", "EVALUATE (cohort 2)"} < set(run.succeeded().executed)
    single, merged = tmp_path / "single", run.results / "cohort/evaluation"
    oncometric("evaluate", *cohort[1:], *settings, "--outdir", single)
    assert sorted(path.name for path in single.iterdir()) == sorted(path.name for path in merged.iterdir())
    for table in single.glob("*.tsv"):
        assert_same_table(table, merged / table.name, ignoring=["seconds"])


@on_both_engines
def test_a_killed_task_is_retried_with_more_within_the_limits(nextflow, tmp_path):
    config = """process {
        resourceLimits = [memory: 3.GB]
        withName: ONCOMETRIC_TRAIN { beforeScript = { task.attempt < 3 ? 'exit 137' : '' } }
        withName: ONCOMETRIC_EVALUATE { beforeScript = { task.tag.endsWith('2') ? 'exit 137' : '' } }
    }"""
    run = nextflow.run(
        tmp_path, "-stub", *write_cohort(tmp_path), "--repeats", 2, "--split_megabytes", 0, config=config
    )
    train = run.tasks[run.tasks["name"].str.startswith("TRAIN")]
    assert list(train["memory"]) == ["1 GB", "2 GB", "3 GB"]
    assert [time.split("h")[0] for time in train["time"]] == ["2", "4", "8"]
    assert list(train["status"]) == ["FAILED", "FAILED", "COMPLETED"]
    # An evaluation that lacks a part is never merged.
    assert run.status != 0 and "failed with exit status 137" in run.output
    assert not (run.results / "cohort/evaluation").exists()


def test_resume_after_a_kill_then_with_a_new_query_then_with_a_new_version(tmp_path):
    pipeline = copy_pipeline(tmp_path / "pipeline")
    arguments = [*write_cohort(tmp_path), *NO_EVALUATION]
    with subprocess.Popen(
        [DEFAULT.program, "run", pipeline, *arguments],
        cwd=tmp_path,
        env=DEFAULT.environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as first:
        assert any("ONCOMETRIC_TRAIN" in line for line in first.stdout)
        os.killpg(first.pid, signal.SIGKILL)

    def resume(**variables):
        return DEFAULT.run(tmp_path, *arguments, "-resume", pipeline=pipeline, **variables)

    run = resume().succeeded()
    assert "IMPORT (cohort)" not in run.executed
    assert calls(run) == {"016": "A", "017": "B"}

    write_cohort(tmp_path / "later", seed=1)
    arguments[arguments.index("--query") + 1] = tmp_path / "later/query.tsv"
    assert resume().succeeded().executed == ["CLASSIFY (cohort kitml-pooled)", "REPORT (cohort)"]

    for path in [*pipeline.rglob("*.nf"), pipeline / "nextflow.config", pipeline / "python/oncometric/version.py"]:
        path.write_text(path.read_text().replace(__version__, "99.0.0"))
    run = resume()
    assert run.status != 0 and f"This is oncometric {__version__}, but 99.0.0 is required" in run.output
    assert not (run.results / "cohort").exists()

    # With no command installed, bin/oncometric runs the pipeline's own copy of the package.
    folders = [folder for folder in INSTALLED.split(os.pathsep) if not os.access(f"{folder}/oncometric", os.X_OK)]
    assert resume(PATH=os.pathsep.join(folders), ONCOMETRIC_PYTHON=sys.executable).succeeded().executed == STEPS


def test_saved_models_run_into_the_folder_that_holds_them(tmp_path):
    cohort = write_cohort(tmp_path)
    first = DEFAULT.run(tmp_path, *cohort, "--negative", "A", "--positive", "B", *NO_EVALUATION).succeeded()
    trained = first.results / "cohort/kitml-pooled"
    (trained / "notes.tsv").write_text("mine")
    before = calls(first)

    renamed = read(tmp_path / "query.tsv").assign(probe=lambda table: "p" + table["gene"])
    renamed[["probe", "016", "017"]].to_csv(tmp_path / "probes.csv", index=False)
    renamed[["probe", "gene"]].to_csv(tmp_path / "map.csv", index=False)
    (tmp_path / "groups.csv").write_text("sample,label\n016,treated\n017,untreated\n")
    second = STRICT.run(
        tmp_path,
        *("--model", trained / "model.h5ad", "--severity_model", trained / "severity_model.h5ad"),
        *("--query", "probes.csv", "--query_gene_map", "map.csv", "--samples", "groups.csv"),
    ).succeeded()
    assert calls(second, "cohort/saved-model") == before
    groups = read(second.results / "cohort/saved-severity-model/severity_groups.tsv").set_index("group")
    assert list(groups.loc[["treated", "untreated"], "anchored"]) == pytest.approx([0, 1], abs=0.15)
    assert sorted(path.name for path in trained.iterdir()) == ["model.h5ad", "notes.tsv", "severity_model.h5ad"]
    assert len(list(second.results.glob("earlier_runs/*/cohort/kitml-pooled/predictions.tsv"))) == 1


def test_a_file_of_the_users_is_never_overwritten(tmp_path):
    mine = tmp_path / "results/cohort/report.xlsx"
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    run = DEFAULT.run(tmp_path, *write_cohort(tmp_path))
    assert run.status != 0 and f"would overwrite {mine}" in run.output
    assert mine.read_text() == "mine"


COUNT_THREADS = """
import atexit, json

@atexit.register
def count():
    import pyarrow, threadpoolctl
    pools = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
    json.dump([*pools, pyarrow.cpu_count()], open("threads.json", "w"))
"""


def test_from_a_git_url_on_a_large_node_tasks_keep_within_their_cpus(tmp_path):
    source, empty = copy_pipeline(tmp_path / "source"), tmp_path / "empty"
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in ("init --initial-branch main", "add .", "commit --message pipeline", "clone --bare . ../repo.git"):
        subprocess.run(["git", *identity, *command.split()], cwd=source, check=True, capture_output=True)
    empty.mkdir()
    (source / "python/sitecustomize.py").write_text(COUNT_THREADS)
    run = DEFAULT.run(
        empty,
        *("-r", "main", *write_cohort(tmp_path), *NO_EVALUATION),
        pipeline=f"file:{tmp_path}/repo.git",
        NXF_ASSETS=str(tmp_path / "assets"),
        PYTHONPATH=str(source / "python"),
        OMP_NUM_THREADS="64",
        OPENBLAS_NUM_THREADS="64",
    ).succeeded()
    assert calls(run) == {"016": "A", "017": "B"}
    assert json.loads((run.results / "pipeline_info/versions.json").read_text())["commit"]
    counts = [json.loads(path.read_text()) for path in empty.glob("work/*/*/threads.json")]
    assert set(run.tasks["cpus"]) == {1}
    assert [max(pools) for pools in counts] == [1] * len(STEPS)


def test_every_step_has_a_stub_that_gives_its_version_and_requests_follow_the_inputs_size(tmp_path):
    write_cohort(tmp_path)
    os.truncate(tmp_path / "expression.tsv", 10**8)
    (tmp_path / "cohorts.csv").write_text("id,expression\nlarge,expression.tsv\nsmall,samples.tsv\n")
    everything = "--query query.tsv --negative A --positive B --repeats 2 --split_megabytes 0"
    everything += " --adapt query.tsv --export"
    run = STRICT.run(tmp_path, "-stub", "--input", "cohorts.csv", *everything.split()).succeeded()
    steps = set(run.tasks["name"].str.split().str[0].str.lower())
    assert steps - {"import_local"} == {path.name for path in ROOT.glob("modules/*")}

    versions = [yaml.safe_load(path.read_text()) for path in tmp_path.glob("work/*/*/versions.yml")]
    assert [list(task.values()) for task in versions] == [[{"oncometric": __version__}]] * len(run.tasks)

    memory = run.tasks.set_index("name")["memory"]
    assert float(memory["IMPORT (large)"].removesuffix(" GB")) > 1.2
    assert memory["IMPORT (small)"] == "1 GB"
