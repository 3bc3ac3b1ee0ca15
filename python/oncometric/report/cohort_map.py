"""The map of a cohort.

A learned metric parts its own training samples better than it parts new ones. So each training sample is placed by
the neighbours that it had in a fit that left it out, as a new sample is by those in its results.
"""

import numpy as np
import pandas as pd

from oncometric.model.model import Model
from oncometric.model.neighbours import nearest
from oncometric.report.charts import Column, Map, Point
from oncometric.report.embedding import lay_out, place_among
from oncometric.report.outcomes import NewSample, nearest_patients
from oncometric.report.results import Results
from oncometric.stats.arrays import Floats, Ints, squared_norms

NEIGHBOURS_NAMED = 5
BLOCK = 512
DIGITS = 4  # Of a place from 0 to 1. More would only make the page larger.


def cohort_map(model: Model, samples: list[NewSample], results: Results) -> Map:
    held_out = _training_neighbours(model)
    places = lay_out(held_out)
    new_neighbours = _neighbours(model, samples, results)
    new_places = place_among(places, new_neighbours)
    low = places.min(axis=0)
    span = np.ptp(places, axis=0)
    return Map(
        columns=_columns(model),
        training=_points(list(model.sheet.index), (places - low) / span, held_out, [False] * len(places)),
        new_samples=_points(
            [sample.name for sample in samples],
            (new_places - low) / span,
            new_neighbours,
            [sample.is_called for sample in samples],
        ),
    )


def _training_neighbours(model: Model) -> Ints:
    """Where no fit left a sample out, as in most of a large cohort, its nearest in the model itself serve."""
    found = model.classifier.held_out_neighbours.copy()
    reference = model.space.reference
    points = reference.points @ reference.main_axes.T
    lengths = squared_norms(points)
    count = min(found.shape[1], len(found) - 1)
    untested = np.flatnonzero(found[:, 0] < 0)
    for start in range(0, len(untested), BLOCK):
        rows = untested[start : start + BLOCK]
        distances = lengths - 2 * points[rows] @ points.T
        distances[np.arange(len(rows)), rows] = np.inf
        found[rows, :count] = nearest(distances, count)
    return found


def _neighbours(model: Model, samples: list[NewSample], results: Results) -> Ints:
    """The rows (samples, NEIGHBOURS_NAMED) of each one's similar patients in this model, or −1."""
    row_of = {name: row for row, name in enumerate(model.sheet.index)}
    lists = {one: nearest_patients(one) for one in results.predictions if results.model_of(one) is model}
    found = np.full((len(samples), NEIGHBOURS_NAMED), -1)
    for row, sample in enumerate(samples):
        # A sample that is unlike every class would still land somewhere, so it is left off.
        if sample.leading.comparable and sample.leading.source in lists:
            names = lists[sample.leading.source].get(sample.name, [])[:NEIGHBOURS_NAMED]
            found[row, : len(names)] = [row_of.get(name, -1) for name in names]
    return found


def _points(names: list[str], places: Floats, neighbours: Ints, called: list[bool]) -> list[Point]:
    rows = zip(names, places.round(DIGITS).tolist(), neighbours[:, :NEIGHBOURS_NAMED].tolist(), called, strict=True)
    return [Point(name, x, y, [row for row in near if row >= 0], is_called) for name, (x, y), near, is_called in rows]


def _columns(model: Model) -> list[Column]:
    """A model holds its batches and studies as numbers, and by name only if their columns were kept."""
    sheet = model.sheet.astype(object).where(pd.notna(model.sheet), "")
    columns = [Column("class", list(sheet["label"]))]
    columns += [Column(str(name), list(map(str, values))) for name, values in sheet.drop(columns="label").items()]
    for name, codes in (("batch", model.batches), ("study", model.studies)):
        if name not in sheet and codes.max() > 0:
            columns.append(Column(name, [f"#{code + 1}" if code >= 0 else "" for code in codes]))
    return columns
