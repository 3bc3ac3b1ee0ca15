"""The commands and code that the README, the tutorial and the Python page show."""

import re
import subprocess
import sys

import pytest

from pipeline_runs import DEFAULT, ROOT, read

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These install, or are this very run. `example` runs the demo's pipeline, and test_packaging.py the install.
TESTED_ELSEWHERE = {"make demo", "make test", "pip install ."}


def blocks(page, language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), flags=re.DOTALL))


@pytest.fixture
def checkout(tmp_path):
    (tmp_path / "test_data").symlink_to(ROOT / "test_data")
    return tmp_path


def run_page(page, folder):
    lines = [line for line in blocks(page, "sh").splitlines() if line.split("#")[0].strip() not in TESTED_ELSEWHERE]
    script = "\n".join(lines)
    if "nextflow run ." in script:
        script = script.replace("nextflow run .", f"'{DEFAULT.program}' run '{ROOT}'")
    subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=folder, env=DEFAULT.environment(), check=True)


def test_the_readme(checkout):
    run_page("README.md", checkout)
    by_command = read(checkout / "calls/predictions.tsv")
    by_pipeline = read(checkout / "results/cohort/saved-model/predictions.tsv")
    assert len(by_command) == 24
    assert list(by_pipeline["predicted"]) == list(by_command["predicted"])


def test_make_demo_runs_the_example():
    recipe = subprocess.check_output(["make", "--dry-run", "demo"], cwd=ROOT, text=True)
    assert "nextflow run . -profile test --outdir results" in recipe


def test_the_tutorial(checkout):
    run_page("docs/tutorial.md", checkout)
    assert len(list(checkout.glob("tutorial/report_cards/*.html"))) == 24
    assert set(read(checkout / "tutorial/withheld/predictions.tsv")["status"]) == {"outside_reference"}
    for route in ("alone", "site"):
        assert "T-ALL" in set(read(checkout / "tutorial" / route / "predictions.tsv")["call"])
    groups = read(checkout / "tutorial/bladder/severity_groups.tsv").set_index("group")
    assert 0.5 < groups.loc["superficial", "anchored"] < 1


def test_the_life_of_a_model(checkout):
    run_page("docs/models.md", checkout)
    assert read(checkout / "life/v1/validation_unknown_labels.tsv")["label"].tolist() == ["T-ALL"]
    assert "T-ALL" in set(read(checkout / "life/changes/changes.tsv")["call_after"])
    assert len(read(checkout / "life/elsewhere/predictions.tsv")) == 8


def test_the_python_page(checkout):
    printed = subprocess.check_output(
        [sys.executable, "-c", blocks("docs/python.md", "python")], cwd=checkout, text=True
    )
    assert "T-ALL" in printed
    assert "superficial" in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(), flags=re.MULTILINE)
            assert heading in {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}
