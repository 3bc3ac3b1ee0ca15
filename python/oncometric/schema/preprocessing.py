"""The frozen way from a sample's values to its profile."""

from dataclasses import dataclass

from oncometric.stats.arrays import Floats, Ints


@dataclass(frozen=True)
class Scale:
    """A way to a log scale.

    kind : what the values are: 'counts', 'linear' or 'log'
    offset : added before the log, so that noise among the lowest values is not magnified
    library_shares : (input genes,), each gene's usual share of a library of counts; else empty
    """

    kind: str
    offset: float
    library_shares: Floats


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
    converts : whether a sample on another scale can be told by its values
    """

    scale: Scale
    normalize: str
    kept: Ints
    site: SiteMap | None
    centre: Floats
    spread: Floats
    sample_spread: float
    gene_spread: float
    converts: bool
