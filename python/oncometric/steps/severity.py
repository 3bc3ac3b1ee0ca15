"""The `severity` step."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from anndata import AnnData

from oncometric.errors import InputError, listing
from oncometric.files import about, read_own, stamp
from oncometric.genes import gene_matrix
from oncometric.model.checks import judge
from oncometric.model.severity import CONTROL_GAP_INFLATION, NEGATIVE, OTHER, POSITIVE, SeverityModel
from oncometric.options import LearnOptions, PreprocessOptions, SeverityOptions
from oncometric.options.declaration import flag
from oncometric.stats.arrays import Ints
from oncometric.stats.folds import canonical_order, independent_units
from oncometric.stats.group_means import GroupMean, difference, holm
from oncometric.steps.labelled import Labelled, labelled_sheet, text_sheet, warn
from oncometric.steps.model_file import gene_facts
from oncometric.steps.preprocess import describe
from oncometric.steps.records import from_record, to_record

log = logging.getLogger(__name__)

PROVENANCE = ("method", "negative", "positive", "options", "strand", "notes", "warnings")
NEITHER = "It resembles neither control, nor anything between them"
NO_GAP = "The held-out controls do not separate"


@dataclass(frozen=True)
class SeverityScale:
    """A severity model with its genes and provenance. It holds the controls' profiles, but not their ids."""

    model: SeverityModel
    genes: pd.Index
    provenance: dict[str, Any]

    def to_anndata(self) -> AnnData:
        used = np.unique(np.concatenate([axis.preprocessing.kept for axis in self.model.axes]))
        uns = stamp("severity model", **self.provenance, **gene_facts(self.genes), model=to_record(self.model))
        return AnnData(np.empty((0, len(used))), var=pd.DataFrame(index=self.genes[used]), uns=uns)

    @classmethod
    def read(cls, path: Path) -> tuple[Self, AnnData]:
        """The model, and the file that it came from."""
        data = read_own(path, "severity model")
        stored = about(data)
        try:
            model, genes = from_record(SeverityModel, stored["model"]), stored["input_genes"]
            return cls(model, pd.Index(genes, dtype=object), {key: stored[key] for key in PROVENANCE}), data
        except KeyError as error:
            raise InputError(f"{path} is not a whole model: it lacks {error}. Copy or make it again.") from error


def learn_and_score(
    data: AnnData, method: str, preprocess: PreprocessOptions, options: SeverityOptions
) -> tuple[AnnData, SeverityScale]:
    """Learn a scale from the cohort's two control groups, and score every sample on it."""
    cohort = Labelled(*gene_matrix(data), labelled_sheet(data), about(data).get("strand", ""))
    sides = _sides(cohort.labels, options)
    cohort.require_one_scale(preprocess, among=sides != OTHER)
    units, order = independent_units(cohort.X, cohort.patients), canonical_order(cohort.X)
    model, measures = SeverityModel.fit(cohort.X[order], sides[order], units[order], method, preprocess, options)

    provenance: dict[str, Any] = {
        "method": method,
        "negative": options.negative,
        "positive": options.positive,
        "options": to_record(preprocess) | to_record(options),
        "strand": cohort.strand,
        "notes": [describe(model.axes[0].preprocessing, len(cohort.genes))],
        "warnings": _model_warnings(model, options),
    }
    log.info(provenance["notes"][0])
    scale = SeverityScale(model, cohort.genes, provenance)
    in_input_order = measures.iloc[np.argsort(order)].set_axis(cohort.sheet.index)
    return _results(scale, in_input_order, cohort.labels, units, sides, cohort.design_warnings(units)), scale


def score(scale: SeverityScale, data: AnnData) -> AnnData:
    """Score later samples on a saved scale. Their labels, if any, are the groups."""
    X, genes = gene_matrix(data, scale.genes)
    sheet = text_sheet(data)
    cohort = Labelled(X, genes, sheet if "label" in sheet else sheet.assign(label=""))
    measures = scale.model.measure(X).set_axis(sheet.index)
    return _results(scale, measures, cohort.labels, independent_units(X, cohort.patients), np.full(len(X), OTHER), [])


def refuse_learning_options(given: Iterable[str]) -> None:
    """A saved scale would ignore them."""
    learning = (LearnOptions, PreprocessOptions, SeverityOptions)
    if fixed := [flag(name) for name in given if any(hasattr(group, name) for group in learning)]:
        raise InputError(f"A saved --model has its own controls and settings. Leave out {', '.join(fixed)}.")


def _sides(labels: np.ndarray, options: SeverityOptions) -> Ints:
    known = sorted(set(labels) - {""})
    problems = [
        f"--{side} must name one of the groups {listing(known, most=50)}" + (f", not '{name}'." if name else ".")
        for side, name in (("negative", options.negative), ("positive", options.positive))
        if name not in known
    ]
    if problems or options.negative == options.positive:
        raise InputError(*problems or ["--negative and --positive must name two different groups."])
    return np.select([labels == options.negative, labels == options.positive], [NEGATIVE, POSITIVE], OTHER)


def _results(
    scale: SeverityScale, measures: pd.DataFrame, labels: np.ndarray, units: Ints, sides: Ints, warnings: list[str]
) -> AnnData:
    model = scale.model
    verdicts = pd.DataFrame(judge(dict(measures), model.limits, passed="off_axis"), index=measures.index)
    off_axis = (verdicts["status"] == "outside_reference") & (verdicts["check"] == "off_axis")
    verdicts.loc[off_axis, "reason"] = NEITHER
    # The controls define the scale, so an unusual one stays on it.
    verdicts.loc[off_axis & (sides != OTHER), ["status", "reason"]] = "called", ""
    on_scale = verdicts["status"] == "called"
    if not model.separates:
        verdicts.loc[on_scale, ["status", "reason"]] = "ambiguous", NO_GAP
    position = measures["position"].where(on_scale)
    samples = pd.DataFrame(
        {
            "group": labels,
            "score": measures["score"].where(verdicts["status"] != "failed_qc"),
            "anchored": model.anchor(position),
            **verdicts,
            "gene_coverage": measures["gene_coverage"],
        }
    )
    members = samples.assign(position=position, unit=units, control=sides != OTHER)[labels != ""]
    groups = _group_table(model, members).round({"anchored": 12})  # The negative control reads 0, not -2e-17.
    for row in groups.itertuples():
        anchored = f"{row.anchored:.2f}" if row.status == "called" else f"none ({row.status})"
        log.info("%s (n = %s): score %.2f, anchored %s", row.group, row.n, row.score, anchored)
    if astray := list(groups.loc[groups["status"] == "outside_reference", "group"]):
        warnings.append(f"Most samples of {listing(astray)} resemble neither control, and have no anchored score.")
    contents = scale.provenance | {
        "warnings": warn([*warnings, *scale.provenance["warnings"]]),
        "has_controls": bool((sides != OTHER).any()),
        "separates": model.separates,
        "separation_p": model.separation_p,
        "groups": groups,
        "tests": _test_table(model, members, groups),
    }
    return AnnData(np.empty((len(samples), 0)), obs=samples, uns=stamp("severity", **contents))


def _group_table(model: SeverityModel, members: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for name, group in members.groupby("group"):
        placed, outside = group.dropna(subset="position"), int((group["status"] == "outside_reference").sum())
        bounds, status = [np.nan] * 3, "outside_reference" if outside else "failed_qc"
        if len(placed) > outside:
            mean = GroupMean.of(placed["position"].to_numpy(), placed["unit"].to_numpy())
            bounds = list(model.interval(mean, is_control=group["control"].all()))
            status = placed["status"].iloc[0]
        scores = group["score"].dropna()
        rows.append((name, len(scores), scores.mean(), scores.std(), *bounds, status, group["unit"].nunique(), outside))
    columns = ["group", "n", "score", "sd", "anchored", "low", "high", "status", "patients", "outside"]
    return pd.DataFrame(rows, columns=columns).sort_values("score", ignore_index=True)


def _test_table(model: SeverityModel, members: pd.DataFrame, groups: pd.DataFrame) -> pd.DataFrame:
    """Each pair of groups that has anchored scores."""
    placed = dict(iter(members.dropna(subset="position").groupby("group")))
    rows = []
    for names in combinations(groups.loc[groups["status"] == "called", "group"], 2):
        first, second = ((placed[name]["anchored"].to_numpy(), placed[name]["unit"].to_numpy()) for name in names)
        both_controls = all(placed[name]["control"].all() for name in names)
        rows.append((*names, *difference(first, second, CONTROL_GAP_INFLATION if both_controls else 1)))
    table = pd.DataFrame(rows, columns=["group", "other", "difference", "p_value"])
    return table.assign(p_adjusted=holm(table["p_value"].to_numpy(dtype=float)))


def _model_warnings(model: SeverityModel, options: SeverityOptions) -> list[str]:
    found = []
    if not model.separates:
        found.append(
            f"{NO_GAP}: '{options.positive}' does not score clearly above '{options.negative}'. "
            "There is no anchored score, and the order of the groups may be chance."
        )
    if len(model.axes) < options.control_folds:
        found.append(f"The controls' folds were reduced from {options.control_folds} to {len(model.axes)}.")
    if not model.converged:
        found.append("The solver stopped short of its optimum, so the distances are approximate.")
    return found
