"""Groups of classes, so that a sample whose subtype is unsure can still be called by its family."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from oncometric.errors import InputError, listing
from oncometric.model.checks import Verdicts
from oncometric.schema import classifier as declared
from oncometric.schema.statuses import Status
from oncometric.stats.arrays import Floats, Ints

NO_CLAIM = -1
NORMAL_TISSUE = "normal tissue"


@dataclass(frozen=True)
class Hierarchy(declared.Hierarchy):
    """A claim is a class or a group, by its row in `members`."""

    @classmethod
    def of(cls, parents: Mapping[str, str], classes: pd.Index, normal: Sequence[str]) -> Self:
        """Keep the groups that say something: more than one class, and not all of them.

        Normal classes that have no parent make a group of their own.
        """
        parents = dict.fromkeys(normal, NORMAL_TISSUE) | dict(parents) if NORMAL_TISSUE not in classes else parents
        lineages = [ancestors(name, parents) for name in classes]
        depths = {group: len(ancestors(group, parents)) for lineage in lineages for group in lineage}
        groups = sorted(depths, key=lambda group: (-depths[group], group))
        members = {group: [group in lineage for lineage in lineages] for group in groups}
        groups = [group for group in groups if 1 < sum(members[group]) < len(classes)]
        rows = [*np.eye(len(classes), dtype=bool), *(members[group] for group in groups)]
        return cls(pd.Index(groups, dtype=object), np.array(rows))

    def claims(self, probabilities: Floats, best: Ints, least: float) -> tuple[Ints, Floats]:
        """The most specific claim that holds each sample's best class and is probable enough, and its probability.

        Where there is none, that is NO_CLAIM and NaN.
        """
        totals = probabilities @ self.members.T
        enough = (totals >= least) & self.members.T[best]
        first = enough.argmax(axis=1)
        found = enough.any(axis=1)
        return np.where(found, first, NO_CLAIM), np.where(found, totals[np.arange(len(first)), first], np.nan)

    def settle(self, verdicts: Verdicts, probabilities: Floats, best: Ints, least: float) -> tuple[Verdicts, Ints]:
        """Call by its group a sample that lacks nothing but a probable class. Also gives each sample's call."""
        claims, totals = self.claims(probabilities, best, least)
        claims[verdicts["check"] != "probability"] = NO_CLAIM
        by_group = claims >= probabilities.shape[1]
        settled = {
            "status": np.where(by_group, Status.CALLED_GROUP, verdicts["status"]),
            "value": np.where(by_group, totals, verdicts["value"]),
        }
        return verdicts | settled, claims


def ancestors(name: str, parents: Mapping[str, str]) -> list[str]:
    """A class's parent, then that one's, and so on."""
    chain = [name]
    while parent := parents.get(chain[-1]):
        if parent in chain:
            circle = chain[chain.index(parent) :]
            raise InputError(f"The hierarchy runs in a circle, through {listing(circle)}. Remove one of those rows.")
        chain.append(parent)
    return chain[1:]
