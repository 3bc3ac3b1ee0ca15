"""Cancer diagnosis from gene expression, by learned distances between patients."""

from importlib import import_module
from typing import TYPE_CHECKING

from oncometric.errors import InputError
from oncometric.version import __version__

if TYPE_CHECKING:
    from oncometric.api import (
        KITML,
        MDM,
        MetricClassifier,
        PooledKITML,
        Preprocessor,
        adapt_severity,
        compare,
        evaluate,
        load_model,
        read_cohort,
        score_severity,
    )

__all__ = [
    "KITML",
    "MDM",
    "InputError",
    "MetricClassifier",
    "PooledKITML",
    "Preprocessor",
    "__version__",
    "adapt_severity",
    "compare",
    "evaluate",
    "load_model",
    "read_cohort",
    "score_severity",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command line starts without scikit-learn.
    if name in __all__:
        return getattr(import_module("oncometric.api"), name)
    raise AttributeError(f"module 'oncometric' has no attribute {name!r}")
