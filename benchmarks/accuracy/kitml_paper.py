"""Tables III to V and Figures 3 to 5 of the KITML paper."""

from itertools import product
from pathlib import Path
from time import perf_counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from runs import UNPROCESSED, Runs, markdown

from oncometric import score_severity
from oncometric.learners.base import learner_for
from oncometric.methods import DEFAULT_METHOD
from oncometric.stats.folds import codes
from oncometric.steps.compare_methods import _comparison as comparison

PUBLISHED = pd.read_table(Path(__file__).with_name("published_kitml.tsv"), index_col=["measure", "cohort"])
METHODS = list(PUBLISHED.columns)
PUBLISHED_P = {
    "macro_f": [6.1e-4, 6.1e-5, 6.1e-5, 6.1e-5, 6.1e-5, 6.1e-5, 1.8e-4, 0.02],
    "auc": [0.0471, 3.6e-4, 1.2e-4, 4.8e-4, 4.2e-4, 0.0083, 0.0034, 0.2939],
}
STAGED = ("bladder-dyrskjot", "prostate-true", "ovary-karlan")


def report(runs: Runs, repeats: dict[str, int]) -> str:
    cohorts = list(PUBLISHED.loc["auc"].index)
    theirs = runs.metrics(cohorts, {method: repeats[method] for method in METHODS}, "unprocessed")
    ours = runs.metrics(cohorts, {DEFAULT_METHOD: repeats[DEFAULT_METHOD]})
    means = pd.concat([theirs, ours]).groupby(["cohort", "method"], sort=False).mean()
    _plot_accuracy_by_k(means, runs.outdir / "accuracy_by_k.png")
    _plot_run_times(runs.kept("run-times", lambda: _run_times(runs, cohorts)), runs.outdir / "run_times.png")
    _plot_severity(runs, runs.outdir / "severity.png")
    sections = {
        "Table III: macro F (Eq. 23)": _beside_published(means, "macro_f"),
        "Table IV: multi-class AUC": _beside_published(means, "auc"),
        "Table V: one-sided Wilcoxon p-values": _p_values(means),
    }
    tables = "\n\n".join(f"### {title}\n\n{markdown(table)}" for title, table in sections.items())
    kitml = theirs[theirs["method"] == "kitml"]
    honest = kitml["accuracy"].mean()
    hindsight = kitml.filter(regex=r"^k\d").max(axis=1).mean()
    return (
        f"{tables}\n\nkitml's accuracy is {honest:.3f}, and would be {hindsight:.3f} with k chosen on the test folds."
    )


def _beside_published(means: pd.DataFrame, measure: str) -> pd.DataFrame:
    measured = means[measure].unstack()
    published = PUBLISHED.loc[measure].copy()
    for table in (measured, published):
        table.loc["**mean**"] = table.mean()
    cells = measured[[DEFAULT_METHOD, *METHODS]].map("{:.3f}".format)
    cells[METHODS] += published.map(" ({:.3f})".format)
    return cells


def _p_values(means: pd.DataFrame) -> pd.DataFrame:
    tests = comparison(means.reset_index()).set_index(["measure", "method", "other"])["p_value"].sort_index()
    rows = {}
    for measure, published in PUBLISHED_P.items():
        ours = tests[measure, DEFAULT_METHOD]
        theirs = tests[measure, "kitml"]
        rows[f"kitml, {measure}"] = {
            other: f"{theirs[other]:.2g} ({p:.2g})" for other, p in zip(METHODS[1:], published, strict=True)
        }
        rows[f"{DEFAULT_METHOD}, {measure}"] = ours.map("{:.2g}".format)
    return pd.DataFrame(rows).T[METHODS].fillna("").rename_axis("better than")


def _plot_accuracy_by_k(means: pd.DataFrame, path: Path) -> None:
    figure, panels = plt.subplots(3, 5, figsize=(11, 6), sharex=True, layout="constrained")
    for panel, (cohort, table) in zip(panels.flat, means.groupby("cohort"), strict=False):
        for method in (DEFAULT_METHOD, "kitml", "euclidean"):
            by_k = table.loc[(cohort, method)].filter(regex=r"^k\d")
            panel.plot(range(1, 12), by_k, marker=".", label=method)
        panel.set_title(cohort, fontsize=10)
    panels[-1, -1].axis("off")
    panels[-1, -1].legend(*panels[0, 0].get_legend_handles_labels(), loc="center", frameon=False)
    figure.supxlabel("k")
    figure.supylabel("Held-out accuracy")
    figure.savefig(path, dpi=80)


def _run_times(runs: Runs, cohorts: list[str]) -> pd.DataFrame:
    """One fit on each whole cohort, untuned as in the paper."""
    rows = []
    for name, method in product(cohorts, (DEFAULT_METHOD, "kitml", "itml", "lmnn")):
        cohort = runs.cohort(name)
        y = codes(cohort.obs["label"])
        learner = learner_for(method, cohort.n_obs)
        start = perf_counter()
        list(learner.path(cohort.X, y, 0, [learner.grid[len(learner.grid) // 2]]))
        rows.append((name, method, perf_counter() - start))
    return pd.DataFrame(rows, columns=["cohort", "method", "seconds"])


def _plot_run_times(times: pd.DataFrame, path: Path) -> None:
    seconds = times.pivot(index="cohort", columns="method", values="seconds")
    figure, panel = plt.subplots(figsize=(11, 3.5), layout="constrained")
    seconds.plot.bar(ax=panel, logy=True, rot=30, xlabel="", ylabel="Seconds for one fit")
    figure.savefig(path, dpi=80)


def _plot_severity(runs: Runs, path: Path) -> None:
    figure, panels = plt.subplots(1, 3, figsize=(11, 3), layout="constrained")
    for panel, name in zip(panels, STAGED, strict=True):
        stages = runs.catalogue.loc[name, "stages"].split(",")
        for shift, method, options in ((-0.06, DEFAULT_METHOD, {}), (0.06, "kitml", UNPROCESSED)):
            result = score_severity(runs.cohort(name), stages[0], stages[-1], method=method, **options)
            groups = result.groups.set_index("group").loc[stages]
            panel.errorbar(np.arange(3) + shift, groups["score"], groups["sd"], fmt="o-", capsize=3, label=method)
        panel.set_xticks(range(3), stages)
        panel.set_title(name, fontsize=10)
    panels[0].set_ylabel("Severity (Eq. 18) ± SD")
    panels[0].legend(frameon=False)
    figure.savefig(path, dpi=80)
