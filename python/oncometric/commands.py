"""What each command reads, runs and writes. It gets the options that the user gave, and no others."""

import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from anndata import AnnData

from oncometric import options as groups
from oncometric.errors import InputError
from oncometric.files import about, read_own, read_results, staged, write_h5ad, write_tsv
from oncometric.genes import LaidOut
from oncometric.model.scales import DESCRIPTIONS, recognise
from oncometric.readers import read
from oncometric.steps import classify, evaluate, preprocess, severity, summary, train
from oncometric.steps.labelled import Labelled, preprocess_options
from oncometric.steps.model_file import NamedModel

log = logging.getLogger(__name__)

Given = dict[str, Any]
OUTPUTS = ("output", "outdir", "gene_table")


def _import(given: Given) -> None:
    model = read_own(given["model"], "model", "severity model") if "model" in given else None
    cohort = _cohort(given, model)
    log.info("Scale: looks like %s.", DESCRIPTIONS[recognise(cohort.X)].split(",")[0])
    _write(given, {given["output"]: cohort})


def _preprocess(given: Given) -> None:
    cohort = _cohort(given)
    _write(given, {given["output"]: preprocess.preprocess(cohort, preprocess_options(cohort, given))})


def _train(given: Given) -> None:
    method = groups.LearnOptions.pick(given).method
    options, storage = groups.NeighbourOptions.pick(given), groups.TrainOptions.pick(given)
    if "gene_table" in given and given["gene_table"].resolve() == given["output"].resolve():
        raise InputError("--gene-table and --output name the same file.")
    data = _cohort(given)
    cohort, preprocessing = Labelled.of(data), preprocess_options(data, given)
    del data  # A large cohort is held once, not twice.
    named = train.train(cohort, method, preprocessing, options, storage)
    table = {given["gene_table"]: named.gene_table()} if "gene_table" in given else {}
    _write(given, {given["output"]: named.to_anndata(), **table})


def _classify(given: Given) -> None:
    options = groups.ClassifyOptions.pick(given)
    named, stored = NamedModel.read(given["model"])
    if isinstance(named.genes, pd.RangeIndex):
        raise InputError(f"{given['model']} was trained without gene names. Fit it on a DataFrame or an AnnData.")
    query = _cohort(given, stored, on_disk=True)
    result = classify.classify(named, LaidOut(query, about(stored)["input_genes"]), query.obs_names, options)
    tables = {f"{name}.tsv": about(result)[name] for name in ("neighbours", "explanations")}
    _write_folder(given, {"predictions.tsv": _by_sample(result), "predictions.h5ad": result, **tables})


def _severity(given: Given) -> None:
    saved = {}
    if "model" in given:
        severity.refuse_learning_options(given)
        scale, stored = severity.SeverityScale.read(given["model"])
        result = severity.score(scale, _cohort(given, stored))
    else:
        method, options = groups.LearnOptions.pick(given).method, groups.SeverityOptions.pick(given)
        cohort = _cohort(given)
        result, scale = severity.learn_and_score(cohort, method, preprocess_options(cohort, given), options)
        saved = {"severity_model.h5ad": scale.to_anndata()}
    tables = {f"severity_{name}.tsv": about(result)[name] for name in ("groups", "tests")}
    _write_folder(given, {"severity_samples.tsv": _by_sample(result), "severity.h5ad": result, **tables, **saved})


def _evaluate(given: Given) -> None:
    tuning, options = groups.NeighbourOptions.pick(given), groups.EvaluateOptions.pick(given)
    cohort = _cohort(given)
    _write_evaluation(given, evaluate.evaluate(cohort, preprocess_options(cohort, given), tuning, options))


def _merge(given: Given) -> None:
    _write_evaluation(given, summary.merge(read_results(given["results"], "evaluation")))


def _write_evaluation(given: Given, result: AnnData) -> None:
    stored = about(result)
    headline = stored["metrics"][["method", "accuracy", "macro_f1", "macro_f", "auc", "seconds"]]
    log.info("\n".join([headline.to_string(index=False, float_format="%.3f"), *stored["verdicts"]]))
    tables = {f"{name}.tsv": stored[name] for name in summary.TABLES if name != "batches" or len(stored[name])}
    held_out = result.obs.drop(columns=["row", "unit"])
    _write_folder(given, {"evaluation.h5ad": result, "held_out.tsv": held_out, **tables})


def _compare(given: Given) -> None:
    from oncometric.steps import compare  # scipy.stats takes long to load

    cohorts = compare.cohort_table(read_results(given["results"], "evaluation"))
    _write_folder(given, {"cohorts.tsv": cohorts, "comparison.tsv": compare.comparison(cohorts)})


def _report(given: Given) -> None:
    from oncometric.report import KINDS, earlier_parts, write_report

    results, output = read_results(given["results"], *KINDS), given["output"]
    with staged([output.parent], _inputs(given), replacing=earlier_parts(output)) as scratch:
        write_report(results, scratch[output.parent] / output.name)


def _cohort(given: Given, model: AnnData | None = None, *, on_disk: bool = False) -> AnnData:
    return read(given["expression"], groups.ReadOptions.pick(given), model, on_disk=on_disk)


def _by_sample(result: AnnData) -> pd.DataFrame:
    return result.obs.rename_axis("sample").reset_index()


def _inputs(given: Given) -> list[Path]:
    values = [value for name, value in given.items() if name not in OUTPUTS]
    items = [item for value in values for item in (value if isinstance(value, tuple) else [value])]
    paths = [item for item in items if isinstance(item, Path)]
    return [file for path in paths for file in (path.glob("*.h5ad") if path.is_dir() else [path])]


def _write_folder(given: Given, outputs: Mapping[str, AnnData | pd.DataFrame]) -> None:
    _write(given, {given["outdir"] / name: content for name, content in outputs.items()})


def _write(given: Given, outputs: Mapping[Path, AnnData | pd.DataFrame]) -> None:
    with staged({path.parent for path in outputs}, _inputs(given)) as scratch:
        for path, content in outputs.items():
            write = write_h5ad if isinstance(content, AnnData) else write_tsv
            write(content, scratch[path.parent] / path.name)


COMMANDS: dict[str, Callable[[Given], None]] = {
    "import": _import,
    "preprocess": _preprocess,
    "train": _train,
    "classify": _classify,
    "severity": _severity,
    "evaluate": _evaluate,
    "merge": _merge,
    "compare": _compare,
    "report": _report,
}
