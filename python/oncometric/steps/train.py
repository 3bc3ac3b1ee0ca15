"""The `train` step."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from oncometric.cohort import named_columns
from oncometric.model.model import Model
from oncometric.schema.cohort import Cohort
from oncometric.schema.notices import announce
from oncometric.schema.recipe import Recipe
from oncometric.steps.inheritance import handed_down
from oncometric.steps.labelled import labelled
from oncometric.steps.preprocess import preprocessing_notices
from oncometric.steps.studies import without_sites
from oncometric.steps.training_notices import design_notices, fit_notices, require_known_classes


def train(cohort: Cohort, recipe: Recipe, keep: Sequence[str] = ()) -> Model:
    """Learn a model. Of the sheet it stores the labels, and the columns to `keep`."""
    training, genes, sheet, left_out = without_sites(labelled(cohort, recipe), recipe)
    require_known_classes(recipe, training.classes)
    model = Model.fit(
        training,
        recipe,
        input_genes=genes,
        named_genes=True,
        label_type="str",
        strand=cohort.origin.strand,
        sheet=sheet[_stored_columns(sheet, keep)],
        cohort_id=cohort.cohort_id,
        lineage=(),
        notices=(),
    )
    notices = [
        *left_out,
        *preprocessing_notices(model.space.preprocessing, genes),
        *design_notices(training, sheet),
        *fit_notices(model),
    ]
    return replace(model, notices=(*handed_down(cohort), *announce(notices)))


def _stored_columns(sheet: pd.DataFrame, keep: Sequence[str]) -> list[str]:
    """A user who keeps the patients' ids, under any name, gets the check for a patient's later samples."""
    columns = named_columns(sheet, ["label", *keep])
    keeps_patients = "patient" in sheet and any(sheet[name].equals(sheet["patient"]) for name in columns)
    return list(dict.fromkeys([*columns, "patient"])) if keeps_patients else columns
