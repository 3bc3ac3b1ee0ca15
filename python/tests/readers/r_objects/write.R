# Writes the files beside it: Rscript write.R
suppressMessages({
  library(Biobase)
  library(Matrix)
  library(SummarizedExperiment)
})

genes <- c("TP53", "ESR1", "MYC", "HLA-A")
samples <- c("P-01", "P-02", "7A")
counts <- matrix(c(1:11, NA), 4, dimnames = list(genes, samples))
sheet <- data.frame(
  label = factor(c("Leucémie", "normal", NA), levels = c("normal", "Leucémie")),
  donor_id = c(7L, 7L, 8L), relapsed = c(TRUE, NA, FALSE), age = c(61.5, 40, NA), row.names = samples
)
ensembl <- c("ENSG00000141510", "ENSG00000091831", "ENSG00000136997", "ENSG00000206503")

saveRDS(counts, "matrix.rds")
saveRDS(t(counts) + 0, "samples_in_rows.rds", compress = "xz", version = 2)
saveRDS(Matrix(counts, sparse = TRUE), "sparse.rds", compress = "bzip2")
saveRDS(data.frame(gene_id = genes, Length = 900, counts, row.names = NULL, check.names = FALSE), "data_frame.rds")
saveRDS(cbind(sheet, t(counts)), "clinical_frame.rds", compress = FALSE)
saveRDS(sheet, "sheet.rds")
saveRDS(unname(counts), "unnamed.rds")
saveRDS(lm(dist ~ speed, cars[1:4, ]), "regression.rds")

# As nf-core/rnaseq has it: data frames as assays, and a column of symbols.
assays <- list(abundance = as.data.frame(counts / 2), counts = as.data.frame(counts))
experiment <- SummarizedExperiment(assays, colData = sheet, rowData = data.frame(gene_id = ensembl))
saveRDS(experiment, "experiment.rds")
ranges <- GRanges("chr1", IRanges(1:4, width = 9), gene_id = ensembl, kind = Rle("coding", 4))
ranged <- SummarizedExperiment(list(unname(counts)), rowRanges = setNames(ranges, genes), colData = sheet)
saveRDS(ranged, "ranged.rds")
saveRDS(ExpressionSet(counts + 0, AnnotatedDataFrame(sheet)), "expression_set.rds")
saveRDS(list(counts = counts, samples = sheet), "list.rds")  # As edgeR's DGEList is.

save(counts, sheet, genes, file = "workspace.RData")
tpm <- counts / 2
save(counts, tpm, file = "two_matrices.RData")
