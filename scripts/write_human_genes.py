"""Cut the table of human gene ids from Bioconductor's org.Hs.eg.db.

    apt-get download r-bioc-org.hs.eg.db && dpkg -x r-bioc-org.hs.eg.db_*.deb org
    python scripts/write_human_genes.py org/usr/lib/R/site-library/org.Hs.eg.db

Every id in the table names one gene: those that name several are left out here, so that none is ever guessed.
"""

import argparse
import gzip
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

TABLE = Path(__file__).parents[1] / "python/oncometric/data/human_genes.tsv.gz"
GENES = """
    SELECT _id, gene_id, symbol FROM genes JOIN gene_info USING (_id) JOIN genetype USING (_id)
    WHERE gene_type != 'biological-region' ORDER BY CAST(gene_id AS INTEGER)
"""


def unambiguous(pairs: Iterable[tuple[int, str]]) -> dict[str, int]:
    """The gene of each name that has only one."""
    genes = defaultdict(set)
    for gene, name in pairs:
        genes[name].add(gene)
    return {name: min(found) for name, found in genes.items() if len(found) == 1}


def by_gene(genes: dict[str, int]) -> dict[int, list[str]]:
    names = defaultdict(list)
    for name, gene in sorted(genes.items()):
        names[gene].append(name)
    return names


def rows(database: sqlite3.Connection) -> list[list[str]]:
    genes = database.execute(GENES).fetchall()
    symbols = unambiguous((gene, symbol) for gene, _, symbol in genes)
    # Where NCBI and Ensembl together give an id several genes, NCBI's own choice settles it.
    ensembl = unambiguous(database.execute("SELECT _id, ensembl_id FROM ensembl"))
    ensembl |= unambiguous(database.execute("SELECT _id, ensembl_id FROM ncbi2ensembl"))
    # A current symbol beats an alias. So does its spelling in another case, which is another species' symbol.
    taken = {symbol.upper() for *_, symbol in genes}
    aliases = unambiguous(
        (gene, alias)
        for gene, alias in database.execute("SELECT _id, alias_symbol FROM alias")
        if alias.upper() not in taken and re.fullmatch(r"[A-Za-z][\w.@/-]+", alias, re.ASCII)
    )
    ids, others = by_gene(ensembl), by_gene(aliases)
    return [
        [entrez, symbol if symbol in symbols else "", " ".join(ids[gene]), " ".join(others[gene])]
        for gene, entrez, symbol in genes
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("package", type=Path, help="folder of the unpacked R package")
    package = parser.parse_args().package
    description = dict(re.findall(r"^(\w+): (.*)$", (package / "DESCRIPTION").read_text(), re.MULTILINE))
    database = sqlite3.connect(package / "extdata/org.Hs.eg.sqlite")
    dates = dict(database.execute("SELECT name, value FROM metadata"))
    credit = (
        f"# Cut from org.Hs.eg.db {description['Version']} (Bioconductor), by {description['Author']}, under "
        f"{description['License']}. NCBI Gene of {dates['EGSOURCEDATE']}, Ensembl of {dates['ENSOURCEDATE']}."
    )
    lines = [credit, "entrez\tsymbol\tensembl\taliases", *map("\t".join, rows(database))]
    TABLE.write_bytes(gzip.compress("\n".join([*lines, ""]).encode(), mtime=0))


if __name__ == "__main__":
    main()
