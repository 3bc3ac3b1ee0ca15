"""A cohort that joins several studies."""

from oncometric.cohort import column
from oncometric.errors import InputError, listing
from oncometric.model.sites.studies import anchor_study, as_one_study
from oncometric.schema.notices.sites import StudiesJoined
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Ints
from oncometric.steps.labelled import Labelled


def without_sites(samples: Labelled, recipe: Recipe, fitted: Ints | None = None) -> Labelled:
    """The samples as if one site had measured them all. The sites' effects are learned from the `fitted` rows."""
    if not recipe.study:
        return samples
    names = column(samples.sheet, recipe.study)
    if (unnamed := names == "").any():
        raise InputError(
            f"Column '{recipe.study}' names no study for {listing(sorted(samples.sheet.index[unnamed]))}. "
            "Name one for every sample."
        )
    if (n_studies := len(set(names))) == 1:
        return samples
    training = samples.training
    anchor = anchor_study(training if fitted is None else training.take(fitted), recipe.scale)
    notice = StudiesJoined(n_studies, str(names[training.studies == anchor][0]))
    joined = as_one_study(training, names, anchor, recipe.scale, fitted)
    return samples._replace(training=joined, notices=[*samples.notices, notice])
