"""What is known before a matrix is opened, which tells its samples from its genes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from oncometric.gene_matching import as_r_writes, parts_of, without_version
from oncometric.options import ReadOptions
from oncometric.readers.sample_ids import loose, stem
from oncometric.readers.source import Source
from oncometric.readers.vocabulary import bare, is_patient_id, is_sample_id, is_sample_property

_SURELY_A_GENE = re.compile(
    r".*ENS[A-Z]*[GT]\d{11}.*|.+_at|ILMN_\d+|A_\d\d_P\d+|[NX][MR]_\d{6,}(\.\d+)?|hsa.(?i:mir|let).+|\w+_(r?RNA|SRP)"
)


@dataclass(frozen=True)
class Hints:
    """The options, the sheets' ids in their `loose` form, and the model's genes."""

    options: ReadOptions
    samples: frozenset[str] = frozenset()
    genes: frozenset[str] = frozenset()

    def layer_of(self, source: Source) -> str:
        """The measure that `--layer` asks for. Of a workbook it asks for a worksheet."""
        return "" if source.worksheet else self.options.layer or ""

    def is_sample(self, name: str) -> bool:
        return bool(self.samples) and loose(name) in self.samples

    def is_listed(self, name: str) -> bool:
        """Whether a sheet lists this whole name, and not only a file's that starts with it."""
        return self.is_sample(name) and stem(name) == name

    def is_gene(self, name: str) -> bool:
        if name in self.genes or _SURELY_A_GENE.fullmatch(name):
            return True
        return bool(self.genes) and not self.genes.isdisjoint(
            [without_version(name), as_r_writes(name), *parts_of(name)]
        )

    def sample_share(self, names: Sequence[str]) -> float:
        some = spread(names)
        return sum(map(self.is_sample, some)) / max(len(some), 1)

    def gene_share(self, names: Sequence[str]) -> float:
        some = spread(names)
        return sum(map(self.is_gene, some)) / max(len(some), 1)

    def is_role(self, name: str) -> bool:
        """Whether this names the samples' label, patient or batch."""
        roles = (self.options.label, self.options.patient or "patient", self.options.batch or "batch")
        return name.casefold() in map(str.casefold, roles) or bare(name) in ("label", "class", "patientid")

    def describes_samples(self, name: str) -> bool:
        if name in self.genes or not name:
            return False
        named = (self.options.label, self.options.patient, self.options.batch)
        if name.casefold() in (role.casefold() for role in named if role):
            return True
        if name.isalnum() and name[-1].isdigit():  # As most genes' symbols are.
            return False
        return is_sample_id(name) or is_patient_id(name) or is_sample_property(name)


def spread(names: Sequence[str]) -> Sequence[str]:
    """Enough of the names to judge them by."""
    return names[:: len(names) // 500 + 1]
