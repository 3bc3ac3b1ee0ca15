"""A model for a query that lacks many of its genes. Filling them in would be far worse."""

from dataclasses import replace

import numpy as np

from oncometric.model import checks
from oncometric.model.classifier import Classifier
from oncometric.model.model import Model
from oncometric.model.recipes import for_log_values
from oncometric.model.space import Space
from oncometric.model.tuning import inner_folds
from oncometric.schema.sites import Route
from oncometric.stats.arrays import Ints


def coverage(model: Model, columns: Ints) -> float:
    """The least share of the distance between two classes that these of the kept genes carry."""
    absent = np.ones((len(model.classes), len(model.preprocessing.kept)), dtype=bool)
    absent[:, columns] = False
    return float(checks.gene_coverage(absent, model.space.reference, model.space.metric, np.arange(len(absent))).min())


def on_shared_genes(model: Model, columns: Ints) -> tuple[Model, Ints]:
    """The model refitted on these of its kept genes, with the learner's settings as they were; and its rows."""
    training = model.training_set(columns, thinned=True)
    recipe = for_log_values(model.options)
    setting, vote = model.space.setting, model.space.vote
    space = Space.fit(training, recipe, setting, vote)
    classifier = Classifier.calibrated(space, inner_folds(training, recipe, setting, vote), training, recipe)
    calibration = classifier.calibration
    if model.options.panel:
        # A panel's genes were chosen with every label, so these held-out samples flatter.
        temperature = max(calibration.temperature, model.classifier.calibration.temperature)
        calibration = replace(calibration, temperature=temperature)
    space = replace(space, preprocessing=space.preprocessing.after(model.preprocessing, columns))
    refitted = replace(
        model,
        classifier=replace(classifier, space=space, calibration=calibration).no_surer_than(model.classifier),
        route=Route.SHARED_GENES,
        sheet=model.sheet.iloc[training.rows],
        batches=training.batches,
        studies=training.studies,
        lineage=(*model.lineage, model.model_id),
    )
    return refitted, training.rows
