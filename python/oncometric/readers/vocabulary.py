"""What the names of rows and columns, and the spellings of cells, mean in this field's files."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from oncometric.cohort import bare, is_patient_id
from oncometric.stats.arrays import Mask

ERROR_CELLS = frozenset(
    {"#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#DIV/0!", "#SPILL!", "#CALC!", "#ERROR!"}
    | {"#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#N/D", "#VALEUR!", "#¡VALOR!"}
)
# `None` can be a class. A dash is no missing value either: spreadsheets print it for zero.
NO_TEXT = ERROR_CELLS | {"", "NA"}
_NO_CT = {"Undetermined", "undetermined", "Undet.", "No Ct", "No Cq"}  # Where qPCR found nothing.
NO_NUMBER = NO_TEXT | {"N/A", "n/a", "na", "<NA>", "NaN", "nan", "NAN", "null", "NULL", "None", ".", "?"} | _NO_CT
# What clinical tables write where they have no answer. `null` is not among them, as it is also a genotype.
_NO_ANSWER = re.compile(
    r"(?i:n\.?/?a\.?|<na>|nan|'?---?|[.?]|unknown|missing|\[.*(unknown|discrepancy|pending|not .+)\]"
    r"|not[ _](available|applicable|evaluated|reported|assessed|done|performed|specified|allowed to collect"
    r"|determined|tested|known|recorded|collected))|NULL"
)

_TOTALS = {"total", "totals", "grand total", "subtotal", "sum", "mean", "average", "median", "library size"}
_UNCOUNTED = {"no_feature", "ambiguous", "too_low_aqual", "not_aligned", "alignment_not_unique"}
_SUMMARIES = (
    _TOTALS
    | {f"{name}:" for name in _TOTALS}
    | _UNCOUNTED
    | {f"__{name}" for name in _UNCOUNTED}
    | {"n_unmapped", "n_multimapping", "n_nofeature", "n_ambiguous"}
)
# NanoString's classes of probes that measure the assay and not the sample. Its housekeeping genes are genes.
CONTROL_CLASSES = {"positive", "negative", "spikein", "ligation", "binding", "purification"}
CLASS_COLUMNS = {"codeclass", "classname"}
_GENE_ID = re.compile(
    "(hugo|hgnc|mgi|gene|ensembl|entrez|ncbi|refseq|unigene|probe|probeset|clone|feature|transcript|tx|mirna"
    "|target(?=id)|tracking|external|official)+(stable)?(id|(short)?name|symbol|accession)?(version)?s?"
    "|id|idref|name|symbol|accession|rownames?"
)
_GENE_PROPERTY = re.compile(
    "(gene|transcript|tx|exon|feature)?(chr|chrom|chromosome|seqnames?|start|end|stop|strand|length|width)"
    "(name|position|bp)?|(gene|transcript)?(description|biotype|type|title|version)"
    "|codeclass|classname|tid|numexons|eff(ective)?length|(percentage)?(gene)?gc(content)?|locus|cytoband|gweight|notes?|comments?"
    "|basemean|log2?(fc|foldchange)|logcpm|lfcse|aveexpr|(test)?stat|pval(ue)?|padj|adjpval|fdr|qvalue"
)
_TRANSCRIPT_ID = re.compile("(ensembl)?(transcript|tx|isoform)(stable)?(id|name)?(version)?|tname|targetid")
_SAMPLE_ID = re.compile("sample(id|name)?")
_NAMES_SAMPLES = re.compile(r"(icgc)?(sample|specimen|aliquot|library|run|cellline)(id|name|barcode)?|barcode")
_USUAL_SAMPLE_NAME = re.compile(
    r"(s|p|pt)[-_. ]?\d{1,4}|(sample|patient|subject|donor|case|gsm|[sed]r[rxs]|ach|mb)[-_. ]?\d+"
    r"|(tcga|gtex|target)\W.+",
    re.IGNORECASE,
)
_SAMPLE_PROPERTY = re.compile(
    "label|class|group|condition|(sub)?type|diagnosis|outcome|response|status|target|y|batch"
    "|fold|age|sex|gender|grade|stage|purity|os(time)?|bmi|tmb|psa|ecog|kps|rin|[dpr]fs|dss|pfi|dfi|dmfs"
)
# Words that no gene's id holds. Some are symbols too, in upper case and alone: see `is_sample_property`.
_CLINICAL_WORD = re.compile(
    r"(?<![a-z])(age|sex|gender|race|survival|surv|os|[dpr]fs|dss|pfi|dfi|dmfs|months?|days?|years?|weeks?|time|event"
    r"|status|vital|dead|death|censor(ed)?|follow ?up|relapse|recurrence|metastas[ie]s|size|stage|grade|gleason|score"
    r"|index|nodes?|lymph|tumou?r|purity|ploidy|cellularity|percent|pct|weight|height|smok(er|ing)|tmb|mutations?"
    r"|\w*therapy|treat(ed|ment)|respon(se|der)|outcome|diagnosis|histology|(sub)?type|cohort|cluster|replicate)(?![a-z])"
)
_ABOUT_PATIENTS = re.compile("(?<![a-z])(age|sex|gender|survival|vital|months|years)(?![a-z])")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_LIKE_A_SYMBOL = re.compile(r"[a-z]+\d[a-z\d]*")
_WORD_BREAK = re.compile(r"[_. (]")
_TECHNICAL = re.compile(
    "(seq|sequencing|library|scan|extraction|processing|rna|tissuesource)?"
    "(batch|plate|study|cohort|dataset|series|cent(er|re)|site|hospital|institut(e|ion)|lab|laboratory|run|lane"
    "|flowcell|chip|slide|cartridge|platform|instrument|protocol|operator|date)(id|no|number|name|date)?"
)
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")


def tidy(cells: Iterable[str]) -> list[str]:
    """Cells without what the eye cannot see: spaces at the ends, and how an accent was encoded."""
    return [
        cell.strip() if cell.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).strip()
        for cell in cells
    ]


def is_comment(line: str) -> bool:
    return line.startswith(("#", "!", '"#', "```")) and line.partition("\t")[0] not in ERROR_CELLS


def is_unanswered(cell: str) -> bool:
    return cell in NO_TEXT or _NO_ANSWER.fullmatch(cell) is not None


def summaries_among(names: Iterable[str]) -> Mask:
    return np.fromiter(map(_SUMMARIES.__contains__, map(str.lower, names)), dtype=bool)


def is_gene_id(name: str) -> bool:
    return _GENE_ID.fullmatch(bare(name)) is not None


def says_gene(name: str) -> bool:
    """Whether this can only name genes. `id` and `name` stand above samples as often."""
    return is_gene_id(name) and bare(name) not in ("id", "name", "rowname", "rownames", "accession")


def is_transcript_id(name: str) -> bool:
    return _TRANSCRIPT_ID.fullmatch(bare(name)) is not None


def is_gene_annotation(name: str) -> bool:
    return is_gene_id(name) or _GENE_PROPERTY.fullmatch(bare(name)) is not None


def is_sample_id(name: str) -> bool:
    return _SAMPLE_ID.fullmatch(bare(name)) is not None


def names_samples(name: str) -> bool:
    """Whether a column of this name, in a long table, says whose value each row is."""
    return _NAMES_SAMPLES.fullmatch(bare(name)) is not None or is_patient_id(name)


def is_usual_sample_name(name: str) -> bool:
    return _USUAL_SAMPLE_NAME.fullmatch(name) is not None


def is_technical(name: str) -> bool:
    """Whether a column says where, when or how the samples were measured."""
    return _TECHNICAL.fullmatch(bare(name)) is not None


def is_about_patients(name: str) -> bool:
    """Whether this names a fact that no sample is named after, as many are after `tumour` or `day`."""
    return _ABOUT_PATIENTS.search(_CAMEL_HUMP.sub(" ", name).lower()) is not None and not any(map(str.isdigit, name))


def is_sample_property(name: str) -> bool:
    """Whether this names a clinical or technical fact. `OS_MONTHS` and `Age` do, and the gene `OS9` does not."""
    if name.isupper() and name.isalnum():
        return _SAMPLE_PROPERTY.fullmatch(name.lower()) is not None
    words = _CAMEL_HUMP.sub(" ", name).lower()
    if _SAMPLE_PROPERTY.fullmatch(bare(name)) or is_technical(name):
        return True
    is_phrase = words.isalpha() or _WORD_BREAK.search(words) is not None
    return is_phrase and _CLINICAL_WORD.search(_LIKE_A_SYMBOL.sub("", words)) is not None
