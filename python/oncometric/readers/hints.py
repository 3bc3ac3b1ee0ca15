"""What is known before a matrix is opened, which tells its samples from its genes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from oncometric.genes import canonical
from oncometric.options import ReadOptions
from oncometric.readers.sample_ids import loose
from oncometric.readers.vocabulary import bare, is_sample_id, is_sample_property

_SURELY_A_GENE = re.compile(r"ENS[A-Z]*[GT]\d{11}.*|.+_at|ILMN_\d+")


@dataclass(frozen=True)
class Hints:
    """The options, the sheet's ids in the form of `loose`, and the model's genes."""

    options: ReadOptions
    samples: frozenset[str] = frozenset()
    genes: frozenset[str] = frozenset()

    def is_sample(self, name: str) -> bool:
        return loose(name) in self.samples

    def sample_share(self, names: Sequence[str]) -> float:
        some = _spread(names) if self.samples else []
        return sum(map(self.is_sample, some)) / max(len(some), 1)

    def gene_share(self, names: Sequence[str]) -> float:
        some = canonical(_spread(names))
        found = sum(name in self.genes or _SURELY_A_GENE.fullmatch(name) is not None for name in some)
        return found / max(len(some), 1)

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
        return not name[-1].isdigit() and (is_sample_id(name) or is_sample_property(name))


def _spread(names: Sequence[str]) -> Sequence[str]:
    return names[:: len(names) // 500 + 1]
