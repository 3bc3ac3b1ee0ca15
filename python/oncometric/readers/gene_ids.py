"""Settling which ids the genes go by: the file's first column, another of its own, or a map's."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from oncometric import genes
from oncometric.errors import InputError, listing
from oncometric.gene_matching import without_version
from oncometric.readers.account import Account, counted
from oncometric.readers.combining import keep_genes
from oncometric.readers.hints import spread
from oncometric.readers.part import Part, text_table
from oncometric.readers.source import cells, open_sources
from oncometric.readers.vocabulary import NO_TEXT, is_comment, is_transcript_id, says_gene
from oncometric.schema.model import ModelCard

_NO_ID = NO_TEXT | {"---"}
_TRANSCRIPT = re.compile(r"ENS[A-Z]*T\d{11}")
_TRANSCRIPTS = "transcript_id"
_SALMON = ("Name", "NumReads")  # Its header does not say that the names are transcripts'.
NO_LOG_ABOVE = 30  # No log2 of an amount of RNA is higher.


@dataclass(frozen=True)
class GeneMap:
    """The new ids of each canonical old id. A third column, as in nf-core's tx2gene.tsv, names the new ids."""

    path: Path
    targets: dict[str, set[str]]
    names: dict[str, str]
    from_transcripts: bool


def read_gene_map(path: Path) -> GeneMap:
    """A header does no harm, as no gene has its name."""
    with open_sources(path) as sources:
        rows = [cells(line) for line in sources[0].lines() if not is_comment(line)]
    pairs = [row for row in rows if len(row) > 1]
    if not pairs or sum(len(row) > 3 for row in pairs) > len(pairs) / 2:
        raise InputError(f"{path} is no gene map. Give it two columns: the file's gene ids, and the new ids.")
    targets = defaultdict(set)
    for old, (_, new, *_) in zip(genes.canonical(row[0] for row in pairs), pairs, strict=True):
        if old not in _NO_ID and new not in _NO_ID:
            targets[old].add(new)
    names = {row[1]: row[2] for row in pairs if len(row) > 2}
    return GeneMap(path, dict(targets), names, is_transcript_id(pairs[0][0]))


def translate(parts: list[Part], gene_map: GeneMap, account: Account) -> list[Part]:
    """Rename genes by the user's map. A file may have the new ids already, as long as some file has the old."""
    translated = [_translated(part, gene_map, account) for part in parts]
    if all(new is old for new, old in zip(translated, parts, strict=True)):
        raise InputError(
            f"{gene_map.path} maps none of the genes: its first column has {listing(list(gene_map.targets)[:3])}, and "
            f"{parts[0].path} has {listing(parts[0].var.index[:3])}. Put the file's ids first, and the new ids second."
        )
    return translated


def _translated(part: Part, gene_map: GeneMap, account: Account) -> Part:
    targets = gene_map.targets
    # GENCODE's transcripts are named by several ids between bars, and maps list the first.
    found = [
        targets.get(name) or targets.get(without_version(name.partition("|")[0]), set())
        for name in genes.canonical(part.var.index)
    ]
    if not any(found):
        return part
    sizes = np.array([len(new) for new in found])
    transcripts = gene_map.from_transcripts or _lists_transcripts(part)
    account.notes.append(
        f"The gene map renamed {counted(np.sum(sizes == 1), 'transcript' if transcripts else 'gene')}. "
        f"{'Dropped' if transcripts else 'Left as they were'}: "
        f"{np.sum(sizes == 0):,} that it lacks, and {np.sum(sizes > 1):,} that it gives several ids."
    )
    renamed = [min(new) if len(new) == 1 else old for old, new in zip(part.var.index, found, strict=True)]
    part = _renamed(part, renamed, transcripts=transcripts)
    if gene_map.names:
        names = [gene_map.names.get(name, name) for name in renamed]
        part.var = text_table(renamed, [*part.var.items(), ("gene_name", names)])
    return sum_transcripts(keep_genes(part, sizes == 1), account) if transcripts and np.any(sizes == 1) else part


def follow(part: Part, wanted: pd.Index, whose: str, may_switch: bool, account: Account) -> Part:
    """Give a part the `wanted` ids of its genes: by its own column that has most of them, and by matching."""
    given = genes.canonical(part.var.index)

    def shared(ids: pd.Index) -> int:
        return int(wanted.isin(ids).sum())

    ids = given
    header = part.id_name
    if may_switch and shared(given) < len(wanted) / 2:
        columns = {str(name): genes.canonical(column) for name, column in part.var.items()}
        best = max(columns, key=lambda name: shared(columns[name]), default=None)
        if best is not None and shared(columns[best]) > 2 * shared(given):
            account.notes.append(f"Took the gene ids from the column '{best}', which matches {whose}.")
            ids = columns[best]
            header = best
    matched = genes.match(ids, wanted, header)
    # Where that column lacks a gene, or has it under an older symbol, another column may still have it.
    if may_switch and shared(matched) < len(wanted):
        others = [(part.id_name, given)] * (ids is not given)
        for name, column in [
            *others,
            *((str(name), own) for name, own in part.var.items() if says_gene(str(name))),
        ]:
            if name != header:
                second = genes.match(column, wanted, name)
                usable = ~matched.isin(wanted) & second.isin(wanted.difference(matched))
                matched = matched.where(~usable, second)
    if count := int(np.sum(matched != ids)):
        at = int(np.argmax(matched != ids))
        account.notes.append(
            f"Translated {counted(count, 'gene id')} to {whose}, such as '{ids[at] or given[at]}' to '{matched[at]}'."
        )
    return part if matched.equals(given) else _renamed(part, matched.tolist(), transcripts=_lists_transcripts(part))


def require_models_genes(part: Part, model: ModelCard, account: Account) -> None:
    wanted = model.input_genes
    given = genes.canonical(part.var.index)
    if fault := genes.mismatch(given, wanted):
        # Another species' symbols differ in case, and that is the more telling fault.
        others = (genes.mismatch(genes.canonical(ids), wanted) for _, ids in part.var.items())
        telling = next((other for other in others if other and "letter case" in other), fault)
        if _lists_transcripts(part):
            telling += " The file lists transcripts: give --gene-map their genes, as in nf-core's tx2gene.tsv."
        raise InputError(f"{part.path}: {telling}")
    used = getattr(model, "kept_genes", wanted)  # A severity model does not list them.
    account.notes.append(f"Found {used.isin(given).sum():,} of the {len(used):,} genes that the model uses.")


def _lists_transcripts(part: Part) -> bool:
    by_header = is_transcript_id(part.id_name) or (part.id_name, part.measure) == _SALMON
    return _are_transcripts(part.var.index) or (by_header and not part.var.index.str.match("ENS[A-Z]*G").any())


def _are_transcripts(ids: pd.Index | pd.Series) -> bool:
    some = spread(ids.tolist())
    return sum(_TRANSCRIPT.match(name) is not None for name in some) > len(some) / 2


def _renamed(part: Part, ids: list[str], *, transcripts: bool) -> Part:
    former = _TRANSCRIPTS if transcripts else "original_id"
    return replace(part, var=text_table(ids, [(former, part.var.index), *part.var.items()]), id_name="")


def sum_transcripts(part: Part, account: Account) -> Part:
    """Add up the rows of each gene, where they are its transcripts. Its probes are not added: they repeat it."""
    if part.var.index.is_unique or not any(
        cells.is_unique and (is_transcript_id(str(name)) or _are_transcripts(cells)) for name, cells in part.var.items()
    ):
        return part
    values = np.asarray(part.values, dtype=np.float64)
    if np.nanmin(values) < 0 or not (part.measure or np.nanmax(values) > NO_LOG_ABOVE or np.nanmax(values % 1) == 0):
        raise InputError(
            f"{part.path} lists transcripts, which are added up into genes, but its values look like logs, "
            "which cannot be. Give counts or TPM."
        )
    codes, ids = pd.factorize(part.var.index)
    sums = pd.DataFrame(values.T).groupby(codes).sum(min_count=1).to_numpy().T
    account.notes.append(f"Added up {counted(len(codes), 'transcript')} into {counted(len(ids), 'gene')}.")
    about_genes = [(name, cells) for name, cells in part.var.items() if not cells.is_unique]
    firsts = ~part.var.index.duplicated()
    var = text_table(ids.tolist(), [(str(name), cells[firsts]) for name, cells in about_genes])
    return replace(part, values=np.ascontiguousarray(sums), var=var)


def review(part: Part, account: Account) -> Part:
    """Drop the rows that have no id, and report repeated and damaged ids."""
    nameless = part.var.index.isin(_NO_ID)
    if nameless.all():
        raise InputError(f"{part.path} has no gene ids. Name the column that holds them with --gene-column.")
    if nameless.any():
        account.notes.append(f"Dropped {counted(nameless.sum(), 'row')} with no gene id.")
    part = keep_genes(part, ~nameless)
    ids = genes.canonical(part.var.index.tolist())
    damaged = genes.damaged(ids.tolist())
    if damaged.any():
        account.warnings.append(
            f"A spreadsheet turned {counted(damaged.sum(), 'gene id')} into dates or numbers: "
            f"{listing(ids[damaged].unique())}. The genes are not guessed: such an id matches only itself, "
            "and is left out if it is repeated. Restore the ids from the original file."
        )
    if len(repeated := ids[ids.duplicated() & ~damaged].unique()):
        account.notes.append(
            f"Repeated, and to be merged by each sample's {genes.REPEAT_RULE}: "
            f"{counted(len(repeated), 'gene')} ({listing(repeated, 3)})."
        )
    return part
