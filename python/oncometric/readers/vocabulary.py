"""What the names of rows and columns, and the spellings of cells, mean in this field's files."""

import re
import unicodedata
from collections.abc import Iterable

ERROR_CELLS = frozenset(
    {"#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#DIV/0!", "#SPILL!", "#CALC!", "#ERROR!"}
    | {"#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#N/D", "#VALEUR!", "#¡VALOR!"}
)
# `None` can be a class. A dash is no missing value either: spreadsheets print it for zero.
NO_TEXT = ERROR_CELLS | {"", "NA"}
NO_NUMBER = NO_TEXT | {"N/A", "n/a", "na", "<NA>", "NaN", "nan", "NAN", "null", "NULL", "None", ".", "?"}
# What clinical tables write where they have no answer. `null` is not among them, as it is also a genotype.
_NO_ANSWER = re.compile(
    r"(?i:n\.?/?a\.?|<na>|nan|'?---?|[.?]|unknown|missing|\[.*(unknown|discrepancy|pending|not .+)\]"
    r"|not[ _](available|applicable|evaluated|reported|assessed|done|performed|specified|allowed to collect))|NULL"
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
_GENE_ID = re.compile(
    "(hugo|hgnc|mgi|gene|ensembl|entrez|ncbi|refseq|unigene|probe|probeset|clone|feature|transcript|tx|mirna"
    "|target(?=id)|tracking|external|official)+(stable)?(id|name|symbol|accession)?(version)?s?"
    "|id|idref|name|symbol|accession|rownames?"
)
_GENE_PROPERTY = re.compile(
    "(gene|transcript|tx|exon|feature)?(chr|chrom|chromosome|seqnames?|start|end|stop|strand|length|width)"
    "(name|position|bp)?|(gene|transcript)?(description|biotype|type|title|version)"
    "|eff(ective)?length|(percentage)?(gene)?gc(content)?|locus|cytoband|gweight|notes?|comments?"
    "|basemean|log2?(fc|foldchange)|logcpm|lfcse|aveexpr|stat|pval(ue)?|padj|adjpval|fdr|qvalue"
)
_SAMPLE_ID = re.compile("sample(id|name)?")
_SAMPLE_PROPERTY = re.compile(
    "label|class|group|condition|(sub)?type|diagnosis|outcome|response|status|target|y|patient(id)?|batch"
    "|fold|age|sex|gender|grade|stage|purity|os(time)?"
)
_PATIENT = re.compile(
    "(bcr|cases?)?(patient|donor|subject|participant|individual)(submitter)?(id|barcode|uuid|no|number|code)?"
    "|cases?(submitter)?(id|barcode|no|number)"
)
_TECHNICAL = re.compile(
    "(seq|sequencing|library|scan|extraction|processing|rna|tissuesource)?"
    "(batch|plate|study|cohort|dataset|series|cent(er|re)|site|hospital|institut(e|ion)|lab|laboratory|run|lane"
    "|flowcell|chip|slide|cartridge|platform|instrument|kit|protocol|operator|date)(id|no|number|name|date)?"
)
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
_PUNCTUATION = re.compile(r"[\W_]+")


def tidy(cells: Iterable[str]) -> list[str]:
    """Cells without what the eye cannot see: spaces at the ends, and how an accent was encoded."""
    return [
        cell.strip() if cell.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).strip()
        for cell in cells
    ]


def bare(name: str) -> str:
    """A column's name without case or punctuation: `Sample ID` is `sample_id`."""
    return _PUNCTUATION.sub("", name).casefold()


def is_comment(line: str) -> bool:
    return line.startswith(("#", "!", '"#', "```")) and line.partition("\t")[0] not in ERROR_CELLS


def is_unanswered(cell: str) -> bool:
    return cell in NO_TEXT or _NO_ANSWER.fullmatch(cell) is not None


def is_summary(name: str) -> bool:
    return name.lower() in _SUMMARIES


def is_gene_id(name: str) -> bool:
    return _GENE_ID.fullmatch(bare(name)) is not None


def is_gene_annotation(name: str) -> bool:
    return is_gene_id(name) or _GENE_PROPERTY.fullmatch(bare(name)) is not None


def is_sample_id(name: str) -> bool:
    return _SAMPLE_ID.fullmatch(bare(name)) is not None


def is_patient_id(name: str) -> bool:
    return _PATIENT.fullmatch(bare(name)) is not None


def is_technical(name: str) -> bool:
    """Whether a column says where, when or how the samples were measured."""
    return _TECHNICAL.fullmatch(bare(name)) is not None


def is_sample_property(name: str) -> bool:
    return _SAMPLE_PROPERTY.fullmatch(bare(name)) is not None
