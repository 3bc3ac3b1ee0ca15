"""Every method by its public name. Free of numpy, so that `--help` stays quick."""

from typing import NamedTuple


class Method(NamedTuple):
    """A learned metric. `module`, in `learners`, defines its `LEARNER`."""

    module: str
    title: str
    vote: str = "majority"
    max_samples: int | None = None


DEFAULT_METHOD = "kitml-pooled"

METRIC_METHODS = {
    "kitml-pooled": Method("pooled", "Pooled KITML", vote="local-mean"),
    "kitml": Method("kitml", "KITML", max_samples=3000),
    "mdm": Method("mdm", "MDM", max_samples=1500),
    "euclidean": Method("euclidean", "Euclidean distance"),
    "pca": Method("pca", "PCA to 90% of variance"),
    "itml": Method("itml", "ITML on 100 genes", max_samples=3000),
    "lmnn": Method("lmnn", "LMNN", max_samples=1500),
    "relief": Method("relief", "Relief"),
    "simba": Method("simba", "Simba", max_samples=3000),
}

BASELINES = {
    "svm-linear": "Linear SVM",
    "svm-rbf": "RBF SVM",
    "logistic": "Logistic regression",
    "tree": "Decision tree",
    "forest": "Random forest",
}

TITLES = {name: method.title for name, method in METRIC_METHODS.items()} | BASELINES
