"""The built-in table of human genes: which gene a symbol, an Ensembl id or an Entrez id names.

`scripts/write_human_genes.py` cuts it from org.Hs.eg.db, and leaves out every id that names several genes.
A gene is known by its Entrez id.
"""

import gzip
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

# Long lists of Entrez ids lose a few in a hundred to retirement.
NEARLY_ALL = 0.9
# Four in five of the numbers below this are Entrez ids, so row numbers can come close by chance.
CROWDED_BELOW = 20_000
NEARLY_ALL_IF_CROWDED = 0.97


@dataclass(frozen=True)
class HumanGenes:
    symbols: dict[str, str]  # The current symbol of each gene.
    by_name: dict[str, str]  # The gene of each current symbol and Ensembl id.
    by_alias: dict[str, str]  # The gene of each retired or unofficial symbol.

    def are_entrez_ids(self, ids: Iterable[str]) -> bool:
        """Whether nearly all the whole numbers among these ids are genes, and they do not just count rows."""
        numbers = {name for name in ids if name.isdecimal()}
        if not numbers:
            return False
        lowest, highest = min(map(int, numbers)), max(map(int, numbers))
        enough = NEARLY_ALL_IF_CROWDED if highest < CROWDED_BELOW else NEARLY_ALL
        in_a_run = highest - lowest + 1 == len(numbers)
        return not in_a_run and len(numbers & self.symbols.keys()) >= enough * len(numbers)


@cache
def human_genes() -> HumanGenes:
    """Read the table, which takes about a tenth of a second."""
    text = gzip.decompress(files("oncometric").joinpath("data/human_genes.tsv.gz").read_bytes()).decode()
    _credit, _header, body = text.split("\n", 2)
    cells = body.replace("\n", "\t").split("\t")[:-1]
    genes, symbols, ensembl, aliases = (cells[column::4] for column in range(4))

    def gene_of_each(column: list[str]) -> dict[str, str]:
        return {name: gene for gene, names in zip(genes, column, strict=True) for name in names.split()}

    return HumanGenes(
        symbols=dict(zip(genes, symbols, strict=True)),
        by_name=gene_of_each(symbols) | gene_of_each(ensembl),
        by_alias=gene_of_each(aliases),
    )
