"""The checks of the new samples, as a card and the report list them."""

import math
from typing import NamedTuple

from oncometric.report.outcomes import Outcome
from oncometric.schema.checks import CHECKS
from oncometric.schema.predictions import Predictions
from oncometric.schema.statuses import Status

# The checks whose value `predictions.tsv` holds for every sample, and its column.
RECORDED = {
    "gene_coverage": "gene_coverage",
    "shift": "shift",
    "typicality": "atypicality",
    "probability": "probability",
}


class Limit(NamedTuple):
    """The value is NaN for a check that is a plain yes or no."""

    title: str
    value: float
    is_minimum: bool


class Checked(NamedTuple):
    limit: Limit
    value: float
    passed: bool


class Stopped(NamedTuple):
    limit: Limit
    samples: int


def checks_of(outcome: Outcome) -> list[Checked]:
    """Those whose values were recorded, up to the one that failed."""
    row = outcome.row
    failed = row["check"] if outcome.status != Status.CALLED else None
    met: list[Checked] = []
    for name in CHECKS:
        limit = _limit(name, outcome.source)
        if name == failed:
            # A group's own probability stands in `value`, and it is the class's that fell short.
            value = outcome.probability if outcome.status == Status.CALLED_GROUP else row["value"]
            return [*met, Checked(limit, value, passed=False)]
        if name in RECORDED and math.isfinite(limit.value):
            value = row[RECORDED[name]]
            # A tumour in normal tissue is judged as a mixture, and need not meet a pure sample's limits.
            if value >= limit.value if limit.is_minimum else value <= limit.value:
                met.append(Checked(limit, value, passed=True))
    return met


def stopped_by_check(predictions: Predictions) -> list[Stopped]:
    """The checks that stopped any sample."""
    calls = predictions.calls
    counts = calls.loc[calls["status"] != Status.CALLED, "check"].value_counts()
    return [Stopped(_limit(name, predictions), int(counts[name])) for name in CHECKS if name in counts]


def _limit(name: str, predictions: Predictions) -> Limit:
    check = CHECKS[name]
    value = predictions.thresholds.get(name, math.nan) if check.has_limit else math.nan
    return Limit(check.title, value, check.is_minimum)
