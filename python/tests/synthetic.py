"""Small cohorts with a known answer, and the command line as a function."""

import numpy as np
import pandas as pd
from anndata import AnnData
from click.testing import CliRunner

from oncometric.cli import main

GENES = [f"G{n:02}" for n in range(50)]
LEVELS = np.random.default_rng(0).uniform(6, 11, len(GENES))
MARKERS = {"A": slice(0, 3), "B": slice(3, 6), "C": slice(20, 30)}


def samples(labels, seed=0, effect=4.0, prefix="S"):
    """Log values, samples by genes. Each class raises genes of its own."""
    values = LEVELS + np.random.default_rng(seed).normal(0, 0.5, (len(labels), len(GENES)))
    for row, label in enumerate(labels):
        values[row, MARKERS[label]] += effect
    return pd.DataFrame(values, index=[f"{prefix}{n + 1}" for n in range(len(labels))], columns=GENES)


def cohort(values, labels, **columns):
    obs = pd.DataFrame({"label": list(labels), **columns}, index=values.index)
    return AnnData(values.to_numpy(copy=True), obs=obs, var=pd.DataFrame(index=values.columns))


def noise(n, genes=200, seed=0):
    values = np.random.default_rng(seed).normal(size=(n, genes))
    return pd.DataFrame(values).rename(index="S{}".format, columns="G{:04}".format)


def write(folder, values, labels=None, name="train", **columns):
    """Write the matrix and its sheet, and return them as a command's arguments."""
    matrix, sheet = folder / f"{name}.tsv", folder / f"{name}_samples.tsv"
    values.T.rename_axis("gene").to_csv(matrix, sep="\t")
    if labels is None:
        return [matrix]
    cohort(values, labels, **columns).obs.rename_axis("sample").to_csv(sheet, sep="\t")
    return [matrix, "--samples", sheet]


def run(*arguments, fails=False):
    """Run a command, and return what it printed."""
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == (2 if fails else 0), result.output
    return result.output


def table(path):
    text = dict.fromkeys(["sample", "label", "predicted", "neighbour", "group", "self_match", "call", "model"], str)
    numbers = ["probability", "score", "anchored", "low", "high", "recall"]
    return pd.read_csv(path, sep="\t", dtype=text, keep_default_na=False, na_values=dict.fromkeys(numbers, ""))


BASE_LABELS = list("AAAAAABBBBBB")
BASE = samples(BASE_LABELS)
QUERY_LABELS = list("ABAB")
QUERY = samples(QUERY_LABELS, seed=1, prefix="Q")
