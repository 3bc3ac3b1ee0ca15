"""What is to be said of a query as a whole."""

import numpy as np
import pandas as pd

from oncometric.options import ClassifyOptions
from oncometric.schema.notices import Notice
from oncometric.schema.notices import calls as said
from oncometric.schema.notices.preprocessing import OtherUnits
from oncometric.schema.statuses import Status
from oncometric.stats.arrays import Floats, squared_norms

FEWEST_TO_SHARE = 3
# Of one sample's usual distance from its class, the part that a query must share to count as shifted.
SHARED_SHIFT = 0.6


class SharedOffset:
    """The part of the samples' residuals from their class that they all have in common."""

    def __init__(self, n_genes: int) -> None:
        self.total = np.zeros(n_genes)
        self.squares = 0.0
        self.count = 0

    def add(self, residuals: Floats) -> None:
        self.total += residuals.sum(axis=0)
        self.squares += squared_norms(residuals).sum()
        self.count += len(residuals)

    def join(self, other: "SharedOffset") -> "SharedOffset":
        self.total += other.total
        self.squares += other.squares
        self.count += other.count
        return self

    def is_shift(self, usual_shift: float) -> bool:
        """Whether its root mean square per gene is large, from the products of different samples alone."""
        if self.count < FEWEST_TO_SHARE:
            return False
        pairs = self.count * (self.count - 1)
        mean_square = (self.total @ self.total - self.squares) / (pairs * len(self.total))
        return bool(mean_square > (SHARED_SHIFT * usual_shift) ** 2)


def query_notices(table: pd.DataFrame, options: ClassifyOptions, *, shares_a_shift: bool) -> list[Notice]:
    found: list[Notice] = []
    in_other_units = table["converted"] | (table["check"] == "scale")
    # A conversion leaves a small shift of its own, which is not worth a word unless it costs the calls.
    lost_after_conversion = table["converted"] & (table["status"] != Status.CALLED)
    units_explain_it = (in_other_units & ~lost_after_conversion).mean() >= 0.5
    if options.correction == "centre":
        found.append(said.Centred())
    elif (shares_a_shift and not units_explain_it) or (table["check"] == "shift").mean() >= 0.5:
        found.append(said.Shifted())
    conversions = table.loc[table["converted"], "converted_from"].value_counts()
    found += [OtherUnits(str(units), samples, len(table)) for units, samples in conversions.items()]
    counted = {
        said.OffScale: table["check"] == "scale",
        said.FailedQuality: table["status"] == Status.FAILED_QC,
        said.SelfMatches: table["self_match"] != "",
        said.KnownPatients: table["check"] == "same_patient",
    }
    return found + [notice(int(which.sum()), len(table)) for notice, which in counted.items() if which.any()]
