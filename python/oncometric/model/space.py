"""The one fit, and the one way to score samples by it.

Training, inner folds, severity, evaluation and adaptation all come through here. Calibration is valid only because
held-out samples go through the very code that new samples do.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np

from oncometric.learners.base import learner_for
from oncometric.learners.metric import Metric
from oncometric.model.neighbours import Reference, defer_to
from oncometric.model.preprocessing import Prepared, Preprocessing
from oncometric.model.sharing import preprocessed
from oncometric.model.training_set import TrainingSet
from oncometric.schema import space as declared
from oncometric.schema.recipe import Recipe
from oncometric.schema.space import Vote
from oncometric.stats.arrays import Floats, Ints


class Scores(NamedTuple):
    """Where a space puts some samples. Classes are in the order of its training set's."""

    prepared: Prepared
    points: Floats  # (n, dimensions)
    distances: Floats  # (n, training samples), squared
    nearness: Floats  # (n, classes), of each class's local mean
    evidence: Floats  # (n, classes), the same, with no class ahead of the vote's winner


@dataclass(frozen=True)
class Space(declared.Space):
    """Preprocessing, a learned metric, and the training samples under both."""

    preprocessing: Preprocessing
    metric: Metric
    reference: Reference

    def __post_init__(self) -> None:
        if self.metric.spans_training:
            object.__setattr__(self, "metric", self.metric.over(self.reference.profiles))

    @classmethod
    def fit(cls, training: TrainingSet, recipe: Recipe, setting: float, vote: Vote) -> Self:
        """Fit from the unprocessed values on. `tuning.tune` chooses the setting and the vote."""
        (space,) = cls.path(training, recipe, [setting], vote)
        return space.in_single_precision()

    @classmethod
    def path(cls, training: TrainingSet, recipe: Recipe, settings: Sequence[float], vote: Vote) -> Iterator[Self]:
        """A fit for each of the learner's settings, sharing what work they can."""
        learner = learner_for(recipe.method, len(training))
        preprocessing, profiles = preprocessed(training, recipe)
        for setting, learned in zip(settings, learner.path(profiles, training.y, recipe.seed, settings), strict=True):
            reference = Reference.build(learned, profiles, training.y, training.patients)
            facts = {name: float(value) for name, value in learned.facts.items()}
            yield cls(preprocessing, learned.metric, reference, vote, setting, bool(learned.converged), facts)

    def in_single_precision(self) -> Self:
        """With its three large arrays at half their size. No assay measures to the seven digits that are left."""
        single = partial(np.ascontiguousarray, dtype=np.float32)
        reference = replace(
            self.reference, profiles=single(self.reference.profiles), points=single(self.reference.points)
        )
        return replace(self, metric=replace(self.metric, basis=single(self.metric.basis)), reference=reference)

    def score(self, X: Floats, units: str = "auto") -> Scores:
        """Score each unprocessed sample of X (n, input genes) on its own. `units` says what its values are."""
        return self.score_prepared(self.preprocessing.prepare(X, units))

    def score_prepared(self, prepared: Prepared) -> Scores:
        reference = self.reference
        points = self.metric.embed(prepared.profiles)
        distances = reference.voting_distances(points)
        nearness = reference.evidence(distances, [self.vote.mean_size])[0]
        evidence = nearness
        if self.vote.rule != "local-mean":
            (winners,) = reference.winners(distances, self.vote.rule, [self.vote.k])
            evidence = defer_to(winners, nearness)
        return Scores(prepared, points, distances, nearness, evidence)

    def winners(self, X: Floats, votes: Sequence[Vote]) -> Ints:
        """The class (votes, n) that each of some votes of one rule would pick for unprocessed samples."""
        distances = self.reference.voting_distances(self.metric.embed(self.preprocessing.prepare(X).profiles))
        return self.reference.winners(distances, votes[0].rule, [vote.k for vote in votes])

    @cached_property
    def importance(self) -> Floats:
        """Each kept gene's share of the learned distance between the class centres."""
        means = self.reference.mean_profiles - self.reference.mean_profiles.mean(axis=0)
        shares = np.abs(np.einsum("cg,cg->g", means, self.metric.apply(means)))
        return shares / shares.sum() if shares.any() else np.full(len(shares), 1 / len(shares))
