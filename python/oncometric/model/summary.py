"""From held-out predictions to the tables of an evaluation."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from oncometric.methods import TITLES
from oncometric.model import score_tables
from oncometric.model.neighbours import K_RANGE
from oncometric.model.verdicts import verdicts
from oncometric.schema.evaluation import BY_BATCH, Evaluation, Trials
from oncometric.schema.notices import Notice
from oncometric.schema.notices.evaluation import UnconvergedFits
from oncometric.schema.recipe import Recipe
from oncometric.stats import scores

NO_TABLE = pd.DataFrame()


def summarise(
    trials: Trials,
    *,
    name: str,
    cohort_id: str,
    options: Recipe,
    folds: int,
    fold_column: str,
    sizes: pd.DataFrame,
    notices: Iterable[Notice],
) -> Evaluation:
    """`notices` are those of the cohort and the design. The ones that follow from the trials are added."""
    trials = _in_order(trials)
    labels = pd.Index(sizes["label"].tolist(), dtype=object)
    coded = score_tables.code(trials.held_out.reset_index(drop=True), labels)
    folded = coded[coded["repeat"] != BY_BATCH]
    fits = trials.fits
    unconverged = fits[~fits["converged"]].groupby("method").size()
    return Evaluation(
        name=name,
        cohort_id=cohort_id,
        options=options,
        folds=folds,
        repeats=folded["repeat"].nunique(),
        fold_column=fold_column,
        labels=labels,
        sizes=sizes,
        trials=trials,
        metrics=_metrics(coded, trials.scores, fits[fits["repeat"] != BY_BATCH]),
        classes=_by_method(folded, lambda runs: score_tables.by_class(runs, sizes)),
        confusion=_by_method(folded, lambda runs: score_tables.confusion(runs, labels)),
        neighbour_counts=_neighbour_counts(folded, trials.right_by_k),
        always_wrong=_always_wrong(folded),
        batches=_batches(coded[coded["repeat"] == BY_BATCH]),
        panels=_panels(trials.panel_calls, labels),
        notices=(
            *notices,
            *(UnconvergedFits(str(method), int(count)) for method, count in unconverged.items()),
            *verdicts(folded, len(labels)),
        ),
    )


def joined(parts: Sequence[Trials]) -> Trials:
    return Trials(
        held_out=stacked(part.held_out for part in parts),
        scores=np.concatenate([part.scores for part in parts]),
        right_by_k=np.concatenate([part.right_by_k for part in parts]),
        fits=stacked(part.fits for part in parts),
        panel_calls=stacked(part.panel_calls for part in parts),
        unseen=stacked(part.unseen for part in parts),
        studies=stacked(part.studies for part in parts),
    )


def stacked(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat([table for table in tables if len(table)] or [NO_TABLE], ignore_index=True)


def _in_order(trials: Trials) -> Trials:
    """The same trials give the same tables, however they were split into parts."""
    rows = _order(trials.held_out, "repeat", "row")

    def tidy(table: pd.DataFrame, *then: str) -> pd.DataFrame:
        return table.iloc[_order(table, *then)].reset_index(drop=True) if len(table) else NO_TABLE

    return replace(
        trials,
        held_out=trials.held_out.iloc[rows].reset_index(drop=True).rename(index=str),
        scores=trials.scores[rows],
        right_by_k=trials.right_by_k[rows],
        fits=tidy(trials.fits, "repeat", "fold"),
        panel_calls=tidy(trials.panel_calls, "genes", "repeat", "row"),
        unseen=tidy(trials.unseen),
        studies=tidy(trials.studies),
    )


def _order(table: pd.DataFrame, *then: str) -> np.ndarray:
    place = pd.Index(list(TITLES)).get_indexer(table["method"])
    return (
        table.reset_index(drop=True).assign(place=place).sort_values(["place", *then], kind="stable").index.to_numpy()
    )


def _by_method(coded: pd.DataFrame, table_of: Callable[[pd.DataFrame], pd.DataFrame]) -> pd.DataFrame:
    tables = {method: table_of(runs) for method, runs in coded.groupby("method", sort=False)}
    return pd.concat(tables, names=["method"]).reset_index(level="method").reset_index(drop=True)


def _metrics(coded: pd.DataFrame, class_scores: np.ndarray, fits: pd.DataFrame) -> pd.DataFrame:
    """Each repeat's folds are pooled and scored, and the repeats are averaged."""
    rows = []
    for method, runs in coded.groupby("method", sort=False):
        by_repeat = pd.DataFrame({n: _scores(run, class_scores) for n, run in runs.groupby("repeat")}).T
        repeats = by_repeat.drop(index=BY_BATCH, errors="ignore")
        folded = runs[runs["repeat"] != BY_BATCH]
        own_fits = fits[fits["method"] == method]
        row = {
            "method": method,
            **repeats.mean(),
            "seconds": own_fits["seconds"].mean(),
            **score_tables.share_with_interval("accuracy", folded["right"], folded["patient"]),
            **repeats.std().drop("accuracy").add_suffix("_sd"),
            "nonzero_weights": own_fits["nonzero_weights"].mean(),
        }
        if (folded["status"] != "").any():  # A baseline makes no calls.
            row |= {
                "calibration_error": score_tables.calibration_error(folded),
                "coverage": folded["covered"].mean(),
                **_calls(folded),
            }
        if BY_BATCH in by_repeat.index:
            row |= dict(by_repeat.loc[BY_BATCH, ["accuracy", "macro_f1"]].add_prefix("batch_"))
        rows.append(row)
    return pd.DataFrame(rows)


def _scores(run: pd.DataFrame, class_scores: np.ndarray) -> dict[str, float]:
    y = run["y"].to_numpy()
    guess = run["guess"].to_numpy()
    n_classes = class_scores.shape[1]
    return {
        "accuracy": run["right"].mean(),
        "macro_f1": float(scores.macro_f1(y, guess, n_classes)),
        "macro_f": float(scores.macro_f(y, guess, n_classes)),
        "auc": scores.hand_till_auc(y, class_scores[run.index]),
    }


def _calls(coded: pd.DataFrame) -> dict[str, float]:
    shares = score_tables.call_shares(coded)
    return {name: shares[name] for name in ("called", "called_accuracy")}


def _panels(panel_calls: pd.DataFrame, labels: pd.Index) -> pd.DataFrame:
    if not len(panel_calls):
        return NO_TABLE
    rows = []
    for (method, genes), runs in score_tables.code(panel_calls, labels).groupby(["method", "genes"], sort=False):
        repeats = [run for _, run in runs.groupby("repeat")]
        f1 = [scores.macro_f1(run["y"].to_numpy(), run["guess"].to_numpy(), len(labels)) for run in repeats]
        accuracy = score_tables.share_with_interval("accuracy", runs["right"], runs["patient"])
        rows.append({"genes": genes, **accuracy, "macro_f1": np.mean(f1), **_calls(runs), "method": method})
    return pd.DataFrame(rows)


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
    if not len(by_batch):
        return NO_TABLE
    table = by_batch.groupby(["method", "fold"], sort=False)["right"].agg(n="size", accuracy="mean")
    return table.reset_index().rename(columns={"fold": "batch"})
