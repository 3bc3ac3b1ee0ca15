"""Which columns are measures of one sample, and which of those is its expression."""

import re
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from oncometric.errors import InputError, listing
from oncometric.readers.account import Account
from oncometric.readers.hints import Hints
from oncometric.readers.source import Source
from oncometric.readers.vocabulary import bare
from oncometric.stats.arrays import Mask

# Measures of expression, the best first. Counts come before what is worked out from them. `_` is any mark, or none.
_EXPRESSION = [
    "num_reads|est_counts|expected_counts?",  # salmon, kallisto, RSEM
    "((raw|total|total_gene)_)?(read_)?counts?|reads",
    "tpm",
    "normali[sz]ed_(read_)?counts?|norm_counts?|cpm|rpm|reads_per_million(_mirna_mapped)?",  # Firehose, GDC miRNA
    "[fr]pkm(_uq)?|scaled_estimate",  # Cufflinks, Firehose
    "(avg_)?signal|intensity|expression|expr|abundance|value",  # Illumina, Affymetrix, GEO
]
# What tools write beside expression.
_OTHER = (
    "detection(_(p_val(ue)?|score|call))?|p_val(ue)?|abs_call|call|flags?|status"  # Illumina, Affymetrix
    "|bead_(stderr|stdev)|array_stdev|(avg_)?n_beads|n_arrays|(min|max)_signal"
    "|cov(erage)?|(fpkm_)?(conf_(lo|hi)|status)|iso_pct|median_length_normalized"  # StringTie, Cufflinks, RSEM
)
_MARK = "[-_. :|]"
_PATTERNS = [pattern.replace("_", f"{_MARK}?") for pattern in (*_EXPRESSION, _OTHER)]
_ANY = "|".join(_PATTERNS)
_FORMS = [
    re.compile(rf"(?P<sample>)(?P<measure>{_ANY})", re.IGNORECASE),
    re.compile(rf"(?P<sample>)(?P<measure>{_PATTERNS[-1]})\.+\d+", re.IGNORECASE),  # R numbers repeated names.
    re.compile(rf"(?P<sample>.+?)({_MARK}+| ?[(\[])(?P<measure>{_ANY})[)\]]?", re.IGNORECASE),
    re.compile(rf"(?P<measure>{_ANY}){_MARK}+(?P<sample>.+)", re.IGNORECASE),
]
_IN_LOGS = re.compile(rf".+{_MARK}log\d*{_MARK}?({'|'.join(_PATTERNS[:-1])})", re.IGNORECASE)
_NOT_EXPRESSION = len(_EXPRESSION)
_ESTIMATED_COUNTS = 0  # The rank of names that no matrix gives a column.
_COUNTS = 1
FEW_COLUMNS = 3  # Beside more, a column `count` sums up a matrix's rows. Beside so few, it may be the only sample.


class Measure(NamedTuple):
    """What a column's name says. `sample` is empty where it names only the measure."""

    sample: str
    name: str
    rank: int

    @property
    def is_expression(self) -> bool:
        return self.rank < _NOT_EXPRESSION


def measure_in(name: str) -> Measure | None:
    found = next(filter(None, (form.fullmatch(name) for form in _FORMS)), None)
    if found is None:
        return None
    rank = next(at for at, pattern in enumerate(_PATTERNS) if re.fullmatch(pattern, found["measure"], re.IGNORECASE))
    return Measure(found["sample"], found["measure"], rank)


def is_measure(name: str) -> bool:
    """Whether this names a measure, and no sample."""
    return _FORMS[0].fullmatch(name) is not None


def sole_column(source: Source, names: list[str], numeric: Mask, is_long: bool, hints: Hints) -> int | None:
    """The column of expression values, if the table has one value a row: of one sample, or in long form."""
    columns = np.flatnonzero(numeric).tolist()
    measures = {at: names[at] for at in columns if is_measure(names[at]) and not hints.is_sample(names[at])}
    offered = {at: found for at, name in measures.items() if (found := measure_in(name)) and found.is_expression}
    asked = [at for at in columns if bare(names[at]) == bare(hints.layer_of(source)) != ""]
    if asked and (offered or is_long):
        return asked[0]
    if not offered or len(set(measures.values())) < len(measures):
        return columns[0] if is_long and len(columns) == 1 else None
    best = min(offered.values(), key=attrgetter("rank"))
    others = [names[at] for at in columns if at not in measures]
    if is_long or best.rank == _ESTIMATED_COUNTS or len(others) < len(measures):
        return names.index(_chosen(source, list(offered.values()), hints))
    if len(others) <= FEW_COLUMNS and not any(map(hints.is_sample, others)):
        raise InputError(
            f"{source} has a column '{best.name}', as a file of one sample does, but also {listing(others)}, "
            f"which may be samples. If it is one sample, give --layer {best.name}. If not, delete that column."
        )
    return None


def _chosen(source: Source, offered: list[Measure], hints: Hints) -> str:
    """The best measure, or the one that `--layer` asks for. A layer that is no measure is meant for another file."""
    asked = measure_in(hints.layer_of(source))
    offered = sorted(offered, key=attrgetter("rank"))
    if asked is None or asked.sample:
        return offered[0].name
    by_name = [one for one in offered if bare(one.name) == bare(asked.name)]
    by_kind = [one for one in offered if max(one.rank, _COUNTS) == max(asked.rank, _COUNTS)]
    if not (by_name or by_kind):
        choices = listing(dict.fromkeys(one.name for one in offered), 10)
        raise InputError(f"{source} has no measure '{asked.name}'. Give --layer one of {choices}.")
    return (by_name or by_kind)[0].name


def one_per_sample(source: Source, names: list[str], numeric: Mask, hints: Hints, account: Account) -> dict[int, str]:
    """The column to take for each sample of a matrix, with the sample's id."""
    columns = {at: names[at] for at in np.flatnonzero(numeric).tolist()}
    found = {at: measure for at, name in columns.items() if not hints.is_listed(name) and (measure := measure_in(name))}
    if not found:
        return columns
    # The samples' columns are named by the sample alone, or else with a measure: `S1`, or `S1_TPM`.
    taken = {at: name for at, name in columns.items() if at not in found}
    offered = [one for one in found.values() if one.is_expression and one.sample]
    chosen = ""
    if {one.sample for one in offered} - set(taken.values()):
        chosen = _chosen(source, offered, hints)
        taken = {at: one.sample for at, one in found.items() if one.sample and bare(one.name) == bare(chosen)}
    samples = set(taken.values())

    def is_another_measure(at: int) -> bool:
        if at in found:
            return not found[at].sample or found[at].sample in samples
        if hints.genes and not hints.samples and _IN_LOGS.fullmatch(names[at]):
            return False  # A model reads each column of a query in its own units, so it can call this one too.
        return any(names[at][: mark.start()] in samples for mark in re.finditer(_MARK, names[at]))

    left_out = {at: name for at, name in columns.items() if at not in taken and is_another_measure(at)}
    joins_better = any(hints.is_sample(sample) and not hints.is_sample(names[at]) for at, sample in taken.items())
    if not taken or not (left_out or joins_better):
        return columns
    if chosen:
        account.notes.append(f"Took each sample's {chosen}.")
    if left_out:
        account.notes.append(f"Columns of other measures, left out: {listing(dict.fromkeys(left_out.values()))}.")
    return {at: taken.get(at, name) for at, name in columns.items() if at not in left_out}
