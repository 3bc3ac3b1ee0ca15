"""How a model is made from a cohort."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """The options of `train` that decide what is learned, each under its own name.

    genes : the user's list, or none for all genes
    panel : how many genes to choose, or 0 for all
    hierarchy : the parent of each class or group that has one
    study : the column of the sheet that names the studies, or empty
    """

    method: str
    scale: str
    normalize: str
    top_genes: int
    genes: tuple[str, ...]
    panel: int
    vote: str
    k: int
    inner_folds: int
    coverage: float
    seed: int
    normal: tuple[str, ...]
    hierarchy: dict[str, str]
    accept_confounding: bool
    study: str
