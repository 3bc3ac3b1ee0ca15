"""The genes that matter most to a model."""

from dataclasses import dataclass
from typing import Self

import pandas as pd

from oncometric.genes import symbols
from oncometric.model.model import Model

GENES_SHOWN = 20


@dataclass(frozen=True)
class Gene:
    """importance : its share of the distance. means : each class's, in standard deviations about the cohort's."""

    name: str
    importance: float
    highest_in: str
    means: list[float]


@dataclass(frozen=True)
class TopGenes:
    genes: list[Gene]
    classes: list[str]
    n_genes: int

    @classmethod
    def of(cls, model: Model) -> Self:
        table = model.gene_table()
        top = table.head(GENES_SHOWN).query("importance > 0")
        profiles = pd.DataFrame(model.space.reference.profiles[:, top.index])
        scores = ((profiles - profiles.mean()) / profiles.std()).fillna(0)
        means = scores.groupby(model.sheet["label"].to_numpy(dtype=str)).mean()
        names = symbols(list(top["gene"]), among=model.input_genes)
        genes = [
            Gene(names[column], row["importance"], row["highest_in"], means[column].tolist())
            for column, row in enumerate(top.to_dict("records"))
        ]
        return cls(genes, list(means.index), len(table))
