name: oncometric_import
description: Read expression files and sample sheets into one .h5ad.
keywords: [gene expression, metric learning, import]
authors: [The oncometric authors]
tools:
  - oncometric:
      description: Cancer diagnosis from gene expression, by learned distances between patients.
      doi: 10.1145/2789212 # The paper that describes its method
      licence: [MIT]
input:
  - - meta:
        type: map
        description: >-
          Has `id`. Its optional `options` map holds options of `oncometric import`. For remote files of one sample
          each, `folders` lists the name of the folder that holds each.
    - expression:
        type: file
        description: One matrix, one file per sample, or an earlier step's .h5ad.
    - samples:
        type: file
        description: Sample sheets or a CLS file, or [].
    - gene_map:
        type: file
        description: Table of the files' gene ids and new ids, or [].
    - model:
        type: file
        description: Model that the samples are meant for, or [].
output:
  cohort:
    - - meta: {type: map, description: As given.}
      - cohort.h5ad:
          type: file
          description: The values as they were read, with the sheet.
  key:
    - - meta: {type: map, description: As given.}
      - pseudonyms.tsv:
          type: file
          description: The key to the pseudonyms, with the option `pseudonymize`. Share it with nobody.
  versions:
    - versions.yml:
        type: file
        description: The version of oncometric.
