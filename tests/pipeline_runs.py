"""Run the real Nextflow and the real commands, and read what they wrote."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oncometric import __version__

ROOT = Path(__file__).parents[1]
LEUKAEMIA = ROOT / "test_data/leukaemia"
BLADDER = ROOT / "test_data/bladder"
METHODS = ("kitml-pooled", "kitml", "mdm")
IMAGE = f"localhost/oncometric:{__version__}"
INSTALLED = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
PIPELINE = ["main.nf", "nextflow.config", "nextflow_schema.json", "environment.yml"]
PIPELINE += ["bin", "conf", "modules", "workflows", "python/oncometric"]
SCHEMA = json.loads((ROOT / "nextflow_schema.json").read_text())
PARAMETERS = {name: spec for group in SCHEMA["$defs"].values() for name, spec in group["properties"].items()}


def read(path):
    return pd.read_csv(path, sep="\t", dtype={"sample": str, "predicted": str, "group": str, "label": str})


def oncometric(*arguments):
    subprocess.run([sys.executable, "-m", "oncometric", *map(str, arguments), "--threads=1"], check=True)


@dataclass
class Run:
    folder: Path
    status: int
    output: str

    @property
    def results(self):
        return self.folder / "results"

    @property
    def tasks(self):
        trace = read(self.results / "pipeline_info/trace.tsv")
        return trace.assign(name=trace["name"].str.replace(r".*ONCOMETRIC_", "", regex=True))

    @property
    def executed(self):
        return sorted(self.tasks.query("status != 'CACHED'")["name"])

    def succeeded(self):
        assert self.status == 0, self.output
        return self


@dataclass(frozen=True)
class Nextflow:
    """The default engine guesses the types of parameters. The strict one parses as the newest releases do."""

    strict: bool = False

    @property
    def program(self):
        fetched = ROOT / ".tools" / ("nextflow-25.04.4" if self.strict else "nextflow-24.10.8") / "nextflow"
        for program in filter(None, [shutil.which("nextflow"), shutil.which(fetched)]):
            if not self.strict or _release(program) >= (25, 4):
                return program
        pytest.skip(f"no Nextflow {'25.04' if self.strict else '24.10'} or later: `make test` fetches one")

    def environment(self, **variables):
        strict = {"NXF_SYNTAX_PARSER": "v2", "NXF_DISABLE_PARAMS_TYPE_DETECTION": "true"} if self.strict else {}
        return os.environ | {"PATH": INSTALLED, "NXF_ANSI_LOG": "false"} | strict | variables

    def __call__(self, folder, *arguments, within=(), **variables):
        finished = subprocess.run(
            [*within, self.program, *map(str, arguments)],
            cwd=folder,
            env=self.environment(**variables),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=1200,
        )
        return Run(folder, finished.returncode, finished.stdout)

    def run(self, folder, *arguments, pipeline=ROOT, config="", **variables):
        if config:
            (folder / "extra.config").write_text(config)
            arguments += ("-c", "extra.config")
        return self(folder, "run", pipeline, *arguments, **variables)


@cache
def _release(program):
    text = subprocess.run([program, "-v"], capture_output=True, text=True, check=True).stdout
    return tuple(map(int, re.search(r"(\d+)\.(\d+)", text).groups()))


DEFAULT, STRICT = Nextflow(), Nextflow(strict=True)
on_both_engines = pytest.mark.parametrize("nextflow", [DEFAULT, STRICT], ids=["default", "strict"])


def copy_pipeline(folder):
    for name in PIPELINE:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    return folder


def write_cohort(folder, labels=("A", "B"), seed=0, noise=0.3, per_class=8, prefix="", shift=0):
    """Write a small, separable cohort and two new samples. Return the parameters that name them.

    With a `shift`, they come from another site, which moves each gene by about that much.
    """
    folder.mkdir(parents=True, exist_ok=True)
    centres = np.random.default_rng(0).normal(8, 2, (len(labels), 50))
    random = np.random.default_rng(seed + 1)
    classes = [*np.repeat(range(len(labels)), per_class), 0, 1]
    values = centres[classes] + random.normal(0, noise, (len(classes), 50)) + random.normal(0, shift, 50)
    ids = [f"{prefix}{number:03}" for number in range(len(classes))]
    matrix = pd.DataFrame(values.T, [f"G{number}" for number in range(50)], ids).rename_axis("gene")
    matrix[ids[:-2]].to_csv(folder / "expression.tsv", sep="\t")
    matrix[ids[-2:]].to_csv(folder / "query.tsv", sep="\t")
    sheet = pd.DataFrame({"sample": ids, "label": np.take(labels, classes)})
    sheet[:-2].to_csv(folder / "samples.tsv", sep="\t", index=False)
    sheet[-2:].to_csv(folder / "query_samples.tsv", sep="\t", index=False)
    return [word for name in ("expression", "samples", "query") for word in (f"--{name}", folder / f"{name}.tsv")]


def write_sample_folders(query, folder, names):
    """Write each sample of a matrix as NAME/abundance.tsv, where only the folder says whose it is."""
    matrix = read(query)
    for name, column in zip(names, matrix.columns[1:], strict=True):
        (folder / name).mkdir()
        matrix[["gene", column]].to_csv(folder / name / "abundance.tsv", sep="\t", index=False, header=False)


def calls(run, folder="cohort/kitml-pooled"):
    return read(run.results / folder / "predictions.tsv").set_index("sample")["predicted"].to_dict()


def assert_same_table(first, second, ignoring=()):
    tables = [read(path).drop(columns=list(ignoring), errors="ignore") for path in (first, second)]
    pd.testing.assert_frame_equal(*tables, rtol=1e-4, atol=1e-4)


def assert_same_answers(run, example):
    """The example's predictions and severity scores, by the default method."""
    run.succeeded()
    answers = {"leukaemia": "predictions", "leukaemia-site": "predictions", "bladder": "severity_samples"}
    for cohort, table in answers.items():
        name = f"{cohort}/kitml-pooled/{table}.tsv"
        # The id of a model follows every bit of its values, which other builds of the libraries round differently.
        assert_same_table(run.results / name, example.results / name, ignoring=["model"])
