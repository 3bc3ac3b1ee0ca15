"""Options of every command that reads expression files."""

from dataclasses import dataclass
from pathlib import Path

from oncometric.options.declaration import Options, option


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    samples: tuple[Path, ...] = option(
        (), "Sample sheet or CLS file, joined to the matrix by id. Several add up.", kind=Path
    )
    label: str = option("label", "Column of the sheet that holds the classes.")
    patient: str | None = option(
        None, "Column that names the patient, or 'none'. Default: one such as 'patient', 'donor' or 'case_id'."
    )
    batch: str | None = option(None, "Column that names the batch, or 'none'. Default: 'batch'.")
    orientation: str = option(
        "auto",
        "Layout of a text matrix. 'auto' follows the ids in the sheet or the model.",
        choices=["auto", "genes-in-rows", "samples-in-rows"],
    )
    layer: str | None = option(None, "Layer, worksheet, R assay or object, or measure such as TPM, to read.")
    gene_column: str | None = option(None, "Column that holds the gene ids.")
    gene_map: Path | None = option(None, "Table of the file's ids and new ids, such as tx2gene.tsv.", kind=Path)
    strand: str = option(
        "auto",
        "Count column of STAR and GDC files. 'auto' follows the model, else the counts.",
        choices=["auto", "unstranded", "forward", "reverse"],
    )
