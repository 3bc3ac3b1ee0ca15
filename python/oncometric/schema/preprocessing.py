"""The frozen way from a sample's values to its profile."""

from dataclasses import dataclass

from oncometric.stats.arrays import Floats, Ints


@dataclass(frozen=True)
class Scale:
    """A way to a log scale.

    kind : what the values are: 'counts', 'linear', 'log' or 'ct'
    offset : added before the log, so that noise among the lowest values is not magnified
    library_shares : (input genes,), each gene's usual share of a sample's total. Empty for logs
    library_genes : the input columns whose counts give the size of a library. Empty for all
    total : the usual sum of a sample's linear values. 0 for the other kinds
    fixed_total : whether every sample has that sum, as with TPM
    """

    kind: str
    offset: float
    library_shares: Floats
    library_genes: Ints
    total: float
    fixed_total: bool


@dataclass(frozen=True)
class Conversion:
    """When a sample is taken to have come in other units than the training samples.

    highest_log : a sample with larger values is linear
    highest_unsigned_log : the same, for one with no negative value
    far : a reading of a sample fits if it is within this many `gene_spread` of the centre
    """

    highest_log: float
    highest_unsigned_log: float
    far: float


@dataclass(frozen=True)
class SiteMap:
    """Takes another site's log values or ranks x (kept genes,) to the training site's: offset + slope · x."""

    offset: Floats
    slope: Floats


@dataclass(frozen=True)
class Preprocessing:
    """Log, gene filter, normalization and centring.

    kept : (kept genes,), their columns in the input
    site : where the model was adapted, the map from that site's values
    centre, spread : (kept genes,), subtracted from, then dividing, the log values or ranks
    sample_spread : the usual standard deviation among one sample's log values
    gene_spread : the usual distance of a log value from its gene's centre
    conversion : None where the values cannot tell that a sample is on another scale
    """

    scale: Scale
    normalize: str
    kept: Ints
    site: SiteMap | None
    centre: Floats
    spread: Floats
    sample_spread: float
    gene_spread: float
    conversion: Conversion | None
