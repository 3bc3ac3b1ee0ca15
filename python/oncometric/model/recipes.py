"""Recipes from options."""

from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from typing import Any

import pandas as pd

from oncometric.options import LearnOptions, NeighbourOptions, PanelOptions, PreprocessOptions, TrainOptions
from oncometric.schema.recipe import Recipe


def recipe_from(given: Mapping[str, Any]) -> Recipe:
    """Check the options that were given, and fill in the defaults. `genes` and `hierarchy` are not files here."""
    chosen: dict[str, Any] = {}
    genes = () if given.get("genes") is None else given["genes"]
    parents = {} if given.get("hierarchy") is None else given["hierarchy"]
    contents = {
        "genes": tuple(map(str, genes)),
        "hierarchy": {str(child): str(parent) for child, parent in parents.items() if not pd.isna(parent)},
    }
    plain = {name: value for name, value in given.items() if name not in contents}
    for group in (PreprocessOptions, LearnOptions, PanelOptions, NeighbourOptions, TrainOptions):
        chosen |= asdict(group.pick(plain))
    chosen |= contents | {"study": chosen["study"] or ""}
    return Recipe(**{field.name: chosen[field.name] for field in fields(Recipe)})


def for_log_values(recipe: Recipe) -> Recipe:
    """The recipe that refits a model from the log values that it holds, whose genes are already chosen."""
    return replace(recipe, scale="log", top_genes=0, genes=(), panel=0)
