"""Write the Galaxy tools' test data: a synthetic cohort at two sites, and the results that later tools take.

The text files never change, and are committed. The .h5ad and .rds files follow the packages, and are not.
"""

import random
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import rdata

from oncometric.cli import main

FOLDER = Path(__file__).parents[2] / "galaxy/test-data"
SEVERITY = {"healthy": 0, 'mild & "early"': 0.5, "Crohn's >5%": 1}
LOG_CHANGES = {
    f"{kind}{number}": change
    for kind, change, count in [("UP", 3, 10), ("DOWN", -3, 10), ("FLAT", 0, 40)]
    for number in range(1, count + 1)
}


def write_table(path, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


def write_cohort(folder):
    draw = random.Random(0)
    # The genes that change hold few of the reads, as in a real library.
    levels = {gene: draw.uniform(6, 8) if change else draw.uniform(12, 14) for gene, change in LOG_CHANGES.items()}

    def counts(label, noise, levels=levels):
        logs = (levels[gene] + SEVERITY[label] * change for gene, change in LOG_CHANGES.items())
        return [round(2 ** (log + draw.uniform(-noise, noise))) for log in logs]

    cohort = {f"S{number:02}": label for number, label in enumerate([*SEVERITY] * 12, 1)}
    columns = [counts(label, 0.5) for label in cohort.values()]
    write_table(folder / "counts.tsv", [["gene", *cohort], *zip(levels, *columns, strict=True)])
    # New samples lie well inside their classes, so that no test hangs on a threshold.
    new = dict(zip(["new1", "new2", "new3@lab"], SEVERITY, strict=True))
    for sample, label in new.items():
        write_table(folder / f"{sample}.counts", zip(levels, counts(label, 0.4), strict=True))
    sheet = [
        [sample, label, "ill" if SEVERITY[label] else "well, untreated", ["north", "south"][row % 2], "Leeds"]
        for row, (sample, label) in enumerate((cohort | new).items())
    ]
    write_table(folder / "samples.tsv", [["sample", "label", "Doctor's call [#1]", "site", "lab"], *sheet])
    write_table(folder / "gene_map.tsv", [[gene, f"{gene}_new"] for gene in levels])
    write_table(folder / "genes.txt", [[gene] for gene in levels if not gene.startswith("DOWN")])
    write_table(folder / "hierarchy.tsv", [[label, "unwell"] for label, severity in SEVERITY.items() if severity])

    # Another site shifts each gene by its own amount.
    shifted = {gene: level + draw.uniform(-1, 1) for gene, level in levels.items()}
    local = {f"L{number:02}": label for number, label in enumerate([*SEVERITY] * 8, 1)}
    matrix = pd.DataFrame({sample: counts(label, 0.4, shifted) for sample, label in local.items()}, index=[*levels])
    rdata.write_rds(folder / "local.rds", matrix.astype(float))
    local_sheet = [[sample, label, "St Mary's"] for sample, label in local.items()]
    write_table(folder / "local_samples.tsv", [["sample", "label", "lab"], *local_sheet])
    write_table(folder / "local_new.counts", zip(levels, counts("Crohn's >5%", 0.4, shifted), strict=True))


def write_results(folder):
    def run(*arguments):
        main(list(map(str, arguments)), standalone_mode=False)

    cohort = [folder / "counts.tsv", "--samples", folder / "samples.tsv"]
    local = [folder / "local.rds", "--samples", folder / "local_samples.tsv"]
    evaluations = {
        "repeat1": ["--only-repeat", 1],
        "repeat2": ["--only-repeat", 2],
        "other_cohort": ["--label", "Doctor's call [#1]", "--name", "St Mary's"],
    }
    with TemporaryDirectory() as scratch, chdir(scratch):
        run("train", *cohort, "--output", "model.h5ad")
        run("adapt", "model.h5ad", folder / "local.rds", "--output", "adapted.h5ad")
        for name, model in {"unadapted_calls": "model.h5ad", "adapted_calls": "adapted.h5ad"}.items():
            run("classify", model, *local, "--outdir", ".")
            Path("predictions.h5ad").rename(f"{name}.h5ad")
        run("classify", "model.h5ad", *sorted(folder.glob("new*.counts")), "--outdir", ".")
        run("severity", *cohort, "--negative", "healthy", "--positive", "Crohn's >5%", "--outdir", ".")
        for name, options in evaluations.items():
            run("evaluate", *cohort, "--folds", 3, "--repeats", 2, *options, "--outdir", ".")
            Path("evaluation.h5ad").rename(f"{name}.h5ad")
        for result in Path().glob("*.h5ad"):
            shutil.copy(result, folder)


if __name__ == "__main__":
    write_cohort(FOLDER)
    write_results(FOLDER)
