"""What `compare` gives. Each table is the file of its name."""

from dataclasses import dataclass

import pandas as pd

from oncometric.schema.notices import Notice


@dataclass(frozen=True, eq=False)
class MethodComparison:
    """Methods across cohorts."""

    cohorts: pd.DataFrame
    comparison: pd.DataFrame


@dataclass(frozen=True, eq=False)
class CallComparison:
    """Two models' calls on the same samples. `paired` is empty unless some have labels."""

    changes: pd.DataFrame
    paired: pd.DataFrame
    notices: tuple[Notice, ...]
