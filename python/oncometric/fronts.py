"""What the command line, the Python functions and the classifier all do with options before a step."""

from collections.abc import Mapping
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any, cast

import pandas as pd

from oncometric import readers, store
from oncometric.errors import InputError
from oncometric.model.model import Model
from oncometric.model.recipes import recipe_from
from oncometric.model.sites.exported import ExportedModel
from oncometric.options import BY_COMMAND, PrivacyOptions, ReadOptions
from oncometric.readers.lists import read_gene_list, read_hierarchy
from oncometric.schema.cohort import Cohort
from oncometric.schema.model import ClassifierCard, ModelCard
from oncometric.schema.notices.files import Pseudonymized
from oncometric.schema.recipe import Recipe
from oncometric.steps.pseudonymize import KEY_COLUMNS, pseudonymize

Given = Mapping[str, Any]


def read(paths: list[Path], given: Given, model: ModelCard | None = None, *, on_disk: bool = False) -> Cohort:
    return readers.read(paths, ReadOptions.pick(given), model, on_disk=on_disk)


def recipe_for(cohort: Cohort, given: Given) -> Recipe:
    """The options that were given, over those that a prepared cohort remembers."""
    chosen = cohort.origin.preprocess | dict(given)
    for name, read_file in (("genes", read_gene_list), ("hierarchy", read_hierarchy)):
        if isinstance(chosen.get(name), str | PathLike):
            chosen[name] = read_file(Path(chosen[name]))
    return recipe_from(chosen)


def protected(cohort: Cohort, given: Given) -> tuple[Cohort, pd.DataFrame | None]:
    """The cohort as `pseudonymize` would have it, and the key if pseudonyms were given out now."""
    privacy = PrivacyOptions.pick(given)
    if not privacy.pseudonymize or cohort.origin.pseudonymized:
        return cohort, None
    in_use = [given[name] for name in ("study", "fold_column") if given.get(name)]
    return pseudonymize(cohort, [*privacy.keep, *in_use], joins_a_model=given.get("model") is not None)


def joining(model: ModelCard, local: Cohort, given: Given) -> tuple[Cohort, pd.DataFrame | None]:
    """A site's samples as `protected` gives them, with those of the model's kept columns that they have.

    A model that holds pseudonyms must not take in a site's real ids.
    """
    privacy = PrivacyOptions.pick(given)
    is_private = privacy.pseudonymize or any(isinstance(each, Pseudonymized) for each in model.notices)
    stored = model.sheet.columns.intersection(local.sheet.columns) if isinstance(model, Model) else ()
    return protected(local, {"model": model, "pseudonymize": is_private, "keep": (*privacy.keep, *stored)})


def read_classifier(path: Path) -> Model | ExportedModel:
    return cast(Model | ExportedModel, store.read(path, ClassifierCard))


def require_room_for_key(path: Path) -> None:
    """The user did not name this file, so it may replace only an earlier key."""
    heading = "\t".join(KEY_COLUMNS).encode() + b"\n"
    if path.is_file() and not path.read_bytes().startswith(heading):
        raise InputError(f"{path} would be replaced by the key to the pseudonyms. Name another file with --key.")


def refuse_unknown(command: str, given: Given) -> None:
    """Python's functions take their command's options as keywords."""
    known = {field.name for group in BY_COMMAND[command] for field in fields(group)}
    if command != "import":
        known -= {field.name for field in fields(ReadOptions)}
    if unknown := given.keys() - known:
        raise TypeError(f"unexpected keyword arguments: {', '.join(sorted(unknown))}")
