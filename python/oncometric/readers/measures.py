"""Which columns are measures of one sample, and which of those is its expression."""

import re
from collections import defaultdict
from collections.abc import Sequence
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
_NOT_EXPRESSION = len(_EXPRESSION)
_SURE_OF_ONE_SAMPLE = 0  # The rank of names that no matrix gives a column.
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
    ranks = {at: found.rank for at, name in measures.items() if (found := measure_in(name)) and found.is_expression}
    asked = [at for at in columns if bare(names[at]) == bare(hints.layer_of(source)) != ""]
    if asked and (ranks or is_long):
        return asked[0]
    if not ranks or len(set(measures.values())) < len(measures):
        return columns[0] if is_long and len(columns) == 1 else None
    best = min(ranks, key=ranks.__getitem__)
    others = [names[at] for at in columns if at not in measures]
    if is_long or ranks[best] == _SURE_OF_ONE_SAMPLE or len(others) < len(measures):
        _check_layer(source, [names[at] for at in ranks], hints)
        return best
    if len(others) <= FEW_COLUMNS and not any(map(hints.is_sample, others)):
        raise InputError(
            f"{source} has a column '{names[best]}', as a file of one sample does, but also {listing(others)}, "
            f"which may be samples. If it is one sample, give --layer {names[best]}. If not, delete that column."
        )
    return None


def _check_layer(source: Source, offered: Sequence[str], hints: Hints) -> None:
    if (asked := hints.layer_of(source)) and bare(asked) not in map(bare, offered):
        raise InputError(f"{source} has no measure '{asked}'. Give --layer one of {listing(offered, 10)}.")


def one_per_sample(source: Source, names: list[str], numeric: Mask, hints: Hints, account: Account) -> dict[int, str]:
    """The column to take for each sample of a matrix, with the sample's id."""
    columns = {at: names[at] for at in np.flatnonzero(numeric).tolist()}
    found = {at: measure for at, name in columns.items() if not hints.is_listed(name) and (measure := measure_in(name))}
    if not found:
        return columns
    samples_of = defaultdict(set)
    for measure in found.values():
        if measure.is_expression and measure.sample:
            samples_of[bare(measure.name)].add(measure.sample)
    plain = {at: name for at, name in columns.items() if at not in found}
    taken, measure_name = plain, None
    if samples_of and not set(plain.values()) >= set().union(*samples_of.values()):
        offered = sorted((one for one in found.values() if bare(one.name) in samples_of), key=lambda one: one.rank)
        _check_layer(source, list(dict.fromkeys(one.name for one in offered)), hints)
        measure_name = hints.layer_of(source) or offered[0].name
        taken = {at: one.sample for at, one in found.items() if bare(one.name) == bare(measure_name) and one.sample}

    # A column is passed over only if it names no sample, or one that another column stands for.
    samples = set(taken.values())
    passed = [
        at
        for at, name in columns.items()
        if at not in taken and (found[at].sample in samples | {""} if at in found else _starts_with(name, samples))
    ]
    if not taken or (not passed and not any(map(hints.is_sample, samples))):
        return columns
    left_out = set(passed)
    kept = {at: taken.get(at, name) for at, name in columns.items() if at not in left_out}
    if measure_name:
        account.notes.append(f"Took each sample's {measure_name}.")
    if passed:
        account.notes.append(
            f"Columns of other measures, left out: {listing(dict.fromkeys(map(names.__getitem__, passed)))}."
        )
    return kept


def _starts_with(name: str, samples: set[str]) -> bool:
    return any(name[: mark.start()] in samples for mark in re.finditer(_MARK, name))
