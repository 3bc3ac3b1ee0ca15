"""Where each declared field lies in an AnnData.

A field goes to `uns["oncometric"]`, under its own name, unless `_PLACES` gives it a place where other tools look.
"""

import warnings
from functools import cache, reduce
from importlib.metadata import version
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from anndata import AnnData

from oncometric.model.model import Model
from oncometric.model.severity import SeverityModel
from oncometric.model.sites.exported import ExportedModel
from oncometric.schema.cohort import Cohort, PreparedCohort
from oncometric.schema.evaluation import Evaluation
from oncometric.schema.model import ModelCard
from oncometric.schema.notices import worded
from oncometric.schema.predictions import Predictions
from oncometric.schema.severity import SeverityScores
from oncometric.store.encoding import Tree, encode
from oncometric.version import __version__

FORMAT_VERSION = 2
KEY = "oncometric"

Stored: TypeAlias = Cohort | PreparedCohort | ModelCard | Predictions | SeverityScores | Evaluation

_PLACES: dict[type[Stored], dict[str, str]] = {
    Cohort: {"X": "values", "obs": "sheet", "var": "genes"},
    PreparedCohort: {
        "X": "profiles",
        "obs": "cohort.sheet",
        "var_names": "kept_genes",
        "raw/X": "cohort.values",
        "raw/var": "cohort.genes",
    },
    Model: {
        "X": "classifier.space.reference.profiles",
        "obs": "sheet",
        "obsm/learned": "classifier.space.reference.points",
    },
    Predictions: {
        "X": "probabilities",
        "obs": "calls",
        "var_names": "classes",
        "layers/evidence": "evidence",
        "obsm/X_learned": "coordinates",
    },
    ExportedModel: {},
    SeverityModel: {},
    SeverityScores: {"obs": "samples"},
    Evaluation: {
        "X": "trials.scores",
        "obs": "trials.held_out",
        "var_names": "labels",
        "obsm/right_by_k": "trials.right_by_k",
    },
}

BY_KIND = {declared.kind: declared for declared in _PLACES}


def about(data: AnnData) -> Tree:
    """What one of our files says of itself, or nothing for another program's."""
    return data.uns.get(KEY, {})


def as_anndata(stored: Stored) -> AnnData:
    """The AnnData that is written to a file, and that Python's users are given."""
    tree = encode(stored)
    parts: Tree = {}
    for place, path in _PLACES[type(stored)].items():
        holder, name = _holder(tree, path.split("."))
        group, slot = _holder(parts, place.split("/"))
        group[slot] = holder.pop(name)
    if "var_names" in parts:
        parts["var"] = pd.DataFrame(index=pd.Index(parts.pop("var_names"), dtype=object))
    if isinstance(stored, Model):
        parts["var"] = stored.gene_table().sort_index().set_index("gene").rename_axis(None)
        parts["obsm"]["X_learned"] = stored.space.reference.points @ stored.space.reference.main_axes.T
    parts.setdefault("X", np.empty((len(parts.get("obs", ())), 0)))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Variable names are not unique")
        return AnnData(**parts, uns={KEY: tree | _heading(stored)})


def as_tree(data: AnnData, declared: type[Stored]) -> Tree:
    """The fields of a file in the current format, each under its own name."""
    tree = _copied(about(data))
    for place, path in _PLACES[declared].items():
        holder, name = _holder(tree, path.split("."))
        holder[name] = reduce(_part, place.split("/"), data)
    return tree


def _heading(stored: Stored) -> Tree:
    """What follows from the fields, for those who open the file with other tools."""
    heading: Tree = {
        "kind": stored.kind,
        "format_version": FORMAT_VERSION,
        "version": __version__,
        "notes": worded(stored.notices, "note"),
        "warnings": worded(stored.notices, "warning"),
    }
    if isinstance(stored, ModelCard):
        heading |= {"model_id": stored.model_id, "method": stored.method, "libraries": _library_versions()}
    if isinstance(stored, Evaluation):
        heading["verdicts"] = worded(stored.notices, "verdict")
    return heading


@cache
def _library_versions() -> dict[str, str]:
    return {name: version(name) for name in ("anndata", "numpy", "pandas", "scikit-learn", "scipy")}


def _holder(tree: Tree, path: list[str]) -> tuple[Tree, str]:
    """The branch that holds the last name of a path, and that name."""
    for name in path[:-1]:
        tree = tree.setdefault(name, {})
    return tree, path[-1]


def _part(whole: Any, name: str) -> Any:
    return getattr(whole, name) if hasattr(whole, name) else whole[name]


def _copied(tree: Any) -> Any:
    """New branches, with the same leaves."""
    return {name: _copied(item) for name, item in tree.items()} if isinstance(tree, dict) else tree
