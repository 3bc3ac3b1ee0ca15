"""Time whole commands, each in a process of its own."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import read_h5ad
from timing import BEFORE, OURS, PROJECT, Row, Version, apart, best_of, files, load, timed, write_cohort

EXAMPLE = PROJECT / "test_data/leukaemia"
LARGE_GENES = 20_000
LARGE_CLASSES = 30
USUAL_SAMPLES = 100
USUAL_GENES = 5000


def start_up_rows(scratch: Path) -> Iterator[Row]:
    model = scratch / "example.h5ad"
    one = scratch / "one.tsv"
    OURS.oncometric("train", *files(EXAMPLE), "--output", model)
    pd.read_table(EXAMPLE / "query.tsv.gz").iloc[:, :2].to_csv(one, sep="\t", index=False)
    for work, arguments, peer in [
        ("`classify`, one sample", ["classify", model, one, "--outdir", scratch / "calls"], "import anndata"),
        ("`oncometric --help`", ["--help"], "import numpy"),
    ]:
        theirs = best_of(3, OURS.run, sys.executable, "-c", peer)
        yield Row(work, best_of(3, OURS.oncometric, *arguments), f"`{peer}`", theirs, 2)


def evaluate_rows(scratch: Path, cohorts: Path, before: Version) -> Iterator[Row]:
    for name, repeats in (("su", 5), ("tcga-pancan", 1)):
        seconds = []
        f1 = []
        for version in (OURS, before):
            outdir = scratch / f"{name}{len(seconds)}"
            cost = version.oncometric("evaluate", *files(cohorts / name), "--repeats", repeats, "--outdir", outdir)
            seconds.append(cost.seconds)
            f1.append(pd.read_table(outdir / "metrics.tsv", index_col="method")["macro_f1"])
        note = "F1: " + ", ".join(f"{method} {f1[0][method]:.3f} ({was:.3f})" for method, was in f1[1].items())
        yield Row(f"`evaluate --repeats {repeats}`, `{name}`", seconds[0], BEFORE, seconds[1], 1 / 4, note)


def pipeline_rows(scratch: Path, nextflow: Path, before: Version) -> Iterator[Row]:
    inputs = ["--expression", *files(EXAMPLE), "--query", EXAMPLE / "query.tsv.gz"]
    seconds = []
    tasks = []
    for version in (OURS, before):
        folder = scratch / f"run{len(seconds)}"
        folder.mkdir()
        seconds.append(version.run(nextflow, "run", version.checkout, *inputs, "--outdir", "out", cwd=folder).seconds)
        (trace,) = (folder / "out/pipeline_info").glob("*trace*")
        tasks.append(len(pd.read_table(trace)))
    note = f"{tasks[0]} tasks ({tasks[1]})"
    yield Row("The pipeline, on the example's leukaemia files", seconds[0], BEFORE, seconds[1], 1 / 2.5, note)


def size_rows(scratch: Path, folder: Path, before: Version) -> Iterator[Row]:
    megabytes = []
    for version in (OURS, before):
        model = scratch / f"model{len(megabytes)}.h5ad"
        version.oncometric("train", *files(folder), "--output", model)
        megabytes.append(model.stat().st_size / 1e6)
    values = load(folder)[0].nbytes / 1e6
    yield Row(f"The model of `{folder.name}`", megabytes[0], "its values", values, 1, f"({megabytes[1]:.0f} MB)", "MB")


def gram_seconds(cohort: Path) -> float:
    X = read_h5ad(cohort).X
    return timed(np.matmul, X, X.T)[0]


def large_rows(scratch: Path, samples: int, before: Version) -> Iterator[Row]:
    cohort = scratch / "cohort.h5ad"
    query = scratch / "query.h5ad"
    for seed, path in enumerate((cohort, query), start=1):
        apart(write_cohort, path, samples, LARGE_GENES, LARGE_CLASSES, seed)
    truth = read_h5ad(query, backed="r").obs["label"].to_numpy()
    trained = []
    classified = []
    right = []
    for version in (OURS, before):
        outdir = scratch / f"version{len(right)}"
        trained.append(version.oncometric("train", cohort, "--output", outdir / "model.h5ad"))
        classified.append(version.oncometric("classify", outdir / "model.h5ad", query, "--outdir", outdir))
        right.append(np.mean(pd.read_table(outdir / "predictions.tsv")["predicted"].to_numpy() == truth))

    work = f"`train`, {samples:,} by {LARGE_GENES:,}"
    gram = apart(gram_seconds, cohort)
    yield Row(work, trained[0].seconds, "one product XXᵀ", gram, 1.2, f"({trained[1].seconds:.3g} s)")
    yield Row(work, trained[0].gigabytes, "the target", 4, 1, f"({trained[1].gigabytes:.1f} GB)", "GB")
    note = f"{classified[0].gigabytes:.1f} GB ({classified[1].gigabytes:.1f}), {right[0]:.1%} right ({right[1]:.1%})"
    work = f"`classify`, {samples:,} against {samples:,}"
    yield Row(work, classified[0].seconds, BEFORE, classified[1].seconds, 1 / 3, note)


def growth(scratch: Path, methods: tuple[str, ...] = ()) -> pd.DataFrame:
    """Each command and route at the usual size, and with ten times the samples. Or `train`, by each of `methods`."""
    table = {}
    for samples in (USUAL_SAMPLES, 10 * USUAL_SAMPLES):
        folder = scratch / str(samples)
        folder.mkdir()
        for seed, (name, shift) in enumerate({"cohort": 0, "query": 0, "local": 1}.items(), start=1):
            write_cohort(folder / f"{name}.h5ad", samples, USUAL_GENES, 4, seed, shift)
        read_h5ad(folder / "cohort.h5ad").to_df().T.round(4).to_csv(folder / "cohort.tsv", sep="\t")
        commands = {
            f"`train --method {name}`": f"train cohort.h5ad --method {name} --output other.h5ad" for name in methods
        }
        table[f"{samples:,} samples"] = {
            name: str(OURS.run(sys.executable, "-m", "oncometric", *command.split(), cwd=folder))
            for name, command in (commands or COMMANDS).items()
        }
    return pd.DataFrame(table)


COMMANDS = {
    "`import`": "import cohort.tsv --output imported.h5ad",
    "`train`": "train cohort.h5ad --output results/model.h5ad",
    "`train --panel 50`": "train cohort.h5ad --panel 50 --output panel.h5ad",
    "`classify`, with validation": "classify results/model.h5ad query.h5ad --outdir results",
    "`classify`, by a panel": "classify panel.h5ad query.h5ad --outdir by-panel",
    "`classify --site other`": "classify results/model.h5ad local.h5ad --site other --outdir other",
    "`adapt`": "adapt results/model.h5ad local.h5ad --output adapted.h5ad",
    "`export`": "export results/model.h5ad --output exported.h5ad",
    "`classify`, by an exported model": "classify exported.h5ad query.h5ad --outdir by-export",
    "`compare`, two sets of calls": "compare results/predictions.h5ad by-panel/predictions.h5ad --outdir compared",
    "`severity`": "severity cohort.h5ad --negative class0 --positive class1 --outdir results",
    "`evaluate --repeats 1 --panel 50`": "evaluate cohort.h5ad --repeats 1 --panel 50 --outdir results",
    "`report`": "report results --output report.html",
}
