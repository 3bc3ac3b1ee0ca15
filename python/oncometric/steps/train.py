"""The `train` step."""

from collections.abc import Sequence
from dataclasses import replace

from oncometric.cohort import named_columns
from oncometric.model.model import Model
from oncometric.schema.cohort import Cohort
from oncometric.schema.notices import announce
from oncometric.schema.recipe import Recipe
from oncometric.steps.labelled import labelled
from oncometric.steps.preprocess import preprocessing_notices
from oncometric.steps.training_notices import design_notices, fit_notices


def train(cohort: Cohort, recipe: Recipe, keep: Sequence[str] = ()) -> Model:
    """Learn a model. Of the sheet it stores the labels, and the columns to `keep`."""
    training, genes, sheet, left_out = labelled(cohort, recipe)
    model = Model.fit(
        training,
        recipe,
        input_genes=genes,
        named_genes=True,
        label_type="str",
        strand=cohort.origin.strand,
        sheet=sheet[named_columns(sheet, ["label", *keep])],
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
    return replace(model, notices=announce(notices))
