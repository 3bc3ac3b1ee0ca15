"""What each command reads, runs and writes. It gets the options that the user gave, and no others."""

import logging
from collections.abc import Callable, Mapping
from pathlib import Path

import pandas as pd

from oncometric import fronts, store
from oncometric.errors import InputError
from oncometric.fronts import Given
from oncometric.model.model import Model
from oncometric.model.scales import recognise
from oncometric.model.severity import SeverityModel
from oncometric.options import (
    AdaptOptions,
    ClassifyOptions,
    EvaluateOptions,
    PrivacyOptions,
    ReportOptions,
    SeverityOptions,
)
from oncometric.options.declaration import flag
from oncometric.schema.cohort import Cohort
from oncometric.schema.evaluation import Evaluation
from oncometric.schema.model import ModelCard
from oncometric.schema.notices import announce, worded
from oncometric.schema.notices.preprocessing import ApparentScale
from oncometric.steps import severity
from oncometric.steps.adapt import adapt
from oncometric.steps.answering import Answering
from oncometric.steps.classify import classify
from oncometric.steps.compare_calls import compare_calls
from oncometric.steps.evaluate import evaluate
from oncometric.steps.export import export
from oncometric.steps.merge import merge
from oncometric.steps.preprocess import preprocess
from oncometric.steps.train import train
from oncometric.store import folders
from oncometric.store.writing import Content

log = logging.getLogger(__name__)

OUTPUTS = ("output", "outdir", "gene_table", "save_model", "key")


def _import(given: Given) -> None:
    cohort, key = _cohort(given, store.read(given["model"], ModelCard) if "model" in given else None)
    announce([ApparentScale(recognise(cohort.values))])
    _write(given, output=cohort, key=key)


def _preprocess(given: Given) -> None:
    cohort, key = _cohort(given)
    _write(given, output=preprocess(cohort, fronts.recipe_for(cohort, given)), key=key)


def _train(given: Given) -> None:
    cohort, key = _cohort(given, on_disk=True)
    model = train(cohort, fronts.recipe_for(cohort, given), PrivacyOptions.pick(given).keep)
    _write(given, output=model, gene_table=folders.of_genes(model), key=key)


def _classify(given: Given) -> None:
    options = ClassifyOptions.pick(given)
    model = fronts.read_classifier(given["model"])
    if not model.named_genes:
        raise InputError(f"{given['model']} was trained without gene names. Fit it on a DataFrame or an AnnData.")
    query, _ = _cohort(given, model, on_disk=True)
    answering = Answering(model, query, options)
    if "save_model" in given and not answering.has_one_model:
        raise InputError("These files list different genes, so each has its own refit. Save them one at a time.")
    _write(given, folders.of_predictions(classify(answering)), save_model=answering.model)


def _adapt(given: Given) -> None:
    model = store.read(given["model"], ModelCard)
    local, key = fronts.joining(model, fronts.read(given["expression"], given, model), given)
    _write(given, output=adapt(model, local, AdaptOptions.pick(given), PrivacyOptions.pick(given).keep), key=key)


def _export(given: Given) -> None:
    model = fronts.read_classifier(given["model"])
    if not isinstance(model, Model):
        raise InputError(f"{given['model']} is exported already, and can be handed on as it is.")
    _write(given, output=export(model))


def _severity(given: Given) -> None:
    if "model" in given:
        severity.refuse_learning_options(given)
        model = store.read(given["model"], SeverityModel)
        cohort, key = _cohort(given, model)
        files = folders.of_severity(severity.score(model, cohort))
    else:
        options = SeverityOptions.pick(given)
        cohort, key = _cohort(given)
        scores, model = severity.learn_and_score(cohort, fronts.recipe_for(cohort, given), options)
        files = folders.of_severity(scores) | {"severity_model.h5ad": model}
    _write(given, files, key=key)


def _evaluate(given: Given) -> None:
    options = EvaluateOptions.pick(given)
    cohort, key = _cohort(given)
    evaluation = evaluate(cohort, fronts.recipe_for(cohort, {**given, "panel": 0}), options)
    _log_headline(evaluation)
    _write(given, folders.of_evaluation(evaluation), key=key)


def _merge(given: Given) -> None:
    evaluation = merge(store.read_results(given["results"], Evaluation))
    _log_headline(evaluation)
    _write(given, folders.of_evaluation(evaluation))


def _compare(given: Given) -> None:
    paths = given["results"]
    calls = [found for found in map(folders.calls_in, paths) if found]
    if not calls:
        from oncometric.steps.compare_methods import compare_methods  # scipy.stats takes long to load

        _write(given, folders.of_comparison(compare_methods(store.read_results(paths, Evaluation))))
    elif len(calls) == len(paths) == 2:
        before, after = calls
        comparison = compare_calls(before.table, after.table, [before.query_id, after.query_id])
        _write(given, folders.of_comparison(comparison))
    else:
        raise InputError("Give two sets of calls, the earlier one first, or else only evaluations.")


def _report(given: Given) -> None:
    from oncometric.report import KINDS, Layout, write_report

    layout = Layout(given["output"])
    folder = layout.page.parent
    results = store.read_results(given["results"], *KINDS)
    with store.staged([folder], _inputs(given), replacing=layout.earlier_parts()) as scratch:
        write_report(results, ReportOptions.pick(given), layout, scratch[folder])


def _cohort(
    given: Given, model: ModelCard | None = None, *, on_disk: bool = False
) -> tuple[Cohort, pd.DataFrame | None]:
    """The cohort, and the key to its pseudonyms if it got any."""
    return fronts.protected(fronts.read(given["expression"], given, model, on_disk=on_disk), given)


def _log_headline(evaluation: Evaluation) -> None:
    headline = evaluation.metrics[["method", "accuracy", "macro_f1", "macro_f", "auc", "seconds"]]
    tables = [
        table.to_string(index=False, float_format="%.3f") for table in (headline, evaluation.panels) if len(table)
    ]
    log.info("\n".join([*tables, *worded(evaluation.notices, "verdict")]))


def _write(given: Given, in_outdir: Mapping[str, Content] | None = None, **by_option: Content) -> None:
    """Write files into `--outdir`, and to those of the other output options that were given."""
    outputs = {given["outdir"] / name: content for name, content in (in_outdir or {}).items()}
    paths = dict(given)
    if by_option.get("key") is not None and "key" not in given:
        paths["key"] = _usual_key_file(given)
    for name, content in by_option.items():
        if name in paths and content is not None:
            if paths[name].resolve() in {path.resolve() for path in outputs}:
                raise InputError(f"{flag(name)} names the same file as another result. Give each its own.")
            outputs[paths[name]] = content
    store.write(outputs, _inputs(given))
    if by_option.get("key") is not None:
        log.info("The key to the pseudonyms is in %s. Do not share it with the other files.", paths["key"])


def _usual_key_file(given: Given) -> Path:
    if "outdir" in given:
        return given["outdir"] / "pseudonyms.tsv"
    path = given["output"].with_name(f"{given['output'].stem}_pseudonyms.tsv")
    fronts.require_room_for_key(path)
    return path


def _inputs(given: Given) -> list[Path]:
    values = [value for name, value in given.items() if name not in OUTPUTS]
    items = [item for value in values for item in (value if isinstance(value, tuple) else [value])]
    paths = [item for item in items if isinstance(item, Path)]
    return [file for path in paths for file in (path.glob("*.h5ad") if path.is_dir() else [path])]


COMMANDS: dict[str, Callable[[Given], None]] = {
    "import": _import,
    "preprocess": _preprocess,
    "train": _train,
    "classify": _classify,
    "adapt": _adapt,
    "export": _export,
    "severity": _severity,
    "evaluate": _evaluate,
    "merge": _merge,
    "compare": _compare,
    "report": _report,
}
