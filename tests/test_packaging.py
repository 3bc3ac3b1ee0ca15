"""The files that repeat a fact of the package agree with it, and the package installs."""

import re
import runpy
import shutil
import subprocess
import sys
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from oncometric import __version__
from oncometric.cli import main
from pipeline_runs import LEUKAEMIA, PARAMETERS, ROOT, SCHEMA, read

DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
# The modules name the files. The workflow takes these options from --methods, --repeats and --id.
SET_BY_THE_PIPELINE = {"output", "outdir", "gene_table", "model", "results", "expression"}
SET_BY_THE_PIPELINE |= {"options", "threads", "require_version", "method", "only_repeat", "name", "key"}
# The plan decides which tasks get these.
PLANNED = {"pseudonymize", "keep", "panel", "save_model"}
# A cohort carries the options of the steps that wrote it.
EARLIER_STEPS = {"train": ["import", "preprocess"]}


def test_the_schema_is_current():
    assert runpy.run_path(ROOT / "scripts/write_schema.py")["schema"]() == SCHEMA, "run `make schema`"


@pytest.mark.parametrize("command", main.commands)
def test_every_option_is_a_parameter_that_reaches_its_command(command):
    for name in {option.name for option in main.commands[command].params} - SET_BY_THE_PIPELINE:
        entries = [entry for key, entry in PARAMETERS.items() if entry.get("x-option", key) == name]
        steps = {step for entry in entries for step in entry.get("x-commands", [])}
        assert name in PLANNED or steps & {command, *EARLIER_STEPS.get(command, ["import"])}, name


def test_the_manual_lists_every_parameter():
    manual = (ROOT / "docs/pipeline.md").read_text()
    assert [name for name in PARAMETERS if f"`--{name}`" not in manual] == []


@pytest.mark.parametrize("command", main.commands)
def test_every_command_has_a_described_and_tested_module(command):
    module = ROOT / "modules" / command
    source, described = (module / "main.nf").read_text(), yaml.safe_load((module / "meta.yml").read_text())
    assert list(described["output"]) == re.findall(r"emit: (\w+)", source)
    # The pipeline learns from meta.yml which files a step will publish.
    files = [name for output, [shape] in described["output"].items() if output != "versions" for name in shape[1]]
    declared = re.findall(r'path\("\$\{.*?\}/(.*)"\), emit', source)
    assert [name.split("/")[-1] for name in files] == declared
    assert [name for item in described["input"][0] for name in item] == ["meta", *re.findall(r"path\((\w+),", source)]
    assert f"--require-version {__version__}" in source
    assert not re.search(r"params\.|publishDir|^include", source, re.MULTILINE)
    assert (module / "tests/main.nf.test").exists()


def test_all_versions_agree():
    mention = r"(?:oncometric(?:: ?|-)|--require-version |\bversion +=  *'|\"@TOOL_VERSION@\">)(\d+\.\d+\.\d+)"
    required = ["nextflow.config", "nextflow_schema.json", "galaxy/macros.xml", "modules/*/main.nf", "conf/sites/*"]
    for pattern in [*required, "README.md", "docs/*.md"]:
        found = {version for path in ROOT.glob(pattern) for version in re.findall(mention, path.read_text())}
        assert found == {__version__} or (not found and pattern not in required), pattern


def test_conda_gets_the_packages_dependencies():
    conda = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    assert {name.replace("python-xxhash", "xxhash") for name in conda} == {"python>=3.11", *DEPENDENCIES}


def test_the_lock_meets_the_packages_dependencies():
    locked = dict(re.findall(r"^([\w-]+)==(\S+)", (ROOT / "requirements.lock").read_text(), re.MULTILINE))
    for needed in map(Requirement, DEPENDENCIES):
        assert locked.get(canonicalize_name(needed.name), "0") in needed.specifier, f"{needed}: run `make lock`"


def test_the_wheel_works_outside_the_checkout(tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    subprocess.run([*pip, "install", "--no-deps", "--target", tmp_path / "site", *tmp_path.glob("*.whl")], check=True)
    for command in (
        ["train", LEUKAEMIA / "expression.tsv.gz", "--samples", LEUKAEMIA / "samples.tsv", "--output", "model.h5ad"],
        ["classify", "model.h5ad", LEUKAEMIA / "query.tsv.gz", "--outdir", "calls"],
        ["report", "model.h5ad", "calls", "--output", "report.html"],
    ):
        # `python -m` looks in the working folder first.
        subprocess.run([sys.executable, "-m", "oncometric", *command], cwd=tmp_path / "site", check=True)
    assert len(read(tmp_path / "site/calls/predictions.tsv")) == 24
    assert "T-ALL" in (tmp_path / "site/report.html").read_text()


@pytest.mark.parametrize(("prerequisite", "name"), [("python", "Python 3.11"), ("java", "Java 17"), ("mvn", "Maven")])
def test_a_missing_prerequisite_is_named_in_one_line(prerequisite, name, tmp_path):
    (tmp_path / "sed").symlink_to(shutil.which("sed"))
    command = [shutil.which("bash"), ROOT / "scripts/require", prerequisite]
    finished = subprocess.run(command, env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert finished.returncode == 1
    [line] = finished.stderr.splitlines()
    assert line.startswith(f"Missing: {name}")
