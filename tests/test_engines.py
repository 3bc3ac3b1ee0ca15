"""The example gives the same answers on every engine. Each test skips where its engine is absent."""

import os
import shutil
import subprocess

import pytest

from oncometric import __version__
from pipeline_runs import DEFAULT, IMAGE, ROOT, assert_same_answers


def run_example(folder, profile, *arguments, **settings):
    least = ("--evaluate", "false", "--methods", "kitml-pooled")
    return DEFAULT.run(folder, "-profile", f"test,{profile}", *least, *arguments, **settings)


def assert_tasks_ran_with(run, text):
    wrappers = list(run.folder.glob("work/*/*/.command.run"))
    assert wrappers and all(text in wrapper.read_text() for wrapper in wrappers)


@pytest.mark.parametrize("engine", ["podman", "docker"])
def test_containers(engine, need, example, tmp_path):
    need(engine)
    run = run_example(tmp_path, engine)
    assert_same_answers(run, example)
    assert_tasks_ran_with(run, f"{engine} run")


@pytest.mark.parametrize("engine", ["apptainer", "singularity"])
def test_image_file(engine, need, example, tmp_path):
    need(engine)
    image = ROOT / f"dist/oncometric-{__version__}.sif"
    if not image.exists():
        pytest.skip(f"{image.name} is not built: run `make sif`")
    run = run_example(tmp_path, engine, "--container", image, config=f"{engine}.runOptions = '--userns'")
    assert_same_answers(run, example)
    assert_tasks_ran_with(run, str(image))


def test_conda(need, example, tmp_path):
    need("micromamba")
    # As for a user who installed nothing, the only oncometric is the launcher in bin/.
    folders = [folder for folder in os.get_exec_path() if not shutil.which("oncometric", path=folder)]
    run = run_example(tmp_path, "conda", config="conda.useMicromamba = true", PATH=os.pathsep.join(folders))
    assert_same_answers(run, example)
    assert_tasks_ran_with(run, "micromamba activate")


def test_slurm(need, example, tmp_path):
    need("slurmctld")
    if os.geteuid() != 0:
        pytest.skip("only root can start a private Slurm")
    within = ["unshare", "--net", ROOT / "tests/with-slurm"]
    run = run_example(tmp_path, "slurm", config="executor.pollInterval = '500 ms'", within=within)
    assert_same_answers(run, example)
    assert_tasks_ran_with(run, "#SBATCH --mem")
    assert sorted(run.tasks["native_id"]) == list(range(1, len(run.tasks) + 1))


def test_the_launcher_finds_the_images_package_far_from_the_checkout(need):
    need("podman")
    script = "cat > /tmp/oncometric && bash /tmp/oncometric --version"
    command = ["podman", "run", "--rm", "--interactive", "--network=none", IMAGE, "sh", "-c", script]
    launcher = (ROOT / "bin/oncometric").read_text()
    assert __version__ in subprocess.run(command, input=launcher, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    ("site", "executor"), [("aws-batch", "awsbatch"), ("google-batch", "google-batch"), ("kubernetes", "k8s")]
)
def test_cloud_templates_are_valid_configuration(site, executor, tmp_path):
    """Only parsed: running one would call an outside service."""
    no_plugins = {"NXF_OFFLINE": "true", "NXF_PLUGINS_DEFAULT": "false"}
    run = DEFAULT(tmp_path, "-c", ROOT / f"conf/sites/{site}.config", "config", "-flat", ROOT, **no_plugins)
    assert f"process.executor = '{executor}'" in run.succeeded().output
    assert f"params.container = 'YOUR_REGISTRY/oncometric:{__version__}'" in run.output
