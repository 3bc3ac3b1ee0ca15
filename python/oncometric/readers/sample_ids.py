"""Sample ids: from file names, and paired between a matrix and a sheet."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath

from oncometric.readers.barcodes import barcode, pair_barcodes

_ENDINGS = re.compile(
    r"([._-]?(ReadsPerGene\.out|Aligned(\.sortedByCoord|\.toTranscriptome)?\.out)"
    r"|(^|[._-])(quant(\.genes)?|abundance|accepted_hits|t_data)"
    r"|[._-](rna_seq|augmented|star|gene_counts|htseq|featureCounts|counts?|genes|results|sorted|markdup|dedup)"
    r"|(^|[._-])(gene[._]abund(ances?)?|genes\.fpkm_tracking|(mirbase21\.)?mirnas?\.quantification)"
    r"|\.(gz|bz2|xz|zst|txt|tsv|csv|tab|tabular|dat|xlsx|sf|bam|sam|cram|ctab|rcc|cel|isoforms|fpkm_tracking))+$",
    re.IGNORECASE,
)
_ALIGNMENTS = (".bam", ".sam", ".cram")

Key = Callable[[str], Hashable]


def _folder_and_stem(path: str) -> tuple[str, str]:
    *_, folder, name = ["", *re.split(r"[/\\]", path)]
    return folder, _ENDINGS.sub("", name) or folder.strip(".") or name.partition(".")[0]


def stem(name: str) -> str:
    """The sample that a file is named after: `run/A1A.ReadsPerGene.out.tab` is `A1A`."""
    return _folder_and_stem(name)[1] if _ENDINGS.search(name) else name


def from_files(paths: Sequence[str]) -> list[str]:
    """Ids for files of one sample each: their names, or their folders' where only those differ."""
    pairs = [_folder_and_stem(path) for path in paths]
    stems, folders = [name for _, name in pairs], [folder for folder, _ in pairs]
    longer = [PureWindowsPath(path).stem for path in paths]  # This class takes both kinds of slash.
    return next((ids for ids in (stems, longer, folders) if len(set(ids) - {""}) == len(paths)), stems)


def from_header(names: Sequence[str]) -> list[str]:
    """Ids for a table's columns, which featureCounts names by the paths of the alignments."""
    return from_files(names) if all(name.lower().endswith(_ALIGNMENTS) for name in names) else list(names)


def as_r_writes(name: str) -> str:
    """What R's `make.names` and a change of case leave of an id: `P-01` is `p.01`, and `X7A` is `7a`."""
    return re.sub(r"^x(?=[\d._])", "", re.sub(r"\W", ".", stem(name).casefold()))


def loose(name: str) -> str:
    """What two ids have in common if they can be paired at all."""
    parts = barcode(name)
    return parts.patient if parts else as_r_writes(name)


def _words_and_numbers(name: str) -> tuple[str, ...]:
    return tuple(part.lstrip("0") for part in re.findall(r"\d+|[^\W\d_]+", as_r_writes(name)))


@dataclass
class Pairing:
    """Samples with their ids in a sheet."""

    same: dict[str, str]  # The sample's own id, perhaps spelled another way.
    by_barcode: dict[str, list[str]]  # Its patient's, or those of its parts.
    doubtful: list[tuple[str, str]]  # Pairs that are too doubtful to make.

    @property
    def listed_as(self) -> dict[str, list[str]]:
        return {sample: [name] for sample, name in self.same.items()} | self.by_barcode


def pair(samples: Sequence[str], listed: Sequence[str]) -> Pairing:
    """Pair equal ids, then those left that differ only as file names or as R rewrites them, then barcodes."""
    known = set(listed) - {""}
    same = {sample: sample for sample in samples if sample in known}

    def alike(key: Key) -> list[tuple[list[str], list[str]]]:
        taken = set(same.values())
        ours = [sample for sample in dict.fromkeys(samples) if sample and sample not in same]
        theirs = [name for name in dict.fromkeys(listed) if name and name not in taken]
        groups: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, names in enumerate([ours, theirs] if ours and theirs else []):
            for name in names:
                groups[key(name)][side].append(name)
        return [group for group in groups.values() if all(group)]

    def without_copy_number(name: str) -> Hashable:
        first = re.sub(r"\.\d$", "", name)  # R numbers the ids that its rewriting made equal.
        return _words_and_numbers(first if first in same else name)

    for key in (stem, as_r_writes):
        same |= {ours[0]: theirs[0] for ours, theirs in alike(key) if len(ours) == len(theirs) == 1}
    by_barcode = pair_barcodes([sample for sample in samples if sample not in same], dict.fromkeys(listed))
    groups = alike(_words_and_numbers) or alike(without_copy_number)
    doubtful = [(a, b) for ours, theirs in groups for a in ours[:3] if not barcode(a) for b in theirs[:3]]
    return Pairing(same, by_barcode, doubtful)


def likely_pairs(samples: Sequence[str], listed: Sequence[str]) -> list[tuple[str, str]]:
    """Pairs in which one id holds all of the other. Ids that are only spelled alike are other patients'."""

    def spaced(name: str) -> str:
        return f" {' '.join(_words_and_numbers(name))} "

    theirs = {spaced(name): name for name in listed if name}
    pairs = []
    for sample in samples[:3]:
        ours = spaced(sample)
        nested = [name for words, name in theirs.items() if ours in words or ours.startswith(words)]
        pairs += [(sample, nested[0])] if len(nested) == 1 else []
    return pairs


def show_pairs(pairs: Sequence[tuple[str, str]]) -> str:
    rest = f", and {len(pairs) - 4} more" if len(pairs) > 4 else ""
    return ", ".join(f"'{sample}' with '{listed}'" for sample, listed in pairs[:4]) + rest
