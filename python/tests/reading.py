"""Helpers for the readers' tests, which hold cohorts as AnnData."""

from oncometric import genes, store


def gene_matrix(data, wanted=None):
    return genes.gene_matrix(store.as_cohort(data), wanted)
