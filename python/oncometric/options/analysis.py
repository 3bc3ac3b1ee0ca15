"""Options of the steps that follow import."""

from dataclasses import dataclass
from pathlib import Path

from oncometric.methods import DEFAULT_METHOD, METRIC_METHODS, TITLES
from oncometric.options.declaration import Options, option

SCALES = ("auto", "counts", "linear", "log", "ct")


@dataclass(frozen=True, kw_only=True)
class PreprocessOptions(Options):
    scale: str = option(
        "auto", "What the values are. 'log' leaves them as they are, and 'ct' is for qPCR.", choices=SCALES
    )
    normalize: str = option(
        "none", "After the log: z-scores per gene, or ranks per sample.", choices=["none", "zscore", "rank"]
    )
    top_genes: int = option(5000, "Keep this many of the most variable genes. 0 keeps all.", minimum=0)


@dataclass(frozen=True, kw_only=True)
class LearnOptions(Options):
    method: str = option(DEFAULT_METHOD, "The metric to learn.", choices=METRIC_METHODS)


@dataclass(frozen=True, kw_only=True)
class NeighbourOptions(Options):
    vote: str = option(
        "auto",
        "How neighbours decide. 'auto' is local-mean for kitml-pooled, else majority.",
        choices=["auto", "majority", "distance", "local-mean"],
    )
    k: int = option(0, "Neighbours that decide. 0 leaves the choice to training.", minimum=0)
    inner_folds: int = option(4, "Folds for tuning and calibration, within the training samples.", minimum=2)
    coverage: float = option(0.95, "How often 'candidates' should hold the true class.", minimum=0.5, maximum=0.999)
    seed: int = option(0, "Seed of every random choice.", minimum=0, maximum=2**31 - 1)


@dataclass(frozen=True, kw_only=True)
class PanelOptions(Options):
    panel: int = option(0, "Choose a panel of this many genes, and learn on those alone. 0 chooses none.", minimum=0)


@dataclass(frozen=True, kw_only=True)
class TrainOptions(Options):
    genes: Path | None = option(None, "List of the genes to learn on, one to a line.", kind=Path)
    normal: tuple[str, ...] = option((), "The classes that are healthy tissue.")
    hierarchy: Path | None = option(None, "Table of two columns: a class or group, and its parent.", kind=Path)
    study: str | None = option(None, "Column that names each sample's study, where the cohort joins several.")
    accept_confounding: bool = option(False, "Call even a class that cannot be told from its batch.")


@dataclass(frozen=True, kw_only=True)
class PrivacyOptions(Options):
    keep: tuple[str, ...] = option(
        (), "Columns of the sheet to show beside similar patients, and to keep under --pseudonymize."
    )
    pseudonymize: bool = option(False, "Replace sample and patient ids with pseudonyms in every output.")


@dataclass(frozen=True, kw_only=True)
class ClassifyOptions(Options):
    site: str = option(
        "same", "'other' if the samples come from another lab or platform than the model's.", choices=["same", "other"]
    )
    min_probability: float = option(0.8, "Least probability for a call.", minimum=0.5, maximum=1)
    query_scale: str = option("auto", "What the new samples' values are.", choices=SCALES)
    correction: str = option(
        "none",
        "'centre' moves the whole query cohort onto the training cohort, to undo a platform shift. "
        "Each result then depends on the other samples.",
        choices=["none", "centre"],
    )
    min_gene_coverage: float = option(
        0.8, "Least share of the metric's weight that a sample must have values for.", minimum=0, maximum=1
    )
    neighbours: int = option(5, "Similar patients to list for each sample.", minimum=1)


@dataclass(frozen=True, kw_only=True)
class AdaptOptions(Options):
    scale: str = option("auto", "What the local samples' values are.", choices=SCALES)


@dataclass(frozen=True, kw_only=True)
class SeverityOptions(Options):
    negative: str | None = option(None, "Label of the negative controls, which score 0.")
    positive: str | None = option(None, "Label of the positive controls, which score 1.")
    group_distance: str = option(
        "mean", "Measure to a control group's mean, or to one member.", choices=["mean", "nearest", "farthest"]
    )
    control_folds: int = option(4, "Folds in which the controls are held out.", minimum=2)
    seed: int = option(0, "Seed of every random choice.", minimum=0, maximum=2**31 - 1)


@dataclass(frozen=True, kw_only=True)
class EvaluateOptions(Options):
    methods: tuple[str, ...] = option((DEFAULT_METHOD,), "Methods to evaluate.", choices=TITLES)
    baselines: tuple[str, ...] = option(
        ("euclidean", "logistic"), "Methods to show beside them, or 'none'.", choices=[*TITLES, "none"]
    )
    folds: int = option(10, "Outer folds.", minimum=2)
    repeats: int = option(5, "Times to repeat the cross-validation with new folds.", minimum=1)
    panel: tuple[int, ...] = option((), "Sizes of gene panel to evaluate too, such as 20,50,100.", kind=int, minimum=2)
    fold_column: str | None = option(None, "Column of the sheet that holds your own folds.")
    only_repeat: int = option(0, "Run this one repeat, for 'merge' to join. 0 runs all.", minimum=0)
    name: str = option("cohort", "The cohort's name, for 'compare' and the report.")


@dataclass(frozen=True, kw_only=True)
class ReportOptions(Options):
    name: str | None = option(None, "The cohort's name, for the report and the cards.")
    name_patients: bool = option(False, "Name the similar training patients on each card.")
