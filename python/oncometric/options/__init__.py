"""Every option with its default and help, declared once for Python, the commands, Nextflow and Galaxy."""

from oncometric.options.analysis import (
    AdaptOptions,
    ClassifyOptions,
    EvaluateOptions,
    LearnOptions,
    NeighbourOptions,
    PanelOptions,
    PreprocessOptions,
    PrivacyOptions,
    ReportOptions,
    SeverityOptions,
    TrainOptions,
)
from oncometric.options.declaration import Options
from oncometric.options.reading import ReadOptions

__all__ = [
    "BY_COMMAND",
    "AdaptOptions",
    "ClassifyOptions",
    "EvaluateOptions",
    "LearnOptions",
    "NeighbourOptions",
    "Options",
    "PanelOptions",
    "PreprocessOptions",
    "PrivacyOptions",
    "ReadOptions",
    "ReportOptions",
    "SeverityOptions",
    "TrainOptions",
]

BY_COMMAND: dict[str, tuple[type[Options], ...]] = {
    "import": (ReadOptions, PrivacyOptions),
    "preprocess": (ReadOptions, PreprocessOptions, PrivacyOptions),
    "train": (
        ReadOptions,
        PreprocessOptions,
        LearnOptions,
        PanelOptions,
        NeighbourOptions,
        TrainOptions,
        PrivacyOptions,
    ),
    "classify": (ReadOptions, ClassifyOptions),
    "adapt": (ReadOptions, AdaptOptions, PrivacyOptions),
    "export": (),
    "severity": (ReadOptions, PreprocessOptions, LearnOptions, SeverityOptions, PrivacyOptions),
    "evaluate": (ReadOptions, PreprocessOptions, EvaluateOptions, NeighbourOptions, TrainOptions, PrivacyOptions),
    "merge": (),
    "compare": (),
    "report": (ReportOptions,),
}
