"""From a sample that is a mixture to its main part, which is then judged as any other sample is."""

from typing import NamedTuple

import numpy as np

from oncometric.model.mixtures import Mixtures, Parts
from oncometric.model.space import Scores, Space
from oncometric.schema.classifier import ClassProfiles
from oncometric.stats.arrays import Floats, Ints, Mask, squared_distances
from oncometric.stats.rows import join_rows, put_rows, take_rows


class Unmixed(NamedTuple):
    """Samples, read as mixtures where they are.

    scores : those of the tumour alone where `tumour_shows`; else as they came
    as_pure : those of every mixture with its fitted other part taken out, to be tested for typicality
    in_normal : (n,), a mixture of one tumour class and normal tissue
    tumour_shows : (n,), such a mixture, in which the metric sees the tumour too
    penalty : (n,), added to a main part's atypicality for being small, or lying towards another class
    """

    scores: Scores
    as_pure: Scores
    parts: Parts
    in_normal: Mask
    tumour_shows: Mask
    penalty: Floats

    def measures(self, atypicality: Floats) -> dict[str, Floats]:
        """What the checks need. One that does not apply to a sample gets a value that passes."""
        mixed = self.parts.are_mixed
        of_pure = np.where(mixed, -np.inf, atypicality)
        of_part = np.where(mixed, np.maximum(atypicality, 0) + self.penalty, -np.inf)
        return {
            "atypicality": atypicality,
            "unknown": of_pure,
            "typicality": of_pure,
            "mixture_fit": of_part,
            "mixture": np.where(self.in_normal, 0, self.parts.gain),
            "tumour_share": np.where(self.in_normal, self.parts.share, 1),
            "tumour_unclear": (self.in_normal & ~self.tumour_shows) * 1.0,
            "tumour_type": of_part,
        }


def unmix(space: Space, classes: ClassProfiles, mixtures: Mixtures, scores: Scores) -> Unmixed:
    normal = mixtures.normal
    best = scores.evidence.argmax(axis=1)
    parts = mixtures.parts(classes, scores.prepared.profiles, best)
    as_fitted, undiluted = _main_parts(space, classes, mixtures, scores, parts, parts.are_mixed)
    purified = put_rows(scores, parts.are_mixed, undiluted)
    main = purified.evidence.argmax(axis=1)
    in_normal = parts.are_mixed & normal[parts.other] & ~normal[parts.main]
    # Purifying makes anything look like a tumour, so the sample as it came must lean towards that one too.
    leanings = mixtures.leanings(scores.nearness, best)[np.arange(len(best)), main]
    shows = in_normal & ~normal[main] & (~normal[best] | (leanings > mixtures.least_leaning))
    # A stomach tumour in liver can also pass for a liver tumour in stomach. Its larger part is then not normal.
    mostly_normal = shows & (parts.share < 0.5)
    turned = parts._replace(main=parts.other, other=parts.main, share=1 - parts.share)
    _, background = _main_parts(space, classes, mixtures, scores, turned, mostly_normal)
    shows[mostly_normal] = normal[background.evidence.argmax(axis=1)]
    return Unmixed(
        scores=put_rows(scores, shows, take_rows(purified, shows)),
        as_pure=put_rows(scores, parts.are_mixed, as_fitted),
        # The metric names a tumour better than the search for mixtures does.
        parts=parts._replace(main=np.where(shows, main, parts.main)),
        in_normal=in_normal,
        tumour_shows=shows,
        penalty=mixtures.drift_penalty * _drift(space, purified.points, main)
        + mixtures.dilution_penalty * (1 - parts.share),
    )


def _main_parts(
    space: Space, classes: ClassProfiles, mixtures: Mixtures, scores: Scores, parts: Parts, mixed: Mask
) -> tuple[Scores, Scores]:
    """The scores of each estimate of the `mixed` samples' main parts."""
    own = take_rows(scores, mixed)
    if not mixed.any():
        return own, own
    estimates = np.vstack(mixtures.main_parts(classes, own.prepared.profiles, take_rows(parts, mixed)))
    # Through preprocessing again, since ranks must be ranks.
    preprocessing = space.preprocessing.for_log_values()
    profiles = preprocessing.prepare(preprocessing.log_values(estimates), "log").profiles
    both = space.score_prepared(join_rows([own.prepared] * 2)._replace(profiles=profiles))
    is_first = np.arange(len(profiles)) < mixed.sum()
    return take_rows(both, is_first), take_rows(both, ~is_first)


def _drift(space: Space, points: Floats, labels: Ints) -> Floats:
    """How far each point lies towards another class: 0 at its own class's centre, and 1 halfway to the other."""
    centres = space.reference.centres
    distances = squared_distances(points, centres)
    leads = distances - distances[np.arange(len(labels)), labels, None]
    leads /= np.maximum(squared_distances(centres)[labels], 1e-300)
    return 1 - leads.min(axis=1, where=np.arange(len(centres)) != labels[:, None], initial=1)
