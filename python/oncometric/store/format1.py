"""The migration from format 1, which wrote each fitted object field by field, and its notices as text."""

import re
from collections.abc import Callable
from dataclasses import asdict, fields, replace
from hashlib import sha256
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from oncometric.errors import InputError
from oncometric.model.model import Model
from oncometric.model.neighbours import LOCAL_MEAN_SIZE
from oncometric.model.recipes import recipe_from
from oncometric.model.scales import CONVERSION
from oncometric.model.severity import SEPARATION_P, SeverityModel, SeverityScale
from oncometric.model.space import Space
from oncometric.model.summary import NO_TABLE, summarise
from oncometric.model.training_set import UNKNOWN, TrainingSet, role_codes
from oncometric.schema.checks import CHECKS
from oncometric.schema.cohort import Cohort, Origin, PreparedCohort
from oncometric.schema.evaluation import FORMAT_1_COHORT, Evaluation, Trials
from oncometric.schema.notices import Notice
from oncometric.schema.notices.files import FileNote, FileWarning, Pseudonymized, Upgraded
from oncometric.schema.notices.severity import ControlsOverlap
from oncometric.schema.notices.training import Confounded
from oncometric.schema.predictions import Predictions
from oncometric.schema.recipe import Recipe
from oncometric.schema.severity import SeverityScores
from oncometric.schema.sites import Route
from oncometric.schema.statuses import Status
from oncometric.stats.arrays import Floats, squared_norms
from oncometric.store.encoding import Tree, decode, unpacked
from oncometric.store.layout import Stored, about

_CONFOUNDED = re.compile(r"Batch and label are confounded \(Cramér's V = ([\d.]+)\)")
_SUCCESSORS = {"off_axis": "unknown", "off_centre": "unknown", "runner_up": "probability", "likeness": "typicality"}
_OVERLAP = "The held-out controls do not separate"


def migrate(data: AnnData, name: str) -> Stored:
    old = unpacked(about(data))
    try:
        return _BY_KIND[old["kind"]](data, old)
    except _Changed:
        raise InputError(f"The contents of {name} were changed after training. Copy or train it again.") from None


class _Changed(Exception):
    """A model's parts do not agree. Format 1 has no checksum, so this is all that shows damage."""


def _cohort(data: Any, old: Tree, sheet: pd.DataFrame | None = None) -> Cohort:
    origin = Origin(old.get("format", "h5ad"), old.get("strand", ""), old.get("preprocess", {}), pseudonymized=False)
    return Cohort(data.X, data.obs if sheet is None else sheet, data.var, origin, _notices(old))


def _prepared(data: AnnData, old: Tree) -> PreparedCohort:
    cohort = _cohort(data if data.raw is None else data.raw, old, data.obs)
    return PreparedCohort(cohort, data.X, data.var_names, old["scale"], cohort.notices)


def _model(data: AnnData, old: Tree) -> Model:
    fitted = old["model"]
    learned = fitted["learned"]
    reference = fitted["reference"] | {"profiles": data.X, "points": data.obsm["learned"]}
    space = _space(fitted["preprocessing"], learned["metric"], reference, fitted["vote"], learned)
    classes = pd.Index(old["classes"], dtype=object)
    _check_model(data, old, space, classes)

    notices = _notices(old)
    if list(data.obs_names) == [f"sample-{row + 1}" for row in range(data.n_obs)]:
        notices = (*notices, Pseudonymized(0))  # Format 1 shows it by the ids alone.
    batches = role_codes(data.obs["batch"]) if "batch" in data.obs else np.full(data.n_obs, UNKNOWN)
    if "batch" not in data.obs and Confounded(1.0) in notices:
        batches = space.reference.y  # All that was kept of the batches is that they give the class away.
    training = TrainingSet.held_by(space, classes, batches, studies=np.full(data.n_obs, UNKNOWN))
    recipe = _recipe(old)
    return Model.around(
        space,
        training,
        recipe,
        input_genes=pd.Index(old["input_genes"], dtype=object),
        named_genes=old["input_genes"][0] != "column 0",
        strand=old["strand"],
        sheet=data.obs,
        lineage=(old["model_id"],),
        notices=(*notices, Upgraded(from_format=1)),
    )


def _check_model(data: AnnData, old: Tree, space: Space, classes: pd.Index) -> None:
    fitted = old["model"]
    reference = space.reference
    if sha256(fitted["importance"].tobytes() + fitted["held_out"].tobytes()).hexdigest()[:12] != old["model_id"]:
        raise _Changed
    if list(data.obs["label"]) != list(classes[reference.y]):
        raise _Changed
    if list(data.var_names) != list(old["input_genes"][space.preprocessing.kept]):
        raise _Changed


def _check_space(space: Space, old_points: Floats) -> None:
    """The profiles are centred, and the metric gives them the lengths of the points that were stored."""
    profiles = space.reference.profiles
    preprocessing = space.preprocessing
    lengths = squared_norms(old_points)
    error = squared_norms(space.reference.points) - lengths
    sample_spread = np.hypot(preprocessing.centre.std(), preprocessing.gene_spread)
    agreements = [
        np.abs(error).max() <= 1e-6 * lengths.max(),
        np.abs(profiles.mean(axis=0)).max() <= 1e-4 * np.abs(profiles).max(),
        np.isclose(sample_spread, preprocessing.sample_spread, rtol=1e-6, atol=0),
        (preprocessing.spread > 0).all(),
        (np.diff(preprocessing.kept) > 0).all(),
    ]
    if not all(agreements):
        raise _Changed


def _space(preprocessing: Tree, metric: Tree, reference: Tree, vote: Tree, learned: Tree) -> Space:
    facts = learned.get("facts", {})
    tree = {
        "metric": metric | {"spans_training": False},  # Format 1 has every basis gene by gene.
        "preprocessing": _preprocessing(preprocessing),
        "reference": reference | {"patients": reference["units"]},
        "vote": vote | {"mean_size": vote["k"] if vote["rule"] == "local-mean" else LOCAL_MEAN_SIZE},
        "setting": facts.get("gamma", 0.0),
        "converged": learned["converged"],
        "facts": facts,
    }
    old = decode(tree, Space)
    space = replace(old, reference=replace(old.reference, points=old.metric.embed(old.reference.profiles)))
    _check_space(space, old.reference.points)
    return space


def _preprocessing(old: Tree) -> Tree:
    scale = old["scale"] | {"library_genes": np.empty(0, dtype=np.intp), "total": 0.0, "fixed_total": False}
    return old | {"scale": scale, "site": None, "conversion": asdict(CONVERSION) if old["converts"] else None}


def _severity_model(_data: AnnData, old: Tree) -> SeverityModel:
    fitted = old["model"]
    axes = [fitted["axes"][str(place)] for place in range(len(fitted["axes"]))]
    vote = {"rule": "majority", "k": 1}
    spaces = [_space(axis["preprocessing"], axis["metric"], axis["reference"], vote, fitted) for axis in axes]
    scale = decode(fitted | {"spaces": [], "limits": fitted["limits"] | {"separation_p": SEPARATION_P}}, SeverityScale)
    return SeverityModel(
        options=_recipe(old),
        input_genes=pd.Index(old["input_genes"], dtype=object),
        strand=old["strand"],
        cohort_id="",
        lineage=(),
        notices=_notices(old),
        negative=old["negative"],
        positive=old["positive"],
        scale=replace(scale, spaces=spaces),
    )


def _calls(old_calls: pd.DataFrame, model_id: str, route: Route) -> pd.DataFrame:
    """Statuses and reasons stay. A check that is gone gives way to its successor, whose value is not known."""
    called = old_calls["status"] == Status.CALLED
    checks = old_calls["check"].replace(_SUCCESSORS)
    same_check = checks == old_calls["check"]
    hidden = checks.map(lambda name: CHECKS[name].hides) & ~called
    next_steps = [
        CHECKS[name].next_step.format(best=best, choices=f"{best} and {second}")
        for name, best, second in zip(checks, old_calls["predicted"], old_calls["runner_up"], strict=True)
    ]
    return old_calls.assign(
        probability=old_calls["probability"].mask(hidden),
        candidates=old_calls["candidates"].mask(hidden, "[]"),
        check=checks,
        value=old_calls["value"].where(same_check),
        threshold=old_calls["threshold"].where(same_check),
        call=old_calls["predicted"].where(called, ""),
        components="",
        next_step=np.where(called, "", next_steps),
        atypicality=np.nan,
        label="",
        model=model_id,
        route=route.value,
    )


def _predictions(data: AnnData, old: Tree) -> Predictions:
    route = Route.CENTRED if old["options"]["correction"] == "centre" else Route.SAME_SITE
    return Predictions(
        route=route,
        calls=_calls(data.obs, old["model_id"], route),
        explanations=old["explanations"].assign(value=np.nan, predicted_mean=np.nan, runner_up_mean=np.nan),
        classes=data.var_names,
        probabilities=data.X,
        evidence=data.layers["evidence"],
        coordinates=np.empty((data.n_obs, 0)),
        validation=None,
        lineage=(),
        cohort_id="",
        query_id="",
        notices=_notices(old),
        **_same(old, "neighbours model_id method normalize coverage thresholds options"),
    )


def _severity_scores(data: AnnData, old: Tree) -> SeverityScores:
    return SeverityScores(
        samples=data.obs,
        options=_recipe(old),
        model_id="",
        cohort_id="",
        query_id="",
        notices=_notices(old),
        **_same(old, "groups tests negative positive has_controls separates separation_p"),
        **_same(old["options"], "group_distance control_folds"),
    )


def _evaluation(data: AnnData, old: Tree) -> Evaluation:
    call = data.obs["predicted"].where(data.obs["status"] == Status.CALLED, "")
    held_out = data.obs.rename(columns={"unit": "patient"}).assign(call=call)
    return summarise(
        Trials(held_out, data.X, data.obsm["right_by_k"], old["fits"], NO_TABLE, NO_TABLE, NO_TABLE),
        options=_recipe(old),
        notices=_notices({"notes": old["notes"], "warnings": old["design_warnings"]}),
        cohort_id=FORMAT_1_COHORT + old["cohort_id"],
        **_same(old, "name sizes"),
        **_same(old["options"], "folds fold_column"),
    )


def _recipe(old: Tree) -> Recipe:
    stored = old["options"] | {"method": old.get("method")}
    return recipe_from(
        {field.name: stored[field.name] for field in fields(Recipe) if stored.get(field.name) is not None}
    )


def _notices(old: Tree) -> tuple[Notice, ...]:
    notices: list[Notice] = [FileNote(str(text)) for text in old.get("notes", ())]
    for text in map(str, old.get("warnings", ())):
        if confounded := _CONFOUNDED.match(text):
            notices.append(Confounded(float(confounded[1])))
        elif text.startswith(_OVERLAP):
            notices.append(ControlsOverlap(old["negative"], old["positive"]))
        else:
            notices.append(FileWarning(text))
    return tuple(notices)


def _same(old: Tree, names: str) -> Tree:
    """The fields that kept their names."""
    return {name: old[name] for name in names.split()}


_BY_KIND: dict[str, Callable[[AnnData, Tree], Stored]] = {
    "cohort": _cohort,
    "prepared": _prepared,
    "model": _model,
    "severity model": _severity_model,
    "predictions": _predictions,
    "severity": _severity_scores,
    "evaluation": _evaluation,
}
