"""Which ids name the same gene, however each file spells them and whatever kind they are."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import pandas as pd

from oncometric.human_genes import human_genes

# GENCODE's releases for GRCh37 add a second number to the version.
_VERSIONED = re.compile(r"(ENS[A-Z]*\d+)\.\d+(?:_\d+)?(_PAR_Y)?")
_ENSEMBL_GENE = r"ENS[A-Z]*G\d{11}(?:\.\d+)?"
# Two ids in one, as `TP53|7157` or `TP53 (7157)`; and with an Ensembl id, after any mark, as `ENSG…_TP53`.
_COMPOUND = re.compile(
    r"([^|]+)\|([^|]+)|(\S+) ?\((\S+)\)|([A-Z][\w.]*?)\.\.(\d+)\."
    rf"|({_ENSEMBL_GENE})[_:;, ](?!PAR_Y)([A-Za-z]\S*)|(\S+)[_:;, ]({_ENSEMBL_GENE})"
)
_MARK = re.compile(r"[|(_:;, ]|\.\.")
_UNNAMED_LOCUS = re.compile(r"LOC(\d+)")  # NCBI's symbol for a gene that has none is made of its Entrez id.
_R_PREFIX = re.compile(r"^X(?=\d)")
_NOT_FOR_R = re.compile(r"[^\w.]")


class Parts(NamedTuple):
    """What an id holds. Each is empty where it holds none."""

    ensembl: str
    number: str
    name: str


def without_version(name: str) -> str:
    """Drop the version from an Ensembl id, and from no other: in `AC007326.1` it is part of the name."""
    match = _VERSIONED.fullmatch(name)
    return match[1] + (match[2] or "") if match else name


def canonical(ids: Iterable[object]) -> pd.Index:
    return pd.Index([without_version(name) if "." in name else name for name in map(str, ids)], dtype=object)


def parts_of(name: str) -> Parts:
    if name.isalnum() and not name.startswith("ENS") and not name.removeprefix("X").isdecimal():
        return Parts("", "", name)  # Nearly every symbol.
    compound = _COMPOUND.fullmatch(name) if _MARK.search(name) else None
    ensembl = number = other = ""
    for part in map(without_version, filter(None, compound.groups()) if compound else [name]):
        if part.startswith("ENS") and part[-6:].isdecimal():
            if part.rstrip("0123456789").endswith("T"):
                return Parts("", "", name)  # A transcript is only a part of the gene that it names.
            ensembl = part
        elif part.removeprefix("X").isdecimal():
            number = part.removeprefix("X")
        elif other:
            return Parts("", "", name)  # Two names, as of a gene and an exon or of two genes.
        else:
            other = part
    return Parts(ensembl, number, "" if other == "?" else other)


def as_r_writes(name: str) -> str:
    """What R's `make.names` leaves of an id: `HLA-A` is `HLA.A`, and `X1007_s_at` is `1007_s_at`."""
    return _R_PREFIX.sub("", name if name.isalnum() else _NOT_FOR_R.sub(".", without_version(name)))


class _Side:
    """Some of one file's ids, with a key for each under every way of matching. An empty key matches nothing."""

    def __init__(self, ids: Sequence[str], among: Iterable[str] | None = None, header: str = "") -> None:
        self.ids = ids
        self.parts = [parts_of(name) for name in ids]
        self._among = among
        self._header = header.lower()

    @cached_property
    def numbers_are_entrez_ids(self) -> bool:
        if not any(parts.number for parts in self.parts):
            return False
        everything = self.parts if self._among is None else map(parts_of, self._among)
        said = "entrez" in self._header or "ncbi" in self._header
        return said or human_genes().are_entrez_ids(parts.number for parts in everything)

    def spellings(self) -> list[str]:
        return [as_r_writes(name) for name in self.ids]

    def ensembl_ids(self) -> list[str]:
        return [parts.ensembl for parts in self.parts]

    def names(self) -> list[str]:
        return [parts.name for parts in self.parts]

    def genes(self) -> list[str]:
        """By Ensembl id, Entrez id or current symbol."""
        table = human_genes()
        entrez = self.numbers_are_entrez_ids
        return [
            table.by_name.get(ensembl) or (number if entrez else "") or table.by_name.get(name, "")
            for ensembl, number, name in self.parts
        ]

    def genes_with_aliases(self) -> list[str]:
        table = human_genes()

        def by_alias(name: str) -> str:
            if locus := _UNNAMED_LOCUS.fullmatch(name):
                return locus[1]
            return table.by_alias.get(name) or table.by_name.get(name.replace(".", "-"), "")

        return [gene or by_alias(parts.name) for gene, parts in zip(self.genes(), self.parts, strict=True)]


# The ways to match, surest first, and whether several different ids may stand for one gene by it.
_WAYS: list[tuple[Callable[[_Side], list[str]], bool]] = [
    (_Side.spellings, False),
    (_Side.ensembl_ids, True),
    (_Side.names, True),
    (_Side.genes, True),
    (_Side.genes_with_aliases, False),
]


def match(ids: Iterable[object], wanted: Iterable[object], header: str = "") -> pd.Index:
    """Each id as the `wanted` id of the same gene, or else in its own canonical form.

    An id that could be either of two wanted ids is neither. `header` is the name that the ids stood under.
    """
    ours = canonical(ids)
    theirs = tuple(map(str, wanted))
    renamed = _renamings(tuple(dict.fromkeys(ours.tolist())), theirs, header)
    return pd.Index([renamed.get(name, name) for name in ours.tolist()], dtype=object) if renamed else ours


@lru_cache(maxsize=4)  # A model is mostly given one file's ids many times.
def _renamings(ids: tuple[str, ...], wanted: tuple[str, ...], header: str) -> dict[str, str]:
    spare = set(ids) - set(wanted)
    missing = set(wanted) - set(ids)
    renamed: dict[str, str] = {}
    if not (spare and missing):
        return renamed
    ours = _Side(sorted(spare), ids, header)
    theirs = _Side(wanted)
    for keys, several in _WAYS:
        our_keys = keys(ours)
        their_keys = keys(theirs) if any(our_keys) else [""] * len(wanted)
        shared = set(our_keys).intersection(their_keys) - {""}
        sources = _grouped((pair for pair in zip(our_keys, ours.ids, strict=True) if pair[1] in spare), shared)
        targets = _grouped(zip(their_keys, wanted, strict=True), shared)
        for key in sources.keys() & targets.keys():
            target, *rivals = targets[key]
            if target in missing and not rivals and (several or len(sources[key]) == 1):
                renamed |= dict.fromkeys(sources[key], target)
                spare.difference_update(sources[key])
                missing.remove(target)
        if not (spare and missing):
            break
    return renamed


def _grouped(pairs: Iterator[tuple[str, str]], keys: set[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, name in pairs:
        if key in keys:
            groups[key].append(name)
    return groups


def human_share(ids: Sequence[str]) -> float:
    """The share of these ids that name a human gene."""
    return sum(map(bool, _Side(ids).genes())) / max(len(ids), 1)


def symbols(ids: Iterable[object], among: Iterable[object] | None = None) -> list[str]:
    """What to show for each id: the symbol that it holds or stands for, or else the id itself.

    Whether bare numbers are Entrez ids is judged on `among`, all of a model's genes, if `ids` are only a few.
    """
    side = _Side([str(name) for name in ids], None if among is None else map(str, among))
    if all(side.names()):
        return side.names()
    current = human_genes().symbols
    return [
        symbol or current.get(gene) or name
        for symbol, gene, name in zip(side.names(), side.genes(), side.ids, strict=True)
    ]
