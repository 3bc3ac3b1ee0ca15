"""Real results of a small cohort whose names would all be mangled by a browser or a spreadsheet."""

import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import synthetic
from synthetic import run

CLASSES = {"A": "<b>bold</b>", "B": "=1+1", "C": "001"}
GENES = {"G00": "1-Mar", "G03": "<b>gene</b>"}


def named(values):
    return values.rename(columns=GENES)


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """Every step's result, and the report of them all. Each new sample is built to get one status."""
    folder = tmp_path_factory.mktemp("study")
    kinds = list("ABC" * 14)
    sheet = {
        "batch": [f"<b>{n % 2}" for n in range(42)],
        "site": ["</script><b>site</b>"] * 42,
        "age": range(30, 72),
        "record": [f"MRN-{n}" for n in range(42)],
    }
    labels = [CLASSES[kind] for kind in kinds]
    files = synthetic.write(folder, named(synthetic.samples(kinds)), labels, **sheet)

    new = synthetic.samples(list("ABCAAA"), seed=1)
    for row, kind in enumerate("ABC"):
        new.iloc[row] = synthetic.samples([kind] * 4, seed=row + 3).mean()
    new.iloc[3] = (new.iloc[0] + new.iloc[1]) / 2
    new.iloc[4, 30:] += np.resize([6, -4], 20)
    new.iloc[5, :45] = np.nan
    new.index = pd.Index(["<b>new</b>", "007", "../Third", "halfway", "stranger", "broken"])
    query = synthetic.write(folder, named(new), name="query")

    cohort = folder / "cohort.h5ad"
    model = folder / "model.h5ad"
    run("import", *files, "--output", cohort)
    run("train", cohort, "--keep", "site,age,record", "--output", model)
    run("classify", model, *query, "--outdir", folder)
    run("severity", cohort, "--negative", CLASSES["A"], "--positive", CLASSES["B"], "--outdir", folder)
    quick = ["--folds", 3, "--repeats", 2, "--baselines", "euclidean"]
    run("evaluate", cohort, *quick, "--name", "<b>study</b>", "--outdir", folder)
    run("report", folder, "--output", folder / "out" / "report.html")
    return SimpleNamespace(
        folder=folder,
        out=folder / "out",
        page=folder / "out" / "report.html",
        cohort=cohort,
        model=model,
        query=query[0],
        classes=list(CLASSES.values()),
        calls=synthetic.table(folder / "predictions.tsv").set_index("sample"),
        neighbours=synthetic.table(folder / "neighbours.tsv").groupby("sample")["neighbour"].agg(list),
    )


@pytest.fixture(scope="session")
def wordy(tmp_path_factory):
    """The report with the most to fit in: 22 classes and four kept columns with long names, and 66 new samples."""
    folder = tmp_path_factory.mktemp("wordy")
    disease = "B-lymphoblastic leukaemia with KMT2A rearrangement, type {}".format
    values = synthetic.noise(176, genes=176)
    for row in range(176):
        values.iloc[row, row % 22 * 8 : row % 22 * 8 + 8] += 1.5 if row % 22 < 2 else 4
    values.index = [f"TCGA-AB-2803-03A-01T-0734-13-{n:03}" for n in range(176)]
    values.columns = [f"ENSG00000141{n:03}.17" for n in range(176)]
    labels = [disease(n % 22) for n in range(176)]
    kept = {
        "batch": [f"Sequencing run {n // 22}" for n in range(110)],
        "Response to induction": ["Complete remission with residual disease"] * 110,
        "Treatment protocol": ["Interfant-06, high-risk arm"] * 110,
        "Site of first relapse": ["Bone marrow and central nervous system"] * 110,
    }
    files = synthetic.write(folder, values[:110], labels[:110], **kept)
    query = synthetic.write(folder, values[110:], [*labels[110:-2], labels[0], "Burkitt lymphoma"], name="query")
    model = folder / "model.h5ad"
    run("train", *files, "--keep", ",".join(kept), "--output", model)
    run("import", *files, "--output", folder / "cohort.h5ad")
    run("evaluate", *files, "--folds", 2, "--repeats", 1, "--baselines", "none", "--outdir", folder)
    run("classify", model, *query, "--outdir", folder)
    run("severity", *files, "--negative", disease(2), "--positive", disease(3), "--outdir", folder / "scale")
    run("severity", *query, "--model", folder / "scale/severity_model.h5ad", "--outdir", folder)
    run("report", folder, "--name-patients", "--output", folder / "out" / "report.html")
    return SimpleNamespace(folder=folder, page=folder / "out" / "report.html", disease=disease, kept=kept)


@pytest.fixture
def report(tmp_path):
    """Report on these results, and return the page."""

    def write(*arguments):
        run("report", *arguments, "--output", tmp_path / "out" / "report.html")
        return tmp_path / "out" / "report.html"

    return write


@pytest.fixture(scope="session")
def installed():
    """The path of a program that goes by one of these names. Without it, the test is skipped."""
    return lambda *names: next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is absent")


@pytest.fixture(scope="session")
def faults_of_layout():
    """A script that lists whatever runs off the page, is cut, or overprints a chart's other text."""
    return Path(__file__).with_name("faults_of_layout.js").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def pages_of(installed):
    """The text of each page of a PDF."""
    command = [installed("pdftotext"), "-layout", "-", "-"]
    return lambda pdf: subprocess.check_output(command, input=pdf).decode().split("\f")[:-1]
