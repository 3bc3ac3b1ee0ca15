"""The inner cross-validation: it chooses a learner's setting and k, and calibrates the model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oncometric.learners.base import Learned, Learner
from oncometric.model.checks import measure
from oncometric.model.neighbours import K_RANGE, LOCAL_MEAN_SIZE, Reference, Vote, defer_to
from oncometric.model.preprocessing import Preprocessing
from oncometric.options import NeighbourOptions, PreprocessOptions
from oncometric.stats.arrays import Floats, Ints
from oncometric.stats.folds import splits, stratified_folds, units_per_class
from oncometric.stats.scores import macro_f1
from oncometric.stats.threads import side_by_side

# Further folds would cost a fit each, and hardly move the calibration.
ENOUGH_HELD_OUT = 1000


class Tuned(NamedTuple):
    """The choices, and what the held-out samples looked like under them.

    samples : (held out,), their indices
    evidence : (held out, classes)
    measures : those of `checks.measure`, and `neighbour`
    """

    setting: float
    vote: Vote
    samples: Ints
    evidence: Floats
    measures: dict[str, Floats]


class _Trial(NamedTuple):
    winners: Ints  # (ks, held out)
    evidence: Floats
    measures: dict[str, Floats]


def tune(
    X: Floats, y: Ints, units: Ints, learner: Learner, preprocess: PreprocessOptions, options: NeighbourOptions
) -> Tuned:
    """Everything is refitted in each fold, from the unprocessed values on. `options.vote` is not 'auto'."""
    usual = [LOCAL_MEAN_SIZE] if options.vote == "local-mean" else K_RANGE
    largest_class = int(units_per_class(y, units).max())
    ks = sorted({min(k, largest_class) for k in ([options.k] if options.k else usual)})
    folds = _inner_splits(y, units, options)
    if not folds:
        setting, no_samples = learner.grid[len(learner.grid) // 2], np.empty(0, dtype=int)
        return Tuned(setting, Vote(options.vote, ks[0]), no_samples, np.empty((0, y.max() + 1)), {})

    def try_settings(fold: tuple[Ints, Ints]) -> list[_Trial]:
        training, testing = fold
        preprocessing, profiles = Preprocessing.fit(X[training], preprocess)
        queries = preprocessing.prepare(X[testing]).profiles
        path = learner.path(profiles, y[training], options.seed, learner.grid)
        members = profiles, y[training], units[training]
        return [_try(learned, members, queries, options.vote, ks) for learned in path]

    trials = side_by_side(try_settings, folds)
    samples = np.concatenate([testing for _, testing in folds])
    winners = np.concatenate([[trial.winners for trial in fold] for fold in trials], axis=-1)
    quality = macro_f1(y[samples], winners, y.max() + 1)
    best = middlemost_best(quality.max(axis=1))
    k = middlemost_best(quality[best])
    chosen = [fold[best] for fold in trials]
    evidence = defer_to(winners[best, k], np.concatenate([trial.evidence for trial in chosen]))
    measures = {name: np.concatenate([trial.measures[name] for trial in chosen]) for name in chosen[0].measures}
    return Tuned(learner.grid[best], Vote(options.vote, ks[k]), samples, evidence, measures)


def _inner_splits(y: Ints, units: Ints, options: NeighbourOptions) -> list[tuple[Ints, Ints]]:
    folds, held_out = [], 0
    for training, testing in splits(stratified_folds(y, units, options.inner_folds, options.seed), y):
        has_every_class = len(np.unique(y[training])) > y.max()
        if has_every_class and held_out < ENOUGH_HELD_OUT:
            folds.append((training, testing))
            held_out += len(testing)
    return folds


def middlemost_best(quality: Floats) -> int:
    """Of the settings that tie for best, the one farthest from the ends of its grid."""
    ties = np.flatnonzero(quality >= quality.max() - 1e-12)
    return int(ties[np.abs(ties - (len(quality) - 1) / 2).argmin()])


def _try(learned: Learned, members: tuple[Floats, Ints, Ints], queries: Floats, rule: str, ks: Sequence[int]) -> _Trial:
    reference = Reference.build(learned, *members)
    points = learned.metric.embed(queries)
    distances = reference.voting_distances(points)
    evidence = reference.evidence(points, distances, Vote(rule, ks[0]).mean_size)
    own_rule = rule == "local-mean"
    winners = evidence.argmax(axis=1)[None] if own_rule else reference.winners(points, distances, rule, ks)
    neighbour = np.sqrt(distances.min(axis=1) / reference.scatter)
    measures, _ = measure(reference, queries, points, evidence)
    return _Trial(winners, evidence, measures | {"neighbour": neighbour})
