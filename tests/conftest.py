import json
import os
import shutil
import subprocess

import pytest
from filelock import FileLock

from pipeline_runs import DEFAULT, IMAGE, Run


@pytest.fixture(scope="session")
def run_once(tmp_path_factory):
    """Share a run between tests, however many processes run them. `start` gets its folder."""
    base = tmp_path_factory.getbasetemp()

    def shared(name, start):
        folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
        folder.mkdir(exist_ok=True)
        outcome = folder / "outcome.json"
        with FileLock(folder / "lock"):
            if not outcome.exists():
                run = start(folder)
                outcome.write_text(json.dumps([run.status, run.output]))
        return Run(folder, *json.loads(outcome.read_text())).succeeded()

    return shared


@pytest.fixture(scope="session")
def example(run_once):
    """The demo."""
    return run_once("example", lambda folder: DEFAULT.run(folder, "-profile", "test"))


@pytest.fixture(scope="session")
def need():
    """Skip where an engine is absent, or fail if ONCOMETRIC_REQUIRE_ENGINES names it."""

    def check(engine):
        if not shutil.which(engine):
            reason = f"{engine} is not installed"
        elif engine in ("podman", "docker") and not _has_image(engine):
            reason = f"{engine} has no image {IMAGE}: run `make image ENGINE={engine}`"
        else:
            return
        required = engine in os.environ.get("ONCOMETRIC_REQUIRE_ENGINES", "").split(",")
        (pytest.fail if required else pytest.skip)(reason)

    return check


def _has_image(engine):
    return subprocess.run([engine, "image", "inspect", IMAGE], capture_output=True).returncode == 0
