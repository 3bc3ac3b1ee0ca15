"""The `evaluate` step: held-out predictions of each method, on the same folds."""

import logging
from dataclasses import replace
from time import monotonic

import numpy as np
import pandas as pd

from oncometric.errors import InputError
from oncometric.learners.base import learner_for
from oncometric.methods import DEFAULT_METHOD, METRIC_METHODS, TITLES
from oncometric.model.cross_validation import Outcome, run_split
from oncometric.model.summary import NO_TABLE, joined, stacked, summarise
from oncometric.options import EvaluateOptions
from oncometric.schema.cohort import Cohort
from oncometric.schema.evaluation import BY_BATCH, Evaluation, Trials
from oncometric.schema.notices import announce
from oncometric.schema.notices.evaluation import ListedGenes
from oncometric.schema.recipe import Recipe
from oncometric.stats.threads import side_by_side
from oncometric.steps.labelled import Labelled, labelled, require_genes_for_panel
from oncometric.steps.left_out_classes import unseen_table
from oncometric.steps.left_out_studies import study_table
from oncometric.steps.outer_folds import OuterFolds, Split
from oncometric.steps.studies import without_sites
from oncometric.steps.training_notices import design_notices

log = logging.getLogger(__name__)

SECONDS_BETWEEN_NEWS = 10
COPIES_IN_A_FOLD = 4  # Of the values, at the peak of its work.


def evaluate(cohort: Cohort, recipe: Recipe, options: EvaluateOptions) -> Evaluation:
    """Cross-validate the methods that `options` names. Each follows the recipe, whatever its `method`."""
    samples = labelled(cohort, recipe)
    require_genes_for_panel(max(options.panel, default=0), samples.genes)
    recipes = _recipes(recipe, options, len(samples.training))
    outer = OuterFolds(samples, recipe, options)
    trials = joined(_run_all(samples, outer.splits(), recipes, options))
    # What is measured once goes with the first repeat, and with the methods that were asked for.
    asked = [each for each in recipes if each.method in options.methods and each.method in METRIC_METHODS]
    once = [each for each in asked if not each.panel and options.only_repeat <= 1]
    trials = replace(
        trials,
        unseen=stacked(unseen_table(without_sites(samples, each), each) for each in once),
        studies=stacked(study_table(samples, each) for each in once),
    )
    evaluation = summarise(
        trials,
        name=options.name,
        cohort_id=cohort.cohort_id,
        options=recipe,
        folds=outer.n_folds,
        fold_column=options.fold_column or "",
        sizes=outer.sizes(),
        notices=[
            *(notice for notice in cohort.notices if notice.lasting),
            *samples.notices,
            *design_notices(samples.training, samples.sheet),
            *outer.notices(),
            *([ListedGenes()] if recipe.genes else []),
        ],
    )
    announce(evaluation.notices)
    return evaluation


def _recipes(recipe: Recipe, options: EvaluateOptions, n_samples: int) -> list[Recipe]:
    """One for each method on all genes, and one for each size of panel of a metric that was asked for."""
    methods = [name for name in TITLES if name in {*options.methods, *options.baselines}]
    if not methods:
        raise InputError("--methods names no method.")
    metrics = [name for name in methods if name in METRIC_METHODS]
    for name in metrics:
        learner_for(name, n_samples)  # Refuse a size before the others have spent their time.
    whole = [replace(recipe, method=name) for name in methods]
    asked = [name for name in metrics if name in options.methods]
    if options.panel and not asked:
        raise InputError(f"--panel needs a learned metric among --methods, such as {DEFAULT_METHOD}.")
    return whole + [replace(recipe, method=name, panel=size) for name in asked for size in options.panel]


def _run_all(samples: Labelled, splits: list[Split], recipes: list[Recipe], options: EvaluateOptions) -> list[Trials]:
    last_news = -np.inf

    def run(place: int) -> Trials:
        nonlocal last_news
        if monotonic() - last_news > SECONDS_BETWEEN_NEWS:
            last_news = monotonic()
            log.info("Evaluating fold %s of %s", place + 1, len(splits))
        return _run(samples, splits[place], recipes, set(options.baselines) - set(options.methods))

    return side_by_side(run, range(len(splits)), bytes_each=COPIES_IN_A_FOLD * samples.training.X.nbytes)


def _run(samples: Labelled, split: Split, recipes: list[Recipe], baselines: set[str]) -> Trials:
    if split.repeat == BY_BATCH:
        recipes = [recipe for recipe in recipes if not recipe.panel]
    training = without_sites(samples, recipes[0], split.fitted).training
    outcomes = list(zip(recipes, run_split(training, split.fitted, split.held_out, recipes, baselines), strict=True))
    whole = [(recipe, outcome) for recipe, outcome in outcomes if not recipe.panel]
    panels = [(recipe, outcome) for recipe, outcome in outcomes if recipe.panel]
    by_name = np.argsort(samples.training.classes)
    return Trials(
        held_out=stacked(_rows(samples, split, *trial) for trial in whole),
        scores=np.concatenate([outcome.scores[:, by_name] for _, outcome in whole]),
        right_by_k=np.concatenate([outcome.right_by_k for _, outcome in whole]),
        fits=pd.DataFrame([_where(split, recipe) | outcome.fit._asdict() for recipe, outcome in whole]),
        panel_calls=stacked(
            _rows(samples, split, recipe, outcome).assign(genes=recipe.panel) for recipe, outcome in panels
        ),
        unseen=NO_TABLE,
        studies=NO_TABLE,
    )


def _where(split: Split, recipe: Recipe) -> dict[str, object]:
    return {"method": recipe.method, "repeat": split.repeat, "fold": split.name}


def _rows(samples: Labelled, split: Split, recipe: Recipe, outcome: Outcome) -> pd.DataFrame:
    training = samples.training
    columns = {
        "sample": samples.sheet.index[split.held_out],
        "row": training.rows[split.held_out],
        "patient": training.patients[split.held_out],
        "label": training.labels[split.held_out],
        "predicted": training.classes[outcome.predicted],
        "probability": outcome.probability,
        "status": outcome.status,
        "covered": outcome.covered,
        "call": outcome.call,
    }
    return pd.DataFrame(_where(split, recipe) | columns)
