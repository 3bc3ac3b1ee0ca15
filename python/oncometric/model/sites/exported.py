"""A model of class summaries, which holds no sample."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from oncometric.model.hierarchy import Hierarchy
from oncometric.model.preprocessing import Preprocessing
from oncometric.model.sites.markers import Markers
from oncometric.schema import model as declared
from oncometric.stats.arrays import Ints


@dataclass(frozen=True, eq=False)
class ExportedModel(declared.ExportedModel):
    """What `export` gives. It classifies by the marker metric."""

    preprocessing: Preprocessing
    markers: Markers

    @property
    def kept_genes(self) -> pd.Index:
        return self.input_genes[self.preprocessing.kept]

    @property
    def sheet(self) -> pd.DataFrame:
        """Of its training samples, it has none."""
        return pd.DataFrame({"label": []}, index=pd.Index([], dtype=object), dtype=object)

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy.of(self.options.hierarchy, self.classes, self.options.normal)

    def markers_on(self, columns: Ints) -> Markers:
        return self.markers.on(columns)
