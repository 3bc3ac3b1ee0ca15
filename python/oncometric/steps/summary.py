"""The `merge` step: from held-out predictions to the tables of an evaluation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from oncometric.errors import InputError
from oncometric.files import about, stamp
from oncometric.methods import TITLES
from oncometric.model.neighbours import K_RANGE
from oncometric.stats import scores
from oncometric.steps.labelled import warn
from oncometric.steps.verdicts import verdicts

BY_BATCH = 0  # The "repeat" in which each batch is held out in turn.
SHARED = ("name", "cohort_id", "options", "notes", "design_warnings", "sizes")
TABLES = ("metrics", "classes", "confusion", "neighbour_counts", "always_wrong", "batches")


def merge(parts: Sequence[AnnData]) -> AnnData:
    """Join the parts of one evaluation, in whatever order they come, and summarise them."""
    shared = {key: about(parts[0])[key] for key in SHARED}
    fits = _in_order(pd.concat([about(part)["fits"] for part in parts], ignore_index=True), "fold")
    _check_parts(parts, fits)
    shared["options"] = shared["options"] | {"repeats": len(set(fits["repeat"]) - {BY_BATCH})}
    held_out = _in_order(pd.concat([part.obs for part in parts], ignore_index=True), "row")
    class_scores = np.concatenate([np.asarray(part.X) for part in parts])[held_out.index]
    right_by_k = np.concatenate([part.obsm["right_by_k"] for part in parts])[held_out.index]
    held_out, classes = held_out.reset_index(drop=True), parts[0].var_names

    coded = held_out.assign(
        y=classes.get_indexer(held_out["label"]),
        guess=classes.get_indexer(held_out["predicted"]),
        right=held_out["label"] == held_out["predicted"],
    )
    folded, fold_fits = coded[coded["repeat"] != BY_BATCH], fits[fits["repeat"] != BY_BATCH]
    tables = {
        "metrics": _metrics(coded, class_scores, fold_fits),
        "classes": _classes(folded, shared["sizes"]),
        "confusion": _confusion(folded, classes),
        "neighbour_counts": _neighbour_counts(folded, right_by_k),
        "always_wrong": _always_wrong(folded),
        "batches": _batches(coded[coded["repeat"] == BY_BATCH]),
    }
    unconverged = fits[~fits["converged"]].groupby("method").size()
    warnings = [f"{name} stopped short of its optimum in {n} fits." for name, n in unconverged.items()]
    uns = stamp(
        "evaluation",
        **shared,
        **tables,
        fits=fits.reset_index(drop=True),
        warnings=warn([*shared["design_warnings"], *warnings]),
        verdicts=verdicts(folded, len(classes)),
    )
    obs, var = held_out.rename(index=str), pd.DataFrame(index=classes)
    return AnnData(class_scores, obs=obs, var=var, obsm={"right_by_k": right_by_k}, uns=uns)


def _in_order(table: pd.DataFrame, then: str) -> pd.DataFrame:
    place = table["method"].map({name: index for index, name in enumerate(TITLES)})
    return table.loc[table.assign(place=place).sort_values(["place", "repeat", then]).index]


def _check_parts(parts: Sequence[AnnData], fits: pd.DataFrame) -> None:
    designs = [about(part)["options"] | {"repeats": None, "cohort": about(part)["cohort_id"]} for part in parts]
    if any(design != designs[0] for design in designs):
        raise InputError("These evaluations differ in cohort or options. To weigh cohorts, use 'compare'.")
    if fits.duplicated(["method", "repeat", "fold"]).any():
        raise InputError("The same repeat of a method is given twice. Give each part once.")
    if fits.groupby("method")["repeat"].agg(frozenset).nunique() > 1:
        raise InputError("The methods did not all run the same repeats. Give the missing parts too.")


def _metrics(coded: pd.DataFrame, class_scores: np.ndarray, fits: pd.DataFrame) -> pd.DataFrame:
    """Each repeat's folds are pooled and scored, and the repeats are averaged."""
    rows = []
    for method, runs in coded.groupby("method", sort=False):
        by_repeat = pd.DataFrame({n: _scores(run, class_scores) for n, run in runs.groupby("repeat")}).T
        folded, own_fits = runs[runs["repeat"] != BY_BATCH], fits[fits["method"] == method]
        repeats = by_repeat.drop(index=BY_BATCH, errors="ignore")
        low, high = scores.wilson_interval(repeats["accuracy"].mean(), np.array(folded["unit"].nunique()))
        row = {
            "method": method,
            **repeats.mean(),
            "seconds": own_fits["seconds"].mean(),
            "accuracy_low": float(low),
            "accuracy_high": float(high),
            **repeats.std().drop("accuracy").add_suffix("_sd"),
            "nonzero_weights": own_fits["nonzero_weights"].mean(),
            **_trust(folded),
        }
        if BY_BATCH in by_repeat.index:
            row |= dict(by_repeat.loc[BY_BATCH, ["accuracy", "macro_f1"]].add_prefix("batch_"))
        rows.append(row)
    return pd.DataFrame(rows)


def _scores(run: pd.DataFrame, class_scores: np.ndarray) -> dict[str, Any]:
    y, guess, n_classes = run["y"].to_numpy(), run["guess"].to_numpy(), class_scores.shape[1]
    return {
        "accuracy": run["right"].mean(),
        "macro_f1": scores.macro_f1(y, guess, n_classes),
        "macro_f": scores.macro_f(y, guess, n_classes),
        "auc": scores.hand_till_auc(y, class_scores[run.index]),
    }


def _trust(runs: pd.DataFrame) -> dict[str, float]:
    called = runs["status"] == "called"
    if runs["probability"].isna().any():
        return {}
    return {
        "calibration_error": scores.calibration_error(runs["probability"].to_numpy(), runs["right"].to_numpy()),
        "coverage": runs["covered"].mean(),
        "called": called.mean(),
        "called_accuracy": runs.loc[called, "right"].mean(),
    }


def _classes(folded: pd.DataFrame, sizes: pd.DataFrame) -> pd.DataFrame:
    """Repeats test the same patients again, so they do not narrow the intervals."""
    tables = []
    for method, runs in folded.groupby("method", sort=False):
        precision, recall = scores.precision_and_recall(runs["y"].to_numpy(), runs["guess"].to_numpy(), len(sizes))
        table = sizes.assign(method=method, measurable=~np.isnan(recall))
        for name, share, counted in (("precision", precision, "guess"), ("recall", recall, "y")):
            patients = runs.groupby([counted, "repeat"])["unit"].nunique().groupby(level=0).sum()
            trials = patients.reindex(range(len(sizes)), fill_value=0).to_numpy() / runs["repeat"].nunique()
            table[name] = share
            table[f"{name}_low"], table[f"{name}_high"] = scores.wilson_interval(share, trials)
        tables.append(table.assign(f1=scores.harmonic_mean(precision, recall)))
    joined = pd.concat(tables, ignore_index=True)
    return joined[["method", *joined.columns.drop("method")]]


def _confusion(folded: pd.DataFrame, classes: pd.Index) -> pd.DataFrame:
    """Counts, averaged over the repeats."""
    keys = ["method", "label", "predicted"]
    cells = pd.MultiIndex.from_product([folded["method"].unique(), classes, classes], names=keys)
    counts = folded.groupby(keys).size().reindex(cells, fill_value=0) / folded["repeat"].nunique()
    return counts.rename("samples").reset_index()


def _neighbour_counts(folded: pd.DataFrame, right_by_k: np.ndarray) -> pd.DataFrame:
    rows = [
        (method, k, accuracy)
        for method, runs in folded.groupby("method", sort=False)
        for k, accuracy in zip(K_RANGE, right_by_k[runs.index].mean(axis=0), strict=True)
        if not np.isnan(accuracy)
    ]
    return pd.DataFrame(rows, columns=["method", "k", "accuracy"])


def _always_wrong(folded: pd.DataFrame) -> pd.DataFrame:
    """Samples that a method missed in every repeat, with what it mostly took them for."""
    wrong = folded[~folded.groupby(["method", "sample"])["right"].transform("any")]
    keys = ["method", "sample", "label", "predicted"]
    times = wrong.groupby(keys, sort=False).size().rename("times").reset_index()
    commonest = times.sort_values("times", ascending=False, kind="stable").drop_duplicates(keys[:2])
    return commonest.sort_index()[keys].reset_index(drop=True)


def _batches(by_batch: pd.DataFrame) -> pd.DataFrame:
    table = by_batch.groupby(["method", "fold"], sort=False)["right"].agg(n="size", accuracy="mean")
    return table.reset_index().rename(columns={"fold": "batch"})
