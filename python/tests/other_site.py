"""Cohorts of enough genes to tell a site from a class, and a site to measure them at."""

import numpy as np
import pandas as pd

GENES = [f"G{n:03}" for n in range(240)]
LEVELS = np.random.default_rng(0).uniform(5, 12, len(GENES))
# Class D is never trained on.
MARKERS = {label: slice(20 * place, 20 * place + 20) for place, label in enumerate("ABCD")}


def patients(labels, seed=0, prefix="S", dose=1.0):
    """Log values, samples by genes. Each class raises twenty genes, by more in a purer specimen."""
    random = np.random.default_rng(seed)
    values = LEVELS + random.normal(0, 0.5, (len(labels), len(GENES)))
    for row, label in enumerate(labels):
        values[row, MARKERS[label]] += 3 * dose * random.uniform(0.85, 1.15)
    return pd.DataFrame(values, index=[f"{prefix}{n}" for n in range(len(labels))], columns=GENES)


def measured_at(site, values):
    """Each site gives every gene an offset and a slope of its own, and lacks a quarter of the genes."""
    random = np.random.default_rng([site, 1])
    moved = LEVELS + random.normal(0, 1, len(GENES)) + (values - LEVELS) * random.lognormal(0, 0.2, len(GENES))
    return moved.loc[:, np.arange(len(GENES)) % 4 != site % 4]


TRAINING_LABELS = list("ABC" * 14)
TRAINING = patients(TRAINING_LABELS)
LATER_LABELS = list("ABC" * 5)
LATER = measured_at(1, patients(LATER_LABELS, seed=1, prefix="Q"))
LOCAL_LABELS = list("ABC" * 6)
LOCAL = measured_at(1, patients(LOCAL_LABELS, seed=2, prefix="L"))


def notice_of(classifier, kind):
    (found,) = (notice for notice in classifier.model_.notices if isinstance(notice, kind))
    return found
